package state_test

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep/state"
)

func TestRestoreKeepsCallbacksAndOutsidePointersValid(t *testing.T) {
	type unit struct {
		hp    int
		onHit func()
	}
	u := &unit{hp: 10}
	u.onHit = func() { u.hp-- }
	units := []*unit{u}
	var snapshot state.Snapshot
	schemaOf[[]*unit](t).Save(&units, &snapshot)
	u.onHit()
	u.onHit, units[0], units = nil, nil, nil
	snapshot.Restore()
	if units[0].onHit(); units[0] != u || u.hp != 9 {
		t.Errorf("hp is %d after a restore and one hit, want 9", u.hp)
	}
}

func TestRestoreCoversSpareCapacity(t *testing.T) {
	pool := []*int{new(1), new(2)}[:1]
	var snapshot state.Snapshot
	schemaOf[[]*int](t).Save(&pool, &snapshot)
	*pool[:2][1] = 7
	pool = append(pool, nil)
	if snapshot.Restore(); len(pool) != 1 || *pool[:2][1] != 2 {
		t.Error("what lay past the slice's length was not restored")
	}
}

func TestSnapshotKeepsWhatItSavedAlive(t *testing.T) {
	type world struct {
		name  string
		boxed any
		call  func() int
	}
	s, w := schemaOf[[]world](t), make([]world, 500)
	for i := range w {
		w[i] = world{strings.Repeat("a", i+1), [3]int{i}, func() int { return i }}
	}
	var snapshot state.Snapshot
	s.Save(&w, &snapshot)
	for range 3 {
		for i := range w {
			w[i] = world{strings.Repeat("b", i+1), [3]int{-1}, func() int { return -i }}
		}
		runtime.GC()
	}
	snapshot.Restore()
	for i, got := range w {
		if got.name != strings.Repeat("a", i+1) || got.boxed != [3]int{i} || got.call() != i {
			t.Fatalf("element %d came back as %+v", i, got)
		}
	}
}

func TestRestoreDoesNotWriteToReadOnlyMemory(t *testing.T) {
	const rom = "these bytes are in the executable's read-only section"
	w := &struct {
		rom   []byte
		boxed any
		ticks int
	}{unsafe.Slice(unsafe.StringData(rom), len(rom)), struct{ a, b string }{"x", "y"}, 1}
	snapshot := saved(t, w)
	w.ticks++
	if snapshot.Restore(); w.ticks != 1 {
		t.Error("not restored")
	}
}

func saved[T any](t *testing.T, v *T, rules ...state.Rule) *state.Snapshot {
	snapshot := new(state.Snapshot)
	schemaOf[T](t, rules...).Save(v, snapshot)
	return snapshot
}

func TestSaveAndRestoreAllocateNothingOnceWarm(t *testing.T) {
	s, g := schemaOf[graph](t), randomGraph(7)
	var snapshot state.Snapshot
	if allocations := testing.AllocsPerRun(10, func() { s.Save(g, &snapshot); snapshot.Restore() }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestOneSnapshotServesSeveralSchemas(t *testing.T) {
	var snapshot state.Snapshot
	snapshot.Restore()
	numbers, words := map[int]int{1: 2}, map[string][]string{"a": {"b"}}
	schemaOf[map[int]int](t).Save(&numbers, &snapshot)
	schemaOf[map[string][]string](t).Save(&words, &snapshot)
	numbers[1], words["a"][0] = 3, "c"
	if snapshot.Restore(); numbers[1] != 3 || words["a"][0] != "b" {
		t.Errorf("got %v and %v", numbers, words)
	}
}
