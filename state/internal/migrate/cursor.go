package migrate

import (
	"fmt"
	"iter"
	"reflect"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Cursor is a stored value that paths start from. A request that makes no sense fails the load.
type Cursor struct {
	l      *Loader
	value  wire.Value
	key    wire.Value // of a map's entry
	isRoot bool       // so paths may start with a package variable
}

// Root returns the stored state.
func (l *Loader) Root() Cursor { return Cursor{l: l, value: l.Blocks[1].Elem(0), isRoot: true} }

// Loader returns the load that c belongs to.
func (c Cursor) Loader() *Loader { return c.l }

func (l *Loader) refuse(err error) {
	if l.err == nil {
		l.err = err
	}
}

// Has reports whether the path leads to a value.
func (c Cursor) Has(path string) bool { return len(c.find(path, 0)) > 0 }

// Type returns the stored name of the type at a path, or of the one in an interface there.
func (c Cursor) Type(path string) string {
	for _, found := range c.find(path, 0) {
		t := found.value.Type
		if t.Kind == wire.Interface {
			t = c.l.HeldType(found.value)
		}
		if t != nil {
			return t.Name
		}
	}
	return ""
}

// Drop waives all that a path leads to, which may be nothing.
func (c Cursor) Drop(path string) {
	for _, found := range c.find(path, used) {
		if c.l.drop(found.value); found.key.Type != nil {
			c.l.drop(found.key)
		}
	}
}

// Take loads the value at a path into the zero t at an address.
func (c Cursor) Take(path string, t reflect.Type, at mem.Ptr) {
	found, exists := c.one(path)
	if !exists {
		return
	}
	l, own := c.l, c.l.compiler.Plan(t)
	delete(l.parted, found.value.At)
	for v, steps := found.value, 0; exists && steps < wire.MaxNesting; steps++ {
		if p := l.pair(v.Type, own); p.fit != never {
			l.value(p, place{at: at}, v)
			l.drain()
			return
		}
		if v.Type.Kind == wire.Pointer {
			l.noteTaken(v) // the hook gets a copy of what it points to
		}
		v, exists = l.enter(v, used)
	}
	l.fail(found.value, fmt.Errorf("the hook takes it as %s, but the data has %s there, with the value %.80s",
		t, describe(found.value.Type), l.Literal(found.value, nil)))
}

// Elements yields those of the slice, array, map or container at a path, each with its index.
func (c Cursor) Elements(path string) iter.Seq2[int, Cursor] {
	return func(yield func(int, Cursor) bool) {
		if found, exists := c.one(path); exists && !c.l.list(found.value, used, yield) {
			c.l.fail(found.value, fmt.Errorf("the hook asks for its elements, but the data has %s there", describe(found.value.Type)))
		}
	}
}

func (c Cursor) one(path string) (Cursor, bool) {
	found := c.find(path, used)
	switch {
	case c.l.err != nil:
	case strings.Contains(path, "[*]"):
		c.l.refuse(fmt.Errorf("the hook reads %q, which stands for many values; go through them with Elements", path))
	case len(found) == 0 && c.isRoot:
		c.l.refuse(fmt.Errorf("the hook reads %q, which the data does not have; ask Has first", path))
	case len(found) == 0:
		c.l.fail(c.value, fmt.Errorf("the hook reads %q here, which the data does not have; ask Has first", path))
	default:
		return found[0], true
	}
	return c, false
}

// find follows a path, and gives the references on the way a mark.
func (c Cursor) find(path string, m mark) []Cursor {
	c, path = c.variable(path)
	steps, err := splitPath(path)
	if err != nil {
		c.l.refuse(err)
		return nil
	}
	found := []Cursor{c}
	for _, step := range steps {
		var next []Cursor
		for _, from := range found {
			next = from.step(step, m, next)
		}
		found = next
	}
	return found
}

// variable takes the name of a package variable off the start of a path, unless the state has such a field.
func (c Cursor) variable(path string) (Cursor, string) {
	for i, root := range c.l.Roots {
		rest, named := strings.CutPrefix(path, root.Name)
		if !c.isRoot || i == 0 || !named || rest != "" && rest[0] != '.' && rest[0] != '[' {
			continue
		}
		if _, isField := field(c.value, root.Name); !isField {
			return Cursor{l: c.l, value: c.l.Blocks[i+1].Elem(0)}, rest
		}
	}
	return c, path
}

// step appends what one step leads to.
func (c Cursor) step(step string, m mark, found []Cursor) []Cursor {
	l := c.l
	switch {
	case step == "(key)" && c.key.Type != nil:
		return append(found, Cursor{l: l, value: c.key})
	case step == "[*]":
		l.list(c.value, m, func(_ int, element Cursor) bool {
			found = append(found, element)
			return true
		})
		return found
	case step[0] == '[':
		return l.index(c.value, step, m, found)
	}
	for v, exists, steps := c.value, true, 0; exists && steps < wire.MaxNesting; steps++ {
		if v.Type.Kind == wire.Interface && step[0] == '(' {
			if t := l.HeldType(v); t == nil || step != "("+t.Name+")" && step != "("+l.TypeName(t)+")" {
				break
			}
			v, _ = l.enter(v, m)
			return append(found, Cursor{l: l, value: v})
		}
		if inside, isField := promoted(v, step); isField {
			return append(found, Cursor{l: l, value: inside})
		}
		v, exists = l.enter(v, m)
	}
	return found
}

// promoted finds a field as Go does, also in embedded structs.
func promoted(v wire.Value, name string) (wire.Value, bool) {
	for queue := []wire.Value{v}; len(queue) > 0 && len(queue) < maxPromoted; queue = queue[1:] {
		if found, exists := field(queue[0], name); exists {
			return found, true
		}
		for i, f := range queue[0].Type.Fields {
			if looksEmbedded(f) {
				queue = append(queue, queue[0].Field(i))
			}
		}
	}
	return v, false
}

// enter returns what a pointer, an interface or a form holds.
func (l *Loader) enter(v wire.Value, m mark) (inside wire.Value, exists bool) {
	switch v.Type.Kind {
	case wire.Interface:
		if l.HeldType(v) == nil {
			l.note(v.At, v.Type.Width, m)
			return v, false
		}
		l.note(v.At, 8, m)
		inside, _ = l.Held(v)
		return inside, true
	case wire.Pointer, wire.Form:
		n := l.Block(v)
		b := &l.Blocks[n]
		if b.Shared {
			return v, false
		}
		if l.note(v.At, v.Type.Width, m); n == 0 {
			return v, false
		}
		inside = wire.Value{Type: v.Type.Elem, At: b.Start}
		// The elements of an array that overlaps a slice may not lie side by side.
		if b.Size() > 0 && l.elem(n, b.Count-1).At-l.elem(n, 0).At == b.Size()-b.Type.Width {
			inside.At = l.elem(n, 0).At
		}
		return inside, true
	}
	return v, false
}

type listingKey struct {
	wire.Value
	mark
}

// index appends the element that a step such as [3] or ["ann"] names.
func (l *Loader) index(v wire.Value, step string, m mark, found []Cursor) []Cursor {
	key := listingKey{v, m}
	if l.listings[key] == nil {
		listing := map[string]Cursor{}
		l.listings[key] = listing
		l.list(v, m, func(i int, element Cursor) bool {
			if element.key.Type != nil {
				listing[l.KeyStep(element.key)] = element
			} else {
				listing["["+strconv.Itoa(i)+"]"] = element
			}
			return true
		})
	}
	element, exists := l.listings[key][step]
	if !exists {
		return found
	}
	if element.key.Type != nil { // whoever wrote the key knows it
		l.note(element.key.At, element.key.Type.Width, m)
	}
	return append(found, element)
}
