package idioms

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/ordered"
)

type cell struct{ x, y int32 }

type entity interface{ update(*world) }

type timer struct{ left int32 }

func (t *timer) update(*world) { t.left-- }

type spawner struct{ id int32 }

func (s *spawner) fire(w *world) { w.log = append(w.log, s.id) }

type stats struct {
	spent time.Duration
	each  []time.Duration
}

type world struct {
	alive     map[cell]bool
	timers    map[string]entity
	spawners  map[int32]*spawner
	stock     map[string]int32
	heat      map[cell]float64
	groups    map[string][]int32
	queue     ordered.Map[string, int32]
	grid      [16][16]int32
	log       []int32
	names     []string
	n         int32
	f         float64
	mask      uint64
	text      string
	dice      *rand.Rand
	stats     *stats `lockstep:"-"`
	listeners []func(int32)
}

var (
	files   embed.FS
	costs   = map[string]int32{"a": 1}
	kinds   []string
	errFull = errors.New("full")
	scratch []int32
	clock   = time.Now // want clock
	magic   = []byte("level")
)

func init() {
	for kind := range costs { // want map-order
		kinds = append(kinds, kind)
	}
}

var Game = lockstep.Game[world, bool]{
	New: func(s lockstep.Setup) (*world, error) {
		w := &world{dice: s.Rand("dice"), timers: map[string]entity{"a": &timer{}}}
		if data, err := files.ReadFile("level"); err != nil || !bytes.HasPrefix(data, magic) {
			return nil, fmt.Errorf("%v: %w", w, errFull)
		}
		return w, json.Unmarshal(s.Level, &w.stock)
	},
	Step: func(w *world, t *lockstep.Tick[bool]) { w.harmless(t); w.harmful() },
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	keys := make([]K, len(m))
	i := 0
	for k := range m {
		keys[i] = k
		i++
	}
	slices.Sort(keys)
	return keys
}

func (w *world) canAfford(price map[string]int32) bool {
	for item, n := range price {
		if w.stock[item] < n {
			return false
		}
	}
	return true
}

func (w *world) give(item string, n int32) { w.stock[item] += n }

func (w *world) harmless(t *lockstep.Tick[bool]) {
	start := time.Now()
	neighbours, next := map[cell]int{}, map[cell]bool{}
	for c := range w.alive {
		for _, d := range []cell{{0, 1}, {1, 0}} {
			neighbours[cell{c.x + d.x, c.y + d.y}]++
		}
		w.grid[c.x][c.y] = c.x + c.y
		w.mask |= 1 << c.x
	}
	for c, n := range neighbours {
		if n == 3 || n == 2 && w.alive[c] {
			next[c] = true
		}
	}
	w.alive = next
	for _, e := range w.timers {
		e.update(w)
	}
	for item, n := range costs {
		w.give(item, n)
		t.Emit(item)
		t.EmitKeyed(item, n)
		t.EmitConfirmed(item)
	}
	for item := range w.stock {
		if w.stock[item]--; w.stock[item] <= 0 {
			delete(w.stock, item)
		}
	}
	hottest := math.Inf(-1)
	for c, heat := range w.heat {
		w.heat[c] = heat / 3
		hottest = math.Max(hottest, heat)
	}
	w.f = hottest
	for name, ids := range w.groups {
		slices.Sort(ids)
		w.groups[name] = append(ids, 1)
	}
	var parts []string
	for item, n := range w.stock {
		parts = append(parts, item+strconv.Itoa(int(n)))
	}
	sort.Strings(parts)
	w.text = strings.Join(parts, ",")
	cells := slices.SortedFunc(maps.Keys(w.alive), func(a, b cell) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) })
	w.n = cells[0].x
	w.names = sortedKeys(w.stock)
	items := sortedKeys(costs)
	slices.Reverse(items)
	w.text = items[0]
	if w.canAfford(costs) {
		w.n++
	}
	lowest, first := int32(0), true
	for _, n := range w.stock {
		if first {
			lowest, first = n, false
			continue
		}
		lowest = min(lowest, n)
	}
	w.n = lowest
	w.stats.spent += time.Since(start)
	w.stats.each = append(w.stats.each, time.Since(start))
}

func (w *world) harmful() {
	for _, s := range w.spawners { // want map-order
		s.fire(w)
	}
	for item, n := range w.stock { // want map-order
		w.queue.Set(item, n)
	}
	for _, n := range w.stock { // want map-order
		for _, listener := range w.listeners {
			listener(n)
		}
	}
	for c := range w.alive { // want map-order
		w.alive[cell{c.x + 1, c.y}] = true
	}
	for item, n := range w.stock { // want map-order
		w.names[n] = item
	}
	for _, n := range w.stock { // want map-order
		if w.n >= n {
			w.n -= n
		}
	}
	for c := range w.heat { // want map-order
		w.heat[c] = w.heat[cell{c.x - 1, c.y}]
	}
	i := 0
	for item := range w.stock { // want map-order
		w.names[i] = item
		i++
	}
	w.n = int32(len(w.names[0]))
	roll := func() int32 { return w.dice.Int32() }
	for item := range w.stock { // want map-order
		w.stock[item] = roll()
	}
	w.text = kinds[0]
	scratch = append(scratch, w.n) // want global-var
	w.n = scratch[0] + int32(clock().Unix())
}
