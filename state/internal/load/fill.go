package load

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

var errWrongTarget = errors.New("the data shares this between fields whose types now differ; load it with the build that saved it")

// place is where a value goes, and where the target had its own at the same path, if anywhere.
type place struct{ at, was mem.Ptr }

func (p place) add(offset int) place {
	if p.at = mem.Add(p.at, offset); p.was != nil {
		p.was = mem.Add(p.was, offset)
	}
	return p
}

func (l *loader) fill(n int) error {
	stored, b := &l.im.Blocks[n], &l.blocks[n]
	if b.finish != nil {
		l.finishers = append(l.finishers, finisher{n, b.finish})
	}
	switch {
	case stored.Shared:
		return nil
	case stored.HoldsEntries():
		return l.fillEntries(n)
	}
	paired := min(stored.Count, b.was.Len)
	if err := l.fillValues(b.plan, place{b.at, b.was.Data}, stored.Start, paired); err != nil || paired == stored.Count {
		return err
	}
	return l.fillValues(b.plan, place{at: mem.Add(b.at, paired*b.plan.Size)}, stored.Elem(paired).At, stored.Count-paired)
}

func (l *loader) fillEntries(n int) error {
	stored, p := &l.im.Blocks[n], l.blocks[n].plan
	m := l.blocks[n].at
	if stored.Role == wire.AsEntries {
		m = l.blocks[stored.Parent].at
	}
	entries := l.arena.Take(p.Map, stored.Count)
	for i := range stored.Count {
		key, value := stored.Entry(i)
		if err := l.fillValues(p.Key, place{at: entries.Key(i)}, key.At, 1); err != nil {
			return err
		}
		if err := l.fillValues(p.Elem, place{at: entries.Value(i)}, value.At, 1); err != nil {
			return err
		}
	}
	l.finishers = append(l.finishers, finisher{n, func() error {
		before := p.Map.Reflect(m).Len()
		if entries.AddTo(m); p.Map.Reflect(m).Len() != before+entries.Len {
			return errors.New("it lists a key twice; the data is damaged")
		}
		return nil
	}})
	return nil
}

// fillValues reads count records from an offset into values that lie side by side.
func (l *loader) fillValues(p *plan.Plan, to place, at, count int) error {
	for p.Kind == wire.Array && len(p.Parts) > 1 {
		p, count = p.Elem, count*p.Wire.Len
	}
	if p.Width == 0 || count == 0 {
		return nil
	}
	if p.Direct && len(p.Parts[0].Bools) == 0 {
		copy(mem.Bytes(to.at, count*p.Size), l.im.Records[at:])
		return nil
	}
	for i := range count {
		value := to.add(i * p.Size)
		for j := range p.Parts {
			part := &p.Parts[j]
			if err := l.fillPart(part, value, at); err != nil {
				return err
			}
			if at += part.Width; part.Array != nil {
				if err := l.fillValues(part.Array, value.add(part.ArrayOffset), at, 1); err != nil {
					return err
				}
				at += part.Array.Width
			}
		}
	}
	return nil
}

func (l *loader) fillPart(part *plan.Part, to place, at int) error {
	if offset, err := fillNumbers(part, to.at, l.im.Records[at:]); err != nil {
		return l.errorAt(at+offset, err)
	}
	for _, slot := range part.Slots {
		if err := l.fillSlot(slot.Plan, to.add(slot.Offset), at+slot.At); err != nil {
			return err
		}
	}
	return nil
}

// fillNumbers returns where in the record an error lies.
func fillNumbers(part *plan.Part, to mem.Ptr, record []byte) (int, error) {
	for _, offset := range part.Bools {
		if record[offset] > 1 {
			return offset, fmt.Errorf("%d is not a bool; the data is damaged", record[offset])
		}
	}
	for _, run := range part.Runs {
		copy(mem.Bytes(mem.Add(to, run.Offset), run.Len), record[run.At:])
	}
	for _, run := range part.Converts {
		if err := storeNumber(mem.Add(to, run.Offset), run, record[run.At:run.At+run.Width]); err != nil {
			return run.At, err
		}
	}
	return 0, nil
}

func storeNumber(to mem.Ptr, run plan.Run, record []byte) error {
	var word [8]byte
	copy(word[:], record)
	bits := binary.LittleEndian.Uint64(word[:])
	switch {
	case run.Len < run.Width && run.Signed && int64(bits) != int64(int32(bits)):
		return fmt.Errorf("%d does not fit the 32-bit int of this CPU; make the field an int64", int64(bits))
	case run.Len < run.Width && !run.Signed && bits>>32 != 0:
		return fmt.Errorf("%d does not fit the 32-bit uint of this CPU; make the field a uint64", bits)
	case run.Len == 2:
		*mem.As[uint16](to) = uint16(bits)
	case run.Len == 4:
		*mem.As[uint32](to) = uint32(bits)
	default:
		*mem.As[uint64](to) = bits
	}
	return nil
}

func (l *loader) fillSlot(p *plan.Plan, to place, at int) error {
	switch p.Kind {
	case wire.String:
		start, end := l.im.Span(wire.Value{At: at})
		*mem.As[string](to.at) = l.text[start:end]
	case wire.Opaque:
		if pointer, listed := l.pointers[at]; listed && p.Go.Kind() == reflect.UnsafePointer && l.im.Records[at] == 1 {
			return l.fillUntyped(mem.As[mem.Ptr](to.at), pointer)
		}
		if l.im.Records[at] != 0 {
			return l.errorAt(at, fmt.Errorf("a %s cannot be loaded; the data is damaged", p.Go))
		}
		mem.Value(p.Go, to.at).SetZero()
	case wire.Interface:
		if p.IsCallback() {
			return l.fillCallback(p, mem.As[mem.Ptr](to.at), at)
		}
		return l.fillInterface(p, mem.As[mem.Interface](to.at), at)
	default:
		if err := l.fillRef(p, to, at); err != nil {
			return l.errorAt(at, err)
		}
	}
	return nil
}

// fillInterface always writes both words together. Aliased blocks fill the same interface twice,
// and a file could give it another type each time.
func (l *loader) fillInterface(p *plan.Plan, to *mem.Interface, at int) error {
	*to = mem.Interface{}
	if l.im.HeldType(wire.Value{At: at}) == nil {
		return nil
	}
	held, err := l.held(p, at)
	if err != nil {
		return err
	}
	var value mem.Ptr
	kind, n := held.plan.Kind, l.im.Block(wire.Value{At: at + 8})
	if !kind.IsRef() {
		value = l.blocks[n].at
	} else if err = l.spend(int64(held.plan.Size)); err == nil {
		value = mem.New(held.plan.Go)
		err = l.fillRef(held.plan, place{at: value}, at+8)
	}
	switch {
	case err != nil:
		return l.errorAt(at, err)
	case !held.plan.Inline:
		*to = mem.Interface{Tab: held.tab, Data: value}
	case kind == wire.Pointer || kind == wire.Map:
		*to = mem.Interface{Tab: held.tab, Data: *mem.As[mem.Ptr](value)}
	default:
		loadForm := l.blocks[n].finish
		l.blocks[n].finish = func() (err error) {
			if loadForm != nil {
				err = loadForm()
			}
			*to = mem.Interface{Tab: held.tab, Data: *mem.As[mem.Ptr](value)}
			return err
		}
	}
	return nil
}

func (l *loader) fillRef(p *plan.Plan, to place, at int) error {
	n := l.im.Block(wire.Value{At: at})
	b := &l.blocks[n]
	if n != 0 && b.plan != p.Target {
		return errWrongTarget
	}
	if _, isHandle := l.im.Blocks[n].Handle(); n != 0 && (p.Handle && !isHandle || isHandle && p.Kind != wire.Pointer) {
		return errors.New("the data and this build disagree on whether this is a handle; load it with the build that saved it")
	}
	switch {
	case p.Kind == wire.Form:
		b.finish = func() error { return p.Form.Load(to.at, b.at) }
	case p.Kind != wire.Slice:
		*mem.As[mem.Ptr](to.at) = b.at
	case l.im.Uint32(at) == wire.Nil:
		*mem.As[mem.Slice](to.at) = mem.Slice{}
	default:
		return l.fillSlice(p, to, at, mem.Slice{Data: b.at, Len: l.im.Blocks[n].Count, Cap: b.room})
	}
	return nil
}

func (l *loader) fillSlice(p *plan.Plan, to place, at int, s mem.Slice) error {
	if kept, err := l.sliceOfBuffer(p.Elem, at, &s); kept || err != nil {
		*mem.As[mem.Slice](to.at) = s
		return err
	}
	if spare, shares := l.spares[at]; shares {
		data, err := l.locate(spare.Host, spare.Offset, p.Elem, max(spare.Cap, s.Len))
		if err != nil {
			return err
		}
		s.Data, s.Cap = data, max(spare.Cap, s.Len)
	} else if s.Data == nil {
		if to.was != nil && l.buffers.guessesSlice(at) {
			s.Cap = l.capacity(0, *mem.As[mem.Slice](to.was))
		}
		s.Data = mem.NewArray(p.Elem.Go, s.Cap)
	} else if s.Cap > s.Len {
		// The room belongs to the first slice of a block. Two that both had it would append over each other.
		l.blocks[l.im.Block(wire.Value{At: at})].room = s.Len
	}
	*mem.As[mem.Slice](to.at) = s
	return nil
}
