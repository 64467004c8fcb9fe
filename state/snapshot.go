package state

import (
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
	"github.com/lockstep/lockstep/state/internal/snap"
)

// Snapshot is the memory of a state at one moment. The zero Snapshot is ready for [Schema.Save],
// and one that is used again allocates nothing once it is large enough. Do not copy one that has been used.
type Snapshot struct{ saved snap.Snapshot }

// Save records the address and contents of all that v leads to, replacing what into held.
func (s *Schema[T]) Save(v *T, into *Snapshot) {
	s.memory.save(address(v), &into.saved, (*snap.Saver).Save, s.inShared())
}

// inShared returns the test for memory in a shared table, or nil if there are none.
func (s *Schema[T]) inShared() func(mem.Ptr) bool {
	if len(s.rules.Shared) == 0 {
		return nil
	}
	return s.memory.inTables
}

// Restore writes the saved contents back in place, so callbacks and every pointer held elsewhere stay valid.
// It writes only what has changed, and empties each sync.Pool in the state.
// It can be called any number of times, and does nothing to a zero Snapshot.
func (s *Snapshot) Restore() { s.saved.Restore() }

// memory is a state as snapshots see it.
type memory struct {
	compiler *snap.Compiler
	roots    []snap.Root // the first has no address
	sizes    []int
	inTables func(mem.Ptr) bool
	savers   pool[saver]
}

type saver struct {
	*snap.Saver
	roots []snap.Root
}

func newMemory(set *rules.Set, root reflect.Type, compared *view) *memory {
	m := &memory{compiler: snap.NewCompiler(set), inTables: func(at mem.Ptr) bool { return compared.tables().Holds(at) }}
	for _, v := range append([]rules.Variable{{Type: root}}, set.Globals...) {
		m.roots, m.sizes = append(m.roots, snap.Root{Plan: m.compiler.Plan(v.Type), At: v.At}), append(m.sizes, int(v.Type.Size()))
	}
	return m
}

type saveFunc = func(*snap.Saver, *snap.Snapshot, []snap.Root, func(mem.Ptr) bool)

func (m *memory) save(at mem.Ptr, into *snap.Snapshot, save saveFunc, leaveOut func(mem.Ptr) bool) {
	s := m.savers.take()
	if s == nil {
		s = &saver{snap.NewSaver(m.compiler), slices.Clone(m.roots)}
	}
	s.roots[0].At = at
	save(s.Saver, into, s.roots, leaveOut)
	s.roots[0].At = nil
	m.savers.put(s)
}

// saveRoots saves the roots' own memory, and nothing that they lead to.
func (m *memory) saveRoots(at mem.Ptr, into *snap.Snapshot) {
	m.save(at, into, (*snap.Saver).SaveShallow, func(p mem.Ptr) bool {
		for i, root := range m.roots {
			if i == 0 {
				root.At = at
			}
			if uintptr(p)-uintptr(root.At) < uintptr(m.sizes[i]) {
				return false
			}
		}
		return true
	})
}
