// Package state checksums, saves, encodes and compares any Go value, with no code from its author.
//
// It follows unexported fields, cycles, interfaces, maps, pointers into the middle of other values and
// overlapping slices. Struct tags and [Rule] values make the exceptions. What it cannot see, such as the
// variables that a callback has captured, [Schema.Audit] lists.
//
// A type can keep its private layout out of checksums and encodings by giving a logical form:
//
//	StateForm() (name string, form any) // a name with a version, and a pointer to the contents
//	LoadStateForm(form any) error       // replaces the receiver; the form is untrusted
//
// Nothing else may use a value while a Schema reads or writes it.
package state

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Schema knows how to handle values of type T. It is safe for concurrent use on different values.
type Schema[T any] struct {
	rules    *rules.Set
	compared *view
	saved    *view
	memory   *memory
	loadable *loadableTypes
	box[T]
}

// NewSchema compiles T under the given rules.
func NewSchema[T any](list ...Rule) (*Schema[T], error) {
	raw := make([]rules.Rule, len(list))
	for i, r := range list {
		raw[i] = r.rule
	}
	set, err := rules.New(reflect.TypeFor[T](), raw)
	if err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	return compile[T](set)
}

// NewSchemaLike compiles T under the rules of another schema, apart from its [Global] variables.
// It suits values that travel beside a state, such as inputs.
func NewSchemaLike[T, Other any](other *Schema[Other]) (*Schema[T], error) {
	return compile[T](other.rules.For(reflect.TypeFor[T]()))
}

func compile[T any](set *rules.Set) (*Schema[T], error) {
	root := reflect.TypeFor[T]()
	s := &Schema[T]{rules: set, compared: newView(set, root, wire.ForComparing), saved: newView(set, root, wire.ForLoading)}
	if err := s.saved.compiler.Problem(); err != nil {
		return nil, fmt.Errorf("state: %w", err)
	}
	if s.saved.roots[0].Plan.Kind == wire.Opaque {
		return nil, fmt.Errorf("state: nothing can be seen of a %s; keep the values themselves in a struct", root)
	}
	s.box = toolbox.New(&tools[T]{s})
	s.memory = newMemory(set, root, s.compared)
	s.loadable = &loadableTypes{rules: set, inTables: sync.OnceValue(func() []reflect.Type { return typesInTables(set) })}
	return s, nil
}

// Checksum returns a hash of all that is compared in v. It is the same on every CPU and in every release.
func (s *Schema[T]) Checksum(v *T) uint64 { return s.checksum(v, nil) }

func (s *Schema[T]) checksum(v *T, listings rules.Listings) uint64 {
	w := s.compared.take(address(v))
	w.Listings = listings
	sum := w.Checksum(w.roots, s.compared.tables())
	w.Listings = nil
	s.compared.put(w)
	return sum
}

func address[T any](v *T) mem.Ptr {
	if v == nil {
		panic("state: the value is a nil pointer; pass the address of a " + reflect.TypeFor[T]().String())
	}
	return mem.Of(v)
}

// view is the part of a state that one purpose covers.
type view struct {
	compiler   *plan.Compiler
	roots      []walk.Root // the first has no address
	tableRoots []walk.Root
	tables     func() *walk.Tables
	walkers    pool[walker]
	encoders   sync.Pool // their buffers are as large as the state, so the collector may have them
}

type walker struct {
	*walk.Walker
	roots []walk.Root
}

func newView(set *rules.Set, root reflect.Type, purpose wire.Purpose) *view {
	v := &view{compiler: plan.NewCompiler(set, purpose)}
	v.roots = v.rootsOf(append([]rules.Variable{{Type: root}}, set.Globals...))
	v.tableRoots = v.rootsOf(set.Shared)
	// Not before first use, because games fill their tables in init or in New.
	v.tables = sync.OnceValue(func() *walk.Tables {
		if len(v.tableRoots) == 0 {
			return nil
		}
		return walk.NewTables(v.compiler, v.tableRoots)
	})
	return v
}

func (v *view) rootsOf(variables []rules.Variable) []walk.Root {
	var roots []walk.Root
	for _, variable := range variables {
		roots = append(roots, walk.Root{Name: variable.Name, Plan: v.compiler.Plan(variable.Type), At: variable.At})
	}
	return roots
}

// take returns a walker for checksums. It remembers the last one.
func (v *view) take(at mem.Ptr) *walker { return v.aim(v.walkers.take(), at) }

func (v *view) put(w *walker) {
	w.roots[0].At = nil
	v.walkers.put(w)
}

func (v *view) takeEncoder(at mem.Ptr) *walker {
	w, _ := v.encoders.Get().(*walker)
	return v.aim(w, at)
}

func (v *view) putEncoder(w *walker) {
	w.roots[0].At = nil
	v.encoders.Put(w)
}

func (v *view) aim(w *walker, at mem.Ptr) *walker {
	if w == nil {
		w = &walker{walk.New(v.compiler), append([]walk.Root(nil), v.roots...)}
	}
	w.roots[0].At = at
	return w
}

func (v *view) encode(at mem.Ptr) (data []byte, notes walk.Notes, footprint int64) {
	w := v.takeEncoder(at)
	data, notes, footprint = w.Encode(w.roots, v.tables())
	v.putEncoder(w)
	return data, notes, footprint
}

// pool keeps one item for good, so that a single goroutine never allocates again after a collection.
type pool[T any] struct {
	first atomic.Pointer[T]
	rest  sync.Pool
}

func (p *pool[T]) take() *T {
	if item := p.first.Swap(nil); item != nil {
		return item
	}
	item, _ := p.rest.Get().(*T)
	return item
}

func (p *pool[T]) put(item *T) {
	if !p.first.CompareAndSwap(nil, item) {
		p.rest.Put(item)
	}
}
