package snap

import (
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// A map is saved as the runtime's own memory where that can be done, so that a restore rebuilds nothing, and a
// change to one entry is a change to a few bytes. Any other is saved as a list of its entries.

// compileMap returns the plans of a map's parts, or nil if the map must be saved by its entries.
func (c *Compiler) compileMap(layout *mem.MapLayout) (header, group *Plan) {
	if layout == nil {
		return nil, nil
	}
	group = c.compileGroup(layout)
	// A skipped field belongs to its key, and not to a slot. A Pointees rule must not be given an empty slot.
	if group.skips || slices.ContainsFunc(group.links, func(l link) bool { return l.kind == toView || l.kind == toArray }) ||
		layout.Key.Indirect && c.hasSkipped(layout.Key.Type.Elem()) || layout.Value.Indirect && c.hasSkipped(layout.Value.Type.Elem()) {
		return nil, nil
	}
	table := c.compileLinked(reflect.TypeFor[mem.MapTable](), link{kind: toGroups, offset: tableGroups, plan: group})
	place := c.compileLinked(reflect.TypeFor[*mem.MapTable](), link{kind: toPointee, plan: &Plan{typ: reflect.TypeFor[*mem.MapTable](), elem: table}})
	return c.compileLinked(reflect.TypeFor[mem.MapHeader](), link{kind: toDirectory, offset: headerDirectory, plan: &Plan{key: place, elem: group}}), group
}

var (
	tableGroups     = offsetOf[mem.MapTable]("Groups")
	headerDirectory = offsetOf[mem.MapHeader]("Directory")
)

func offsetOf[T any](field string) int {
	f, _ := reflect.TypeFor[T]().FieldByName(field)
	return int(f.Offset)
}

func (c *Compiler) hasSkipped(t reflect.Type) bool {
	probe := builder{Compiler: c, plan: &Plan{}}
	probe.add(t, 0, c.rules.Type(t), true)
	return probe.plan.skips
}

// compileGroup can follow empty slots too, because the runtime clears their pointers.
func (c *Compiler) compileGroup(layout *mem.MapLayout) *Plan {
	type part struct {
		offset int
		typ    reflect.Type
	}
	var parts []part
	for slot := range mem.GroupSlots {
		for _, column := range []mem.MapColumn{layout.Key, layout.Value} {
			parts = append(parts, part{column.Offset + slot*column.Stride, column.Type})
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return a.offset - b.offset })
	b := c.begin(layout.Group)
	b.keep(0, layout.Key.Offset)
	for _, p := range parts {
		b.add(p.typ, p.offset, c.rules.Type(p.typ), true)
	}
	return b.finish()
}

// compileLinked plans a type with one pointer.
func (c *Compiler) compileLinked(t reflect.Type, l link) *Plan {
	b := c.begin(t)
	b.keep(0, b.plan.size)
	b.plan.words, b.plan.links = []int{l.offset}, []link{l}
	return b.finish()
}

func (s *Saver) followMap(p *Plan, m mem.Ptr) {
	if p.header != nil {
		s.queue(m, p.header, 1, inMemory)
	} else {
		s.queue(m, p, 1, inMap)
	}
}

func (s *Saver) followDirectory(l *link, header *mem.MapHeader) {
	if header.Len == 0 {
		s.queue(header.Directory, l.plan.elem, 1, inMemory)
	} else {
		s.queue(header.Directory, l.plan.key, header.Len, inMemory)
	}
}

// mapOf returns the map that a block of entries stands for.
func mapOf(b block) mem.Ptr {
	if b.Role == inSyncMap {
		return *mem.As[mem.Ptr](forms.SyncMap.Get(b.At))
	}
	return b.At
}

func restoreEntries(b block, entries *mem.Entries, scratch *mem.Arena) {
	p := b.Plan
	switch {
	case b.Role == inSyncMap:
		if entries.Match(mapOf(b), scratch) {
			return
		}
		form := reflect.MakeMap(p.typ).UnsafePointer()
		entries.Fill(form)
		_ = forms.SyncMap.Load(b.At, mem.Of(&form)) // it cannot fail
	case p.elem.skips:
		live, current := p.entries.Reflect(b.At), reflect.New(p.elem.typ).Elem()
		for i := range entries.Len {
			current.SetZero()
			if value := live.MapIndex(mem.Value(p.key.typ, entries.Key(i))); value.IsValid() {
				current.Set(value)
			}
			p.elem.copySkipped(entries.Value(i), current.Addr().UnsafePointer())
		}
		fallthrough
	default:
		if !entries.Match(b.At, scratch) {
			entries.Fill(b.At)
		}
	}
}

// copySkipped lets a map's value keep its skipped fields, although it can only be stored whole.
func (p *Plan) copySkipped(to, from mem.Ptr) {
	for _, s := range p.skipped {
		mem.Value(s.typ, mem.Add(to, s.offset)).Set(mem.Value(s.typ, mem.Add(from, s.offset)))
	}
	for _, l := range p.links {
		for i := 0; l.kind == toArray && i < l.plan.typ.Len(); i++ {
			offset := l.offset + i*l.plan.elem.size
			l.plan.elem.copySkipped(mem.Add(to, offset), mem.Add(from, offset))
		}
	}
}
