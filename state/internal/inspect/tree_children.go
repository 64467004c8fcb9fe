package inspect

import (
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// A list is the children of a value, of which none is made until it is asked for.
type list struct {
	len     int
	counted bool // its length is part of the value, as a struct's number of fields is not
	step    func(i int) string
	value   func(i int) wire.Value
	lookup  func(step string) (int, bool) // nil to try each in turn
}

func (l list) find(step string) (int, bool) {
	if l.lookup != nil {
		return l.lookup(step)
	}
	for i := range l.len {
		if l.step(i) == step {
			return i, true
		}
	}
	return 0, false
}

// with adds a few children after those of the list.
func (l list) with(steps []string, values []wire.Value) list {
	if len(steps) == 0 {
		return l
	}
	more := fixed(steps, values)
	return list{
		len: l.len + more.len,
		step: func(i int) string {
			if i < l.len {
				return l.step(i)
			}
			return steps[i-l.len]
		},
		value: func(i int) wire.Value {
			if i < l.len {
				return l.value(i)
			}
			return values[i-l.len]
		},
		lookup: func(step string) (int, bool) {
			if i, found := l.find(step); found {
				return i, true
			}
			i, found := more.find(step)
			return l.len + i, found
		},
	}
}

func fixed(steps []string, values []wire.Value) list {
	return list{len: len(steps), step: func(i int) string { return steps[i] }, value: func(i int) wire.Value { return values[i] }}
}

func indexed(n int, value func(int) wire.Value) list {
	return list{
		len: n, counted: true, value: value,
		step: func(i int) string { return "[" + strconv.Itoa(i) + "]" },
		lookup: func(step string) (int, bool) {
			i, err := strconv.Atoi(strings.Trim(step, "[]"))
			return i, err == nil && i >= 0 && i < n
		},
	}
}

// top lists the parts of the state, and then the package variables that belong to it.
func (t *Tree) top() list {
	var steps []string
	var values []wire.Value
	root := t.follow(t.im.Blocks[1].Elem(0))
	children := t.children(root)
	if children.len == 0 && !children.counted {
		steps, values = append(steps, "."+rootName), append(values, root.origin)
	}
	for n := 2; n <= len(t.im.Roots); n++ {
		steps, values = append(steps, "."+t.im.Roots[n-1].Name), append(values, t.im.Blocks[n].Elem(0))
	}
	return children.with(steps, values)
}

func (t *Tree) children(s spot) list {
	children := t.parts(s.Value)
	if s.slot.Type == nil || children.counted {
		return children
	}
	var steps []string
	var values []wire.Value
	for i := range s.slot.Type.Fields {
		if step := s.slot.Type.FieldStep(i); step != "" {
			steps, values = append(steps, step), append(values, s.slot.Field(i))
		}
	}
	return children.with(steps, values)
}

func (t *Tree) parts(v wire.Value) list {
	switch kind := v.Type.Kind; {
	case isPool(v.Type):
		return t.poolSlots(v.Field(0))
	case kind == wire.Struct:
		return list{len: len(v.Type.Fields), step: v.Type.FieldStep, value: v.Field}
	case kind == wire.Array:
		return indexed(v.Type.Len, v.Index)
	case kind != wire.Map && kind != wire.Slice && (kind != wire.Pointer || v.Type.Elem.Kind != wire.Array):
		return list{}
	}
	t.depend(v)
	switch b := t.contents(v); {
	case b == nil:
		return list{counted: t.im.Block(v) == 0 && v.Type.Kind != wire.Pointer}
	case b.HoldsEntries():
		return t.mapEntries(t.im.Block(v))
	case b.Type.IsOrderedEntry():
		return t.byKey(t.im.Block(v), b.Count, func(i int) (key, value wire.Value) {
			if entry := b.Elem(i); len(entry.Type.Fields) > 1 {
				return entry.Field(0), entry.Field(1)
			}
			return b.Elem(i).Field(0), nothing
		})
	default:
		return indexed(b.Count, b.Elem)
	}
}

func isPool(t *wire.Type) bool {
	return t.Kind == wire.Struct && strings.HasPrefix(t.Name, "ordered.poolForm[") && len(t.Fields) == 1 && t.Fields[0].Type.Kind == wire.Slice
}

// poolSlots lists the slots of all the pages of an ordered.Pool, by the index of their handles.
func (t *Tree) poolSlots(ref wire.Value) list {
	pages := t.parts(ref)
	if pages.len == 0 || ref.Type.Elem.Kind != wire.Pointer {
		return pages
	}
	_, size := ref.Type.Elem.Target()
	return indexed(pages.len*size, func(i int) wire.Value {
		if page := t.parts(pages.value(i / size)); i%size < page.len {
			return page.value(i % size)
		}
		return nothing
	})
}

func (t *Tree) mapEntries(first int) list {
	var parts []*wire.Block
	count := 0
	for _, b := range t.im.Parts(first) {
		if b.HoldsEntries() {
			parts, count = append(parts, b), count+b.Count
		}
	}
	if t.im.Blocks[first].Stride() == 0 { // its keys are all alike, so a count above one is forged
		count = min(count, 1)
	}
	return t.byKey(first, count, func(i int) (key, value wire.Value) {
		part := 0
		for ; i >= parts[part].Count; part++ {
			i -= parts[part].Count
		}
		return parts[part].Entry(i)
	})
}

func (t *Tree) byKey(block, count int, entry func(int) (key, value wire.Value)) list {
	l := list{len: count, counted: true}
	l.step = func(i int) string {
		key, _ := entry(i)
		if key.Type.Indirect && key.Type.Kind != wire.String {
			return t.owners().keyStep(key)
		}
		return t.im.KeyStep(key)
	}
	l.value = func(i int) wire.Value {
		key, value := entry(i)
		t.depend(key)
		return value
	}
	l.lookup = func(step string) (int, bool) {
		if t.keyed[block] == nil {
			t.keyed[block] = make(map[string]int, count)
			for i := range count {
				t.keyed[block][l.step(count-1-i)] = count - 1 - i
			}
		}
		i, found := t.keyed[block][step]
		if !found && len(step) > 2 { // a person may leave the quotes out
			i, found = t.keyed[block]["["+strconv.Quote(step[1:len(step)-1])+"]"]
		}
		return i, found
	}
	return l
}
