// Package compact encodes a tree of values with no description of its types.
// Replays store this encoding, and docs/replay-format.md specifies it.
package compact

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

const (
	// maxDepth is how many references may lead to a value. It is also what ends a cycle.
	maxDepth = 32
	// A graph that shares its nodes can be vast as a tree, so a large one is checked before it is finished.
	firstOverlapCheck = 1 << 10
)

// budget is the memory that an encoding of this size may ask for.
func budget(size int) int64 { return 64<<10 + 256*int64(size) }

// cost counts a value of no size as a byte, so that a count of them is bounded too.
func cost(p *plan.Plan, count int) int64 { return int64(max(1, p.Size)) * int64(count) }

type encoder struct {
	compiler *plan.Compiler
	tables   *walk.Tables

	out     []byte
	held    []*plan.Plan // the types whose names have been written
	spans   []span
	depth   int
	spent   int64
	inKey   bool
	refused bool
}

// span is memory that a reference leads to. It holds a pointer so that the address cannot be used again meanwhile.
type span struct {
	at   mem.Ptr
	size int
}

// Append appends the value at an address, and reports whether it is a tree that Read would rebuild.
func Append(b []byte, compiler *plan.Compiler, tables *walk.Tables, p *plan.Plan, at mem.Ptr) (out []byte, ok bool) {
	e := encoder{compiler: compiler, tables: tables, out: b}
	e.value(p, at)
	if len(e.spans) > 0 {
		e.spans = append(e.spans, span{at, p.Size})
		e.checkOverlaps()
	}
	return e.out, !e.refused && e.spent <= budget(len(e.out)-len(b))
}

func (e *encoder) value(p *plan.Plan, at mem.Ptr) {
	switch p.Kind {
	case wire.Void:
	case wire.Bool, wire.Int8, wire.Uint8:
		e.out = append(e.out, *mem.As[uint8](at))
	case wire.Int16, wire.Uint16:
		e.out = binary.LittleEndian.AppendUint16(e.out, *mem.As[uint16](at))
	case wire.Int32, wire.Uint32, wire.Float32, wire.Complex64:
		for offset := 0; offset < p.Size; offset += 4 {
			e.out = binary.LittleEndian.AppendUint32(e.out, *mem.As[uint32](mem.Add(at, offset)))
		}
	case wire.Float64, wire.Complex128:
		for offset := 0; offset < p.Size; offset += 8 {
			e.out = binary.LittleEndian.AppendUint64(e.out, *mem.As[uint64](mem.Add(at, offset)))
		}
	case wire.Int64:
		e.out = binary.AppendVarint(e.out, mem.Value(p.Go, at).Int())
	case wire.Uint64:
		e.out = binary.AppendUvarint(e.out, mem.Value(p.Go, at).Uint())
	case wire.String:
		e.text(*mem.As[string](at))
	case wire.Opaque:
		e.refused = e.refused || !mem.Value(p.Go, at).IsZero()
	case wire.Array:
		e.values(p.Elem, at, p.Wire.Len)
	case wire.Struct:
		for _, f := range p.Fields {
			e.value(f.Plan, mem.Add(at, f.Offset))
		}
	default:
		if e.depth++; e.depth > maxDepth || e.refused {
			e.refused = true
		} else {
			e.reference(p, at)
		}
		e.depth--
	}
}

func (e *encoder) values(p *plan.Plan, at mem.Ptr, count int) {
	for i := 0; i < count && p.Width > 0; i++ {
		e.value(p, mem.Add(at, i*p.Size))
	}
}

func (e *encoder) count(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) text(s string) {
	e.count(len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) reference(p *plan.Plan, at mem.Ptr) {
	if p.Kind == wire.Form {
		e.spent += cost(p.Elem, 1)
		e.value(p.Elem, p.Form.Get(at))
		return
	}
	v := mem.Value(p.Go, at)
	switch {
	case v.IsNil():
		e.count(0)
	case p.IsCallback():
		e.refused = true
	case p.Kind == wire.Interface:
		held := e.compiler.Held(v.Elem().Type())
		e.typeName(held)
		e.spent += cost(held, 1)
		e.value(held, mem.Held(at, held.Inline))
	case p.Kind == wire.Pointer && e.isHandle(p, v.UnsafePointer()):
		e.refused = true
	case e.inKey:
		e.refused = true // a pointer is a key by its identity, which its encoding does not show
	case p.Kind == wire.Map:
		e.visit(v.UnsafePointer(), 1)
		e.entries(p, at)
	default:
		count, code := 1, 1
		if p.Kind == wire.Slice {
			count, code = v.Len(), v.Len()+1
		}
		e.count(code)
		e.spent += cost(p.Elem, count)
		e.visit(v.UnsafePointer(), count*p.Elem.Size)
		e.values(p.Elem, v.UnsafePointer(), count)
	}
}

func (e *encoder) isHandle(p *plan.Plan, at mem.Ptr) bool {
	finder := e.compiler.Rules.Handles.Finder()
	return p.Handle || finder.Find(p.Go, at) != nil
}

func (e *encoder) typeName(p *plan.Plan) {
	if i := slices.Index(e.held, p); i >= 0 {
		e.count(i + 2)
		return
	}
	e.held = append(e.held, p)
	e.count(1)
	e.text(p.Wire.Name)
}

// entries writes a map in the order of its keys' own encodings.
func (e *encoder) entries(p *plan.Plan, at mem.Ptr) {
	type entry struct {
		order      []byte
		key, value mem.Ptr
	}
	m := mem.Value(p.Go, at)
	list := make([]entry, 0, m.Len())
	for i := m.MapRange(); i.Next() && !e.refused; {
		key, value := mem.New(p.Key.Go), mem.New(p.Elem.Go)
		mem.Value(p.Key.Go, key).SetIterKey(i)
		mem.Value(p.Elem.Go, value).SetIterValue(i)
		alone := encoder{compiler: e.compiler, depth: e.depth, inKey: true}
		alone.value(p.Key, key)
		e.refused = alone.refused
		list = append(list, entry{alone.out, key, value})
	}
	slices.SortFunc(list, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	e.count(len(list) + 1)
	e.spent += cost(p.Key, len(list)) + cost(p.Elem, len(list))
	for i, entry := range list {
		e.refused = e.refused || i > 0 && bytes.Equal(entry.order, list[i-1].order)
		e.value(p.Key, entry.key)
		e.value(p.Elem, entry.value)
	}
}

func (e *encoder) visit(at mem.Ptr, size int) {
	if size == 0 {
		return
	}
	e.refused = e.refused || e.tables != nil && e.tables.Holds(at)
	e.spans = append(e.spans, span{at, size})
	if n := len(e.spans); n >= firstOverlapCheck && n&(n-1) == 0 {
		e.checkOverlaps()
	}
}

func (e *encoder) checkOverlaps() {
	slices.SortFunc(e.spans, func(a, b span) int { return cmp.Compare(uintptr(a.at), uintptr(b.at)) })
	for i, s := range e.spans[1:] {
		e.refused = e.refused || uintptr(s.at)-uintptr(e.spans[i].at) < uintptr(e.spans[i].size)
	}
}
