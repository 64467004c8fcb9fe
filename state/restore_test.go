package state_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/state"
)

type recycler struct {
	own    sync.Pool
	shared *sync.Pool
	inner  *struct {
		N    int
		pool sync.Pool
	}
}

func TestRestoreEmptiesPools(t *testing.T) {
	w := &recycler{shared: new(sync.Pool)}
	snapshot := saved(t, w)
	var others sync.WaitGroup
	for range 8 {
		others.Go(func() {
			w.own.Put(new(1))
			w.shared.Put(new(2))
		})
	}
	others.Wait()
	runtime.GC() // moves them to the pool's older cache
	w.own.Put(new(3))
	if snapshot.Restore(); w.own.Get() != nil || w.shared.Get() != nil {
		t.Error("a pool still hands out what was put there after the save")
	}
}

func TestALoadKeepsTheNewOfAPool(t *testing.T) {
	s, w := schemaOf[recycler](t), &recycler{shared: &sync.Pool{New: func() any { return 1 }}}
	w.inner = &struct {
		N    int
		pool sync.Pool
	}{pool: sync.Pool{New: func() any { return 2 }}}
	if err := s.Unmarshal(marshal(t, s, w), w); err != nil || w.shared.Get() != 1 || w.inner.pool.Get() != 2 {
		t.Errorf("a pool has no New, with the error %v", err)
	}
}

func TestALoadKeepsTheNewOfAPoolInAMapOrAnInterface(t *testing.T) {
	type world struct {
		self    *world
		byKind  map[string]*sync.Pool
		systems []any
	}
	newWorld := func() *world {
		w := &world{byKind: map[string]*sync.Pool{}, systems: []any{1, &recycler{own: sync.Pool{New: func() any { return 3 }}}}}
		for _, kind := range []string{"imp", "orc"} {
			w.byKind[kind] = &sync.Pool{New: func() any { return kind }}
		}
		w.self = w
		return w
	}
	s, played, w := schemaOf[world](t), newWorld(), newWorld()
	played.byKind["elf"] = new(sync.Pool)
	if err := s.Unmarshal(marshal(t, s, played), w); err != nil {
		t.Fatal(err)
	}
	got := [...]any{w.byKind["imp"].Get(), w.byKind["orc"].Get(), w.byKind["elf"].Get(), w.systems[1].(*recycler).own.Get()}
	if got != [...]any{"imp", "orc", nil, 3} {
		t.Errorf("the pools made %v", got)
	}
}

func snapshotBytes[T any](t *testing.T, v *T) uint64 {
	s, snapshot := schemaOf[T](t), new(state.Snapshot)
	s.Save(v, new(state.Snapshot))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.Save(v, snapshot)
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestOverlappingSlicesAreSavedOnce(t *testing.T) {
	const side = 256
	cells, pointers := make([]uint16, side*side), make([]*int, side*side)
	var rows, sliding [][]uint16
	var linked [][]*int
	for i := range side {
		rows, linked = append(rows, cells[i*side:][:side]), append(linked, pointers[i*side:][:side])
		sliding = append(sliding, cells[i:i+len(cells)/2:i+len(cells)/2])
	}
	if a, b, c := snapshotBytes(t, &rows), snapshotBytes(t, &sliding), snapshotBytes(t, &linked); max(a, b) > 4*side*side || c > 64*side*side {
		t.Errorf("the snapshots took %d, %d and %d bytes", a, b, c)
	}
}

type link struct {
	N    int
	Next []link
}

func TestRestoreCoversManyLargeSlices(t *testing.T) {
	buffer, root := make([]link, 40*600), make([]link, 600)
	for i := range root {
		start := i * 7 % 599 * 40
		root[i].Next = buffer[start : start+1 : start+50]
	}
	s, snapshot := schemaOf[[]link](t), saved(t, &root)
	sum := s.Checksum(&buffer)
	for i := range buffer[:598*40+50] {
		buffer[i].N = 1
	}
	if snapshot.Restore(); s.Checksum(&buffer) != sum {
		t.Error("an element was not restored")
	}
}

func TestRestoreCoversEveryWindow(t *testing.T) {
	for seed := range uint64(200) {
		r, buffer := rand.New(rand.NewPCG(seed, 0)), make([]link, 400)
		cut := func() []link {
			start := r.IntN(350)
			return buffer[start : start+1 : start+1+r.IntN(50)]
		}
		for range 25 {
			buffer[r.IntN(len(buffer))].Next = cut()
		}
		root, reached := []link{{Next: cut()}, {Next: cut()}}, map[*link]bool{}
		for queue := [][]link{root}; len(queue) > 0; queue = queue[1:] {
			for i := range cap(queue[0]) {
				if l := &queue[0][:i+1][i]; !reached[l] {
					reached[l], queue = true, append(queue, l.Next)
				}
			}
		}
		snapshot := saved(t, &root)
		for i := range buffer {
			buffer[i].N = 1
		}
		snapshot.Restore()
		for i := range buffer {
			if restored := buffer[i].N == 0; restored != reached[&buffer[i]] {
				t.Fatalf("seed %d: element %d is restored: %t", seed, i, restored)
			}
		}
	}
}

type reader struct {
	Costs  map[string]int32
	Shapes map[[2]int8][]string
	Odd    map[float64]spot
	Cache  *sync.Map
	N      int
}

// The runtime ends the process at a write beside a read.
func TestRestoreDoesNotWriteAMapThatIsUnchanged(t *testing.T) {
	tables := reader{Costs: map[string]int32{"imp": 1}, Shapes: map[[2]int8][]string{{1, 2}: {"a"}}, Odd: map[float64]spot{math.NaN(): {X: 1}, 2: {}}, Cache: new(sync.Map)}
	tables.Cache.Store(1, "a")
	var sims sync.WaitGroup
	for range 2 {
		w := new(tables)
		snapshot := saved(t, w)
		sims.Go(func() {
			for range 20_000 {
				_, cached := w.Cache.Load(1)
				if w.N += int(w.Costs["imp"]) + len(w.Shapes[[2]int8{1, 2}]) + len(w.Odd); w.N != 4 || !cached {
					t.Errorf("read %d and %t", w.N, cached)
					return
				}
				snapshot.Restore()
			}
		})
	}
	sims.Wait()
}

func TestRestoreSeesAChangeThatKeepsAMapsLength(t *testing.T) {
	w := &reader{Costs: map[string]int32{"imp": 0}, Shapes: map[[2]int8][]string{{1}: {"a"}, {2}: nil}, Odd: map[float64]spot{0: {}}}
	s, snapshot := schemaOf[reader](t), saved(t, w)
	sum := s.Checksum(w)
	delete(w.Costs, "imp")
	delete(w.Odd, 0)
	w.Costs["orc"], w.Odd[math.Copysign(0, -1)] = 0, spot{}
	w.Shapes[[2]int8{1}], w.Shapes[[2]int8{2}] = nil, w.Shapes[[2]int8{1}]
	if snapshot.Restore(); s.Checksum(w) != sum {
		t.Errorf("got %+v", w)
	}
}
