package migrate

import (
	"fmt"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// opaque loads an unsafe.Pointer only if what it leads to has kept its layout.
// The library that made it has stored sizes and offsets beside it, which nothing can mend.
func (l *Loader) opaque(p *pair, to place, v wire.Value) {
	pointer, listed := l.untyped[v.At]
	switch {
	case l.Bits(v) == 0:
	case !listed || p.own.Go.Kind() != reflect.UnsafePointer:
		l.fail(v, fmt.Errorf("a %s cannot be loaded from a %s", p.own.Go, v.Type.Name))
	default:
		l.waiting = append(l.waiting, func(lastChance bool) bool {
			at := l.pointee(pointer)
			if *mem.As[mem.Ptr](to.at) = at; at == nil && lastChance && len(l.queue) == 0 {
				l.marks[v.At] &^= used
				l.explain(v, "it is an unsafe.Pointer to a value whose layout has changed")
				return true
			}
			return at != nil
		})
	}
}

func (l *Loader) pointee(pointer wire.Untyped) mem.Ptr {
	n := pointer.Number
	isBlock := n >= 1 && n < len(l.Blocks)
	switch pointer.Target {
	case wire.ToNothing:
		return mem.Empty
	case wire.ToType:
		if isBlock && l.Blocks[n].Role == wire.AsForm && l.Blocks[n].Type.Kind == wire.String {
			if t, err := l.compiler.TypeNamed(string(l.String(l.Blocks[n].Elem(0)))); err == nil {
				return reflect.ValueOf(t).UnsafePointer()
			}
		}
	case wire.ToTable:
		if at, p, count := l.target.Tables.Block(n); at != nil && l.SharedDigest == l.target.Tables.Digest() {
			return inside(at, p, count, pointer.Path)
		}
	case wire.ToBuffer:
		if b, made := l.capacities.buffers[n]; made && l.isIdentical(b.pair) {
			return inside(b.at, b.own, l.Capacities.Buffers[n].Len, pointer.Path)
		}
	case wire.ToBlock:
		if isBlock && l.Blocks[n].Role <= wire.AsData && !l.Blocks[n].Shared && len(pointer.Path) > 0 && pointer.Path[0] < l.length(n) {
			return l.inBlock(n, pointer.Path)
		}
	}
	return nil
}

func inside(at mem.Ptr, p *plan.Plan, count int, path []int) mem.Ptr {
	if offset, found := p.OffsetOf(path, count); found {
		return mem.Add(at, offset)
	}
	return nil
}

func (l *Loader) inBlock(n int, path []int) mem.Ptr {
	v := l.Blocks[n].Elem(path[0])
	for _, i := range path[1:] {
		switch {
		case v.Type.Kind == wire.Array && i < v.Type.Len:
			v = v.Index(i)
		case i < len(v.Type.Fields):
			v = v.Field(i)
		default:
			return nil
		}
	}
	if r := l.regions[n]; v.Type.Width == 0 { // all its fields are skipped
		if r == nil || r.own.Width > 0 {
			return nil
		}
		return inside(r.at, r.own, r.room, path)
	}
	at, _ := l.search(n, v.At-l.Blocks[n].Start, func(p *pair) bool { return p.stored == v.Type && l.isIdentical(p) })
	return at
}
