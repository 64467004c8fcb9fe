// Package handles names things outside the simulation, such as images, by their place in a table.
package handles

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// Table is a variable that holds handles.
type Table struct {
	Name  string
	Value reflect.Value
}

// Place is where in a table a handle is.
type Place struct {
	Path string
	ID   uint64 // a hash of Path
	At   mem.Ptr
	Type reflect.Type // of what At points to
}

// IDBits is the size of an ID, which has to fit in the header of a stored block.
const IDBits = 61

// Set is the tables of one list of rules. It is safe for concurrent use. A nil Set has no handles.
type Set struct {
	tables []Table
	shape  *shape

	mu    sync.Mutex
	index atomic.Pointer[index]
}

type key struct {
	at  mem.Ptr
	typ reflect.Type
}

// An index does not change once it is in use.
type index struct {
	places      map[key]*Place
	byID        map[uint64]*Place
	kinds       map[reflect.Type]bool // what handles point to
	held        []reflect.Type
	fingerprint uint64
}

// New returns the Set of some tables. own is the import path of the game's package,
// and foreign tells the pointer types that are never entered.
func New(tables []Table, own string, foreign func(reflect.Type) bool) *Set {
	if len(tables) == 0 {
		return nil
	}
	s := &Set{tables: tables, shape: newShape(own, foreign)}
	for _, t := range tables {
		s.shape.add(t.Value.Type(), true)
	}
	return s
}

// Requires reports whether every value of the pointer type t has to be in a table.
func (s *Set) Requires(t reflect.Type) bool {
	return s != nil && t.Kind() == reflect.Pointer && (s.shape.required[t.Elem()] || s.shape.foreign(t))
}

// Names lists the first few tables for a message.
func (s *Set) Names() string {
	const shown = 3
	var names []string
	for _, t := range s.tables[:min(len(s.tables), shown)] {
		names = append(names, strconv.Quote(t.Name))
	}
	if len(s.tables) > shown {
		names = append(names, strconv.Itoa(len(s.tables)-shown)+" more")
	}
	return strings.Join(names, ", ")
}

// Held returns the types that the tables hold in interfaces, or describe with a reflect.Type.
func (s *Set) Held() []reflect.Type {
	if s == nil {
		return nil
	}
	return s.rescan().held
}

func (s *Set) rescan() *index {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := &scanner{shape: s.shape, places: map[key]*Place{}}
	found.scan(s.tables)
	next := &index{places: map[key]*Place{}, byID: map[uint64]*Place{}, kinds: maps.Clone(s.shape.kinds), fingerprint: s.fingerprint()}
	// A handle that has left its table keeps its place: the table may have been filled again for another match.
	if last := s.index.Load(); last != nil {
		next.places, next.byID, next.kinds = maps.Clone(last.places), maps.Clone(last.byID), maps.Clone(last.kinds)
	}
	for k, place := range found.places {
		place.ID = xxh3.HashString(place.Path) >> (64 - IDBits)
		next.places[k], next.byID[place.ID], next.kinds[k.typ] = place, place, true
	}
	// Of a handle's several places only one is stored, but another machine's table may have lacked that one.
	for _, place := range found.others {
		place.ID = xxh3.HashString(place.Path) >> (64 - IDBits)
		next.byID[place.ID] = place
	}
	next.held = slices.Collect(maps.Keys(found.held))
	s.index.Store(next)
	return next
}

// fingerprint changes when a table gains a handle of a type that only its value reveals.
func (s *Set) fingerprint() uint64 {
	if !s.shape.open {
		return 0
	}
	quick := &scanner{shape: s.shape}
	quick.scan(s.tables)
	return quick.sum
}

// Finder looks handles up during one pass over a state. The zero Finder finds none.
type Finder struct {
	set     *Set
	index   *index
	current bool // the tables have been read during this pass
	// ordinary has some pointer types that the index has no handles of, which is slow to find out.
	ordinary [64]mem.Ptr
}

// Finder starts a pass.
func (s *Set) Finder() Finder {
	if s == nil {
		return Finder{}
	}
	f := Finder{set: s, index: s.index.Load()}
	if f.index == nil || f.index.fingerprint != s.fingerprint() {
		f.refresh()
	}
	return f
}

func (f *Finder) refresh() {
	if !f.current {
		f.index, f.current = f.set.rescan(), true
		clear(f.ordinary[:])
	}
}

// Active reports whether there are tables.
func (f *Finder) Active() bool { return f.set != nil }

// Find returns the place of the value at an address, or nil. pointer is the type of the reference to it.
func (f *Finder) Find(pointer reflect.Type, at mem.Ptr) *Place {
	if f.set == nil {
		return nil
	}
	descriptor := mem.Descriptor(pointer)
	known := &f.ordinary[mem.Spread(descriptor)%len(f.ordinary)]
	if *known == descriptor {
		return nil
	}
	k := key{at, pointer.Elem()}
	if !f.index.kinds[k.typ] && !f.set.shape.foreign(pointer) {
		*known = descriptor
		return nil
	}
	if f.index.places[k] == nil {
		f.refresh() // games fill their tables as they go
	}
	return f.index.places[k]
}

// Lookup returns the place with an ID in the tables as they are now, or nil.
func (f *Finder) Lookup(id uint64) *Place {
	if f.set == nil {
		return nil
	}
	f.refresh()
	return f.index.byID[id]
}
