package state_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/paged"
	"github.com/lockstep/lockstep/state"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// shuffleMoments inserts, deletes and restores moments at random. describe is the judge, and owes nothing to the package.
func shuffleMoments[T any](t *testing.T, seed uint64, steps int, v *T, change func(*rand.Rand), describe func() string) {
	t.Helper()
	s, r := schemaOf[T](t), rand.New(rand.NewPCG(seed, 3))
	h := toolbox.Of(s).NewHistory()
	type moment struct {
		text string
		sum  uint64
	}
	var want []moment
	for step := range steps {
		switch op := r.IntN(10); {
		case op < 5 || len(want) == 0:
			change(r)
			i := len(want)
			if op == 0 {
				i = r.IntN(i + 1)
			}
			h.Insert(i, v)
			want = slices.Insert(want, i, moment{describe(), s.Checksum(v)})
		case op < 7:
			i := r.IntN(len(want))
			j := min(len(want), i+r.IntN(2)+r.IntN(2)*r.IntN(4))
			h.Delete(i, j)
			want = slices.Delete(want, i, j)
		default:
			if op == 7 {
				change(r)
			}
			i := r.IntN(len(want))
			h.Restore(i)
			if got := describe(); got != want[i].text {
				t.Fatalf("seed %d, step %d: restored\n%.2000s\nwant\n%.2000s", seed, step, got, want[i].text)
			}
			// A new schema remembers nothing of earlier checksums.
			if s.Checksum(v) != want[i].sum || schemaOf[T](t).Checksum(v) != want[i].sum {
				t.Fatalf("seed %d, step %d: the checksum is not the moment's", seed, step)
			}
		}
		if h.Len() != len(want) {
			t.Fatalf("seed %d: there are %d moments, want %d", seed, h.Len(), len(want))
		}
	}
}

func TestHistoryRestoresEveryMomentOfAGraph(t *testing.T) {
	for seed := range graphCount() / 20 {
		g := randomGraph(seed)
		change := func(r *rand.Rand) {
			leaves := explore(g).leaves
			for range r.IntN(6) {
				pick(r, leaves).change()
			}
		}
		shuffleMoments(t, seed, 40, g, change, func() string { return describe(g) })
	}
}

type settler struct {
	id     int
	name   string
	friend *settler
	bag    []int16
}

type crate struct {
	weight int
	cache  int `lockstep:"-"`
}

// colony has each kind of memory that a history keeps in a way of its own.
type colony struct {
	settlers []*settler
	retired  *settler
	byID     map[int32]*settler
	tiles    map[[2]int16]float32
	names    map[string]int
	large    map[[20]int64][20]int64
	crates   map[int]crate
	shared   sync.Map
	column   []settler
	queue    []uint32
	held     any
	log      strings.Builder
	ground   *paged.Array[[3]uint16]
	inline   [3000]byte
}

func (c *colony) change(r *rand.Rand) {
	for range r.IntN(4) {
		n, one := r.IntN(1500), pick(r, c.settlers)
		switch r.IntN(18) {
		case 0:
			s := &settler{id: n, friend: one}
			c.settlers, c.byID[int32(n)] = append(c.settlers, s), s
		case 1:
			if len(c.settlers) > 1 {
				c.retired, c.settlers = c.settlers[0], c.settlers[1:]
				delete(c.byID, int32(c.retired.id))
			}
		case 2:
			one.friend, c.retired = c.retired, nil
		case 3:
			one.bag, one.name = append(one.bag, int16(n)), fmt.Sprint(n)
		case 4:
			for i := range n {
				c.tiles[[2]int16{int16(i), int16(n % 2)}] = float32(n)
			}
		case 5:
			delete(c.tiles, [2]int16{int16(n), 0})
			c.tiles[[2]int16{int16(n), 1}]++
		case 6:
			c.tiles[[2]int16{0, 1}]++
		case 7:
			for i := range n % 50 {
				c.names[fmt.Sprint(n+i)]++
			}
		case 8:
			c.large[[20]int64{int64(n % 12)}] = [20]int64{19: int64(n)}
		case 9:
			c.crates[n%5] = crate{weight: n, cache: 0}
			c.shared.Store(n%5, n)
		case 10:
			c.column[n%len(c.column)] = settler{id: n, friend: one}
		case 11:
			c.queue = append(c.queue[n%40:], make([]uint32, 40)...)
			c.queue[n]++
		case 12:
			c.held = pick(r, []any{nil, n, one, settler{friend: &settler{id: n}}})
		case 13:
			fmt.Fprint(&c.log, n)
		case 14:
			c.ground.Edit(n)[1]++
			c.inline[n]++
		case 15:
			clear(c.ground.Write(n/2, n))
		case 16:
			one.id++
		default:
			if n < 300 {
				c.ground = paged.NewArray[[3]uint16](1500)
				clear(c.tiles)
				clear(c.names)
			}
		}
	}
}

func (c *colony) describe() string {
	var text strings.Builder
	seen := map[*settler]bool{nil: true}
	var show func(s *settler)
	show = func(s *settler) {
		fmt.Fprintf(&text, "%p ", s)
		if !seen[s] {
			seen[s] = true
			fmt.Fprint(&text, s.id, s.name, s.bag)
			show(s.friend)
		}
	}
	for _, s := range slices.Concat(c.settlers, []*settler{c.retired}) {
		show(s)
	}
	for _, id := range slices.Sorted(maps.Keys(c.byID)) {
		show(c.byID[id])
	}
	for i := range c.column {
		show(&c.column[i])
	}
	switch held := c.held.(type) {
	case *settler:
		show(held)
	case settler:
		show(held.friend)
	default:
		fmt.Fprint(&text, held)
	}
	var numbers uint64
	for key := range c.tiles { // looked up, to show that the map still works
		numbers += (uint64(key[0])*2 + uint64(key[1]) + 1) * (uint64(c.tiles[key])<<20 + 1)
	}
	for i, n := range c.queue {
		numbers += uint64(n) * uint64(i+1) << 8
	}
	for i := range c.ground.Len() {
		numbers += (uint64(c.ground.At(i)[1]) + uint64(c.inline[i])<<16) * uint64(i+1) << 30
	}
	for i := range 5 {
		value, _ := c.shared.Load(i)
		fmt.Fprint(&text, value)
	}
	fmt.Fprint(&text, numbers, len(c.tiles), len(c.queue), c.names, c.large, c.crates, c.log.String())
	return text.String()
}

func newColony() *colony {
	return &colony{
		settlers: []*settler{{}}, byID: map[int32]*settler{}, tiles: map[[2]int16]float32{}, names: map[string]int{},
		large: map[[20]int64][20]int64{}, crates: map[int]crate{}, column: make([]settler, 200), queue: make([]uint32, 5000),
		ground: paged.NewArray[[3]uint16](1500),
	}
}

func TestHistoryRestoresEveryMomentOfEveryKindOfMemory(t *testing.T) {
	for seed := range graphCount() / 20 {
		c := newColony()
		shuffleMoments(t, seed, 300, c, c.change, func() string {
			if len(c.settlers)%8 == 0 {
				runtime.GC() // it would free what only a copy's bytes point to
			}
			return c.describe()
		})
	}
}

func TestSnapshotsRestoreEveryKindOfMemory(t *testing.T) {
	c, s, r := newColony(), schemaOf[colony](t), rand.New(rand.NewPCG(1, 4))
	var snapshots [4]state.Snapshot
	var want [4]string
	for step := range graphCount() * 5 {
		c.change(r)
		if i := r.IntN(4); want[i] == "" || r.IntN(3) > 0 {
			s.Save(c, &snapshots[i])
			want[i] = c.describe()
		} else if snapshots[i].Restore(); c.describe() != want[i] || s.Checksum(c) != schemaOf[colony](t).Checksum(c) {
			t.Fatalf("step %d: the restore is not exact", step)
		}
	}
}

func TestHistoryLeavesAloneWhatHasLeftTheState(t *testing.T) {
	gone := &settler{id: 1}
	v := &settler{friend: gone}
	h := toolbox.Of(schemaOf[settler](t)).NewHistory()
	h.Insert(0, v)
	v.friend = nil
	h.Insert(1, v)
	gone.id = 2 // another Sim has it from a pool
	if h.Restore(1); gone.id != 2 {
		t.Error("a restore wrote to a value that the moment does not hold")
	}
	if h.Restore(0); v.friend != gone || gone.id != 1 {
		t.Errorf("the first moment has %+v", v.friend)
	}
}

// Where the layout is not known, a map that changes is copied whole.
var knowsMaps = mem.LayoutOf(reflect.TypeFor[map[int]int]()) != nil

func TestHistoryCostsWhatChanged(t *testing.T) {
	const n = 20_000
	c := newColony()
	c.queue = make([]uint32, 10*n)
	for i := range n {
		s := &settler{id: i}
		c.settlers, c.byID[int32(i)], c.tiles[[2]int16{int16(i)}] = append(c.settlers, s), s, 1
	}
	h := toolbox.Of(schemaOf[colony](t)).NewHistory()
	for tick := range 50 {
		s := &settler{id: -tick}
		c.settlers[tick*100].id++
		c.settlers[tick], c.byID[int32(tick-1)], c.queue = s, s, c.queue[3:]
		c.tiles[[2]int16{int16(tick), 1}] = 2
		h.Insert(tick, c)
	}
	if copied, changes := h.Size(); copied < n*100 || changes > copied/2 && knowsMaps {
		t.Errorf("50 moments take a copy of %d bytes, and %d of changes", copied, changes)
	}
}

func TestAHistoryRunsAPointeesRuleOnceAndKeepsOnlyWhatItPointsTo(t *testing.T) {
	type store struct{ slots []unsafe.Pointer }
	v, calls := new(store), 0
	for range 1000 {
		v.slots = append(v.slots, unsafe.Pointer(new(int64)))
	}
	last := (*int64)(v.slots[999])
	typed := func(s *store) (list []*int64) {
		calls++
		for _, p := range s.slots {
			list = append(list, (*int64)(p))
		}
		return list
	}
	for name, rule := range map[string]state.Rule{
		"slice": state.Pointees("values", typed),
		"map":   state.Pointees("values", func(s *store) map[int]*int64 { return maps.Collect(slices.All(typed(s))) }),
	} {
		s := schemaOf[store](t, rule)
		h := toolbox.Of(s).NewHistory()
		for tick := range 5 {
			*last, calls = int64(tick), 0
			if sum := h.InsertAndChecksum(tick, v); tick > 0 && calls != 1 || sum != s.Checksum(v) {
				t.Fatalf("%s: the rule ran %d times, and the checksum is %x", name, calls, sum)
			}
		}
		h.Restore(2)
		if _, changes := h.Size(); *last != 2 || changes > 8000 && knowsMaps {
			t.Errorf("%s: the value is %d, and the changes take %d bytes", name, *last, changes)
		}
	}
}
