package load

import (
	"errors"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

var errUntyped = errors.New("it points to nothing that the data holds; the data is damaged")

func (l *loader) fillUntyped(to *mem.Ptr, pointer wire.Untyped) error {
	at, err := l.resolve(pointer)
	if err != nil {
		return l.errorAt(pointer.At, err)
	}
	*to = at
	return nil
}

func (l *loader) resolve(pointer wire.Untyped) (mem.Ptr, error) {
	var (
		at    mem.Ptr
		p     *plan.Plan
		count int
	)
	switch n := pointer.Number; pointer.Target {
	case wire.ToNothing:
		return mem.Empty, nil
	case wire.ToType:
		return l.typeIn(n)
	case wire.ToTable:
		at, p, count = l.Tables.Block(n)
	case wire.ToBuffer:
		return l.inSpare(pointer)
	case wire.ToBlock:
		if n >= 1 && n < len(l.blocks) && l.im.Blocks[n].Role <= wire.AsData && !l.im.Blocks[n].Shared {
			at, p, count = l.blocks[n].at, l.blocks[n].plan, l.blocks[n].count
		}
	}
	return inside(at, p, count, pointer.Path)
}

func inside(at mem.Ptr, p *plan.Plan, count int, path []int) (mem.Ptr, error) {
	if at == nil {
		return nil, errUntyped
	}
	offset, found := p.OffsetOf(path, count)
	if !found {
		return nil, errUntyped
	}
	return mem.Add(at, offset), nil
}

// inSpare may come before any slice of the buffer has been filled, so it finds the type of one.
func (l *loader) inSpare(pointer wire.Untyped) (mem.Ptr, error) {
	if pointer.Number >= len(l.buffers.list) {
		return nil, errUntyped
	}
	if !l.buffers.allMade {
		l.buffers.allMade = true
		for _, s := range l.im.Capacities.Slices {
			if err := l.makeBufferOf(s); err != nil {
				return nil, err
			}
		}
	}
	b := &l.buffers.list[pointer.Number]
	if b.plan != nil && b.at == nil {
		return nil, errors.New("it points into more spare capacity than a load may allocate; give the slice its full length")
	}
	return inside(b.at, b.plan, b.Len, pointer.Path)
}

func (l *loader) makeBufferOf(s wire.BufferedSlice) error {
	n := l.im.BlockOf(s.At)
	if n < 1 || s.At-l.im.Blocks[n].Start >= l.im.Blocks[n].Size() {
		return errBuffer
	}
	slot, _, _ := l.referrer(&wire.Block{Parent: n, Slot: s.At})
	if slot.Kind == wire.Interface {
		_, v := l.im.Descend(nil, false, n, s.At, nil, func(wire.Value) string { return "" })
		if l.im.HeldType(v) == nil {
			return errBuffer
		}
		held, err := l.held(slot, v.At)
		if err != nil {
			return err
		}
		slot = held.plan
	}
	if slot.Kind != wire.Slice {
		return errBuffer
	}
	_, err := l.inBuffer(s.Buffer, slot.Elem, s.Index, s.Cap)
	return err
}

// typeIn returns the runtime's descriptor of the type that a block names.
func (l *loader) typeIn(n int) (mem.Ptr, error) {
	if n < 1 || n >= len(l.blocks) || l.im.Blocks[n].Role != wire.AsForm || l.im.Blocks[n].Type.Kind != wire.String {
		return nil, errUntyped
	}
	t, err := l.Compiler.TypeNamed(string(l.im.String(l.im.Blocks[n].Elem(0))))
	if err != nil {
		return nil, err
	}
	return reflect.ValueOf(t).UnsafePointer(), nil
}
