package snap

import (
	"reflect"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/handles"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
)

type block = mem.Block[*Plan]

// The roles of a block.
const (
	inMemory  = iota
	inMap     // At is the map
	inSyncMap // At is the sync.Map
	inBuilder // At is the Builder's buffer
	inPool    // At is a sync.Pool
	inPages   // At is the log of a paged array
	inBox     // immutable, so only followed
)

// Root is a value that a save starts from.
type Root struct {
	Plan *Plan
	At   mem.Ptr
}

// Saver holds the working memory of a save, and keeps it for the next. It is not safe for concurrent use.
type Saver struct {
	compiler *Compiler
	index    mem.Index[*Plan]
	held     map[mem.Ptr]*Plan // by an interface's first word
	blocks   *[]block          // the queue
	mirror   *mirror           // if set, it takes blocks of memory and maps in place of the queue
	shared   func(mem.Ptr) bool
	handles  handles.Finder
	overlaps overlaps
	shallow  bool
	listings rules.Listings
	fresh    map[*rules.View]bool // whether a rule makes a new list each time, once that is known
	// unsteady is set if the save followed something that can lead elsewhere while all saved memory stays the same.
	unsteady bool

	unwrapped any // here so that following a reflect.Value does not allocate
}

// NewSaver returns a Saver for the compiler's plans.
func NewSaver(compiler *Compiler) *Saver {
	return &Saver{compiler: compiler, held: map[mem.Ptr]*Plan{}, fresh: map[*rules.View]bool{}}
}

// Save records all that the roots lead to, except at the addresses that shared accepts. shared may be nil.
func (s *Saver) Save(into *Snapshot, roots []Root, shared func(mem.Ptr) bool) {
	into.reset(s.compiler)
	s.begin(&into.blocks, shared)
	for _, r := range roots {
		s.index.Intern(&into.blocks, block{At: r.At, Plan: r.Plan, Count: 1})
	}
	for i := 0; i < len(into.blocks) || s.flush(i); i++ {
		switch b := into.blocks[i]; b.Role {
		case inMemory:
			into.copyMemory(b)
			s.follow(b.Plan, b.At, b.Count, inMemory)
		case inBox:
			s.follow(b.Plan, b.At, b.Count, inBox)
		case inMap, inSyncMap:
			entries := into.copyEntries(b)
			s.follow(b.Plan.key, entries.Keys, entries.Len, inBox)
			s.follow(b.Plan.elem, entries.Values, entries.Len, inBox)
		case inPages:
			into.copyPages(b)
		}
	}
	clear(into.earlier)
	s.end()
}

func (s *Saver) begin(blocks *[]block, shared func(mem.Ptr) bool) {
	s.blocks, s.shared, s.unsteady = blocks, shared, false
	s.handles = s.compiler.rules.Handles.Finder()
	s.index.Reset()
	s.overlaps.reset()
}

func (s *Saver) end() {
	s.blocks, s.shared = nil, nil // either could keep the state alive
	s.overlaps.reset()
}

// SaveShallow is Save without the calls of Pointees rules, which may not work on a value that is yet to be loaded.
func (s *Saver) SaveShallow(into *Snapshot, roots []Root, shared func(mem.Ptr) bool) {
	s.shallow = true
	s.Save(into, roots, shared)
	s.shallow = false
}

// flush queues the slices that wait, until there is a block i.
func (s *Saver) flush(i int) bool {
	for s.overlaps.flush(s.blocks) {
		if i < len(*s.blocks) {
			return true
		}
	}
	return false
}

// follow queues the blocks that count values lead to. role is that of the memory they are in.
func (s *Saver) follow(p *Plan, at mem.Ptr, count int, role uint8) {
	if len(p.links) == 0 {
		return
	}
	for i := range count {
		for j := range p.links {
			l := &p.links[j]
			switch field := mem.Add(at, i*p.size+l.offset); l.kind {
			case toPointee:
				if to := *mem.As[mem.Ptr](field); to != nil && (!s.handles.Active() || s.handles.Find(l.plan.typ, to) == nil) {
					s.queue(to, l.plan.elem, 1, inMemory)
				}
			case toElements:
				// Saved up to cap, not len: pools reslice past len and reuse what they find there.
				elements := mem.As[mem.Slice](field)
				if size := elements.Cap * l.plan.elem.size; size <= smallSlice {
					s.queue(elements.Data, l.plan.elem, elements.Cap, inMemory)
				} else if s.wants(elements.Data, l.plan.elem) {
					s.detour()
					s.overlaps.add(extent{elements.Data, size, l.plan.elem}, s.blocks)
				}
			case toEntries:
				s.followMap(l.plan, *mem.As[mem.Ptr](field))
			case toDirectory:
				s.followDirectory(l, mem.As[mem.MapHeader](mem.Add(field, -l.offset)))
			case toGroups:
				table := mem.As[mem.MapTable](mem.Add(field, -l.offset))
				s.queue(table.Groups, l.plan, table.Len(), inMemory)
			case toPages:
				s.followPages(*mem.As[*pagelog.Log](field))
			case toHeld:
				s.followHeld(l.plan.typ, field)
			case toCaptures:
				s.followCaptures(*mem.As[mem.Ptr](field))
			case toReflected:
				s.followReflected(*mem.As[reflect.Value](field))
			default:
				s.followInner(l, field, role)
			}
		}
	}
}

// followInner queues a part of the value itself that needs its own treatment.
func (s *Saver) followInner(l *link, at mem.Ptr, role uint8) {
	s.detour()
	switch {
	case l.kind == toArray:
		s.queue(at, l.plan.elem, l.plan.typ.Len(), role)
	case l.kind == toSyncMap:
		s.queue(at, l.plan, 1, inSyncMap)
	case l.kind == toView:
		s.unsteady = true
		if !s.shallow {
			s.followView(l, at)
		}
	case role != inMemory:
	case l.kind == toPool:
		*s.blocks = append(*s.blocks, block{At: at, Role: inPool})
	default:
		*s.blocks = append(*s.blocks, block{At: at, Role: inBuilder})
	}
}

// Below this many bytes, saving a block twice is cheaper than looking it up.
const smallBlock = 128

func (s *Saver) wants(at mem.Ptr, p *Plan) bool {
	return len(p.spans)+len(p.links) > 0 && (s.shared == nil || !s.shared(at))
}

func (s *Saver) queue(at mem.Ptr, p *Plan, count int, role uint8) {
	if at == nil || count == 0 || !s.wants(at, p) {
		return
	}
	switch b := (block{At: at, Plan: p, Count: count, Role: role}); {
	case s.mirror != nil && role != inBox:
		s.mirror.visit(b)
	case p.plain && count*p.size <= smallBlock:
		*s.blocks = append(*s.blocks, b)
	default:
		s.detour()
		s.index.Intern(s.blocks, b)
	}
}

// detour tells a mirror that the block being followed leads to something that it is not given at once.
func (s *Saver) detour() {
	if s.mirror != nil {
		s.mirror.tracing = false
	}
}

func (s *Saver) followPages(log *pagelog.Log) {
	if log != nil && (s.shared == nil || !s.shared(log.Cells.UnsafePointer())) {
		s.detour()
		s.index.Intern(s.blocks, block{At: mem.Of(log), Role: inPages})
	}
}

func (s *Saver) followHeld(iface reflect.Type, at mem.Ptr) {
	words := *mem.As[mem.Interface](at)
	if words.Tab == nil {
		return
	}
	p := s.held[words.Tab]
	if p == nil {
		p = s.compiler.Plan(mem.Value(iface, at).Elem().Type())
		s.held[words.Tab] = p
	}
	switch {
	case len(p.links) == 0:
	case p.inline:
		s.follow(p, mem.Held(at, true), 1, inBox)
	default:
		s.queue(words.Data, p, 1, inBox)
	}
}

// followCaptures need not save them: those that can change are behind pointers.
func (s *Saver) followCaptures(function mem.Ptr) {
	if function == nil {
		return
	}
	callback, captures := rules.FindCallback(function)
	if callback == nil {
		return
	}
	p := s.held[mem.Of(callback)]
	if p == nil {
		p = s.compiler.Plan(callback.Captures.Elem())
		s.held[mem.Of(callback)] = p
	}
	if len(p.links) > 0 {
		s.queue(*mem.As[mem.Ptr](captures), p, 1, inBox)
	}
}

func (s *Saver) followReflected(v reflect.Value) {
	s.detour()
	s.unwrapped, s.unsteady = forms.Unwrap(v), true
	s.followHeld(reflect.TypeFor[any](), mem.Of(&s.unwrapped))
	s.unwrapped = nil
}
