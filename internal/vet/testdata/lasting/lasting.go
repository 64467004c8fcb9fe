// Package lasting writes to memory that outlives a match: some in ways that no match can notice, and some not.
package lasting

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/vet/testdata/lasting/ecs"
)

type (
	position struct{ x, y int64 }
	glow     struct{ size int64 }
	kind     struct{ speed, built int64 }
	unit     struct {
		id, hp int64
		kind   *kind
		target *unit
	}
	command interface{ apply(*world) }
	summon  struct{}
)

func (summon) apply(w *world) { w.n = rand.Int64() } // want global-rand

type world struct {
	ecs         ecs.World
	units       []unit
	stock       map[string]int64
	costs, lent []int64
	named       map[string]*unit
	wolf        prototype
	name        string
	n           int64
}

var (
	Position, Glow = ecs.NewKind[position](), ecs.NewKind[glow]()
	kinds          = []*kind{{speed: 1}, {speed: 2}}
	startStock     = map[string]int64{"wood": 1}
	startCosts     = []int64{1, 2}
	defaults       = unit{hp: 9}

	squares, cubes, nearby, names []int64
	ready                         bool
	distances                     = map[position]int64{}
	factors                       sync.Map
	lastKey, lastRoot             int64
	current                       *world
	primes                        = sync.OnceValue(func() []int64 { return []int64{2, 3} })

	byID, seen, byParity   = map[int64]int64{}, map[int64]bool{}, map[int64]int64{}
	greeted, alarm         bool
	best, direction, first int64
	previous               int64
	history                []int64
)

var Game = lockstep.Game[world, command]{
	New: func(lockstep.Setup) (*world, error) {
		names = []int64{4, 5}
		w := &world{stock: maps.Clone(startStock), costs: slices.Clone(startCosts), units: []unit{defaults}, named: map[string]*unit{}}
		w.units[0].kind, w.units[0].target = kinds[0], &w.units[0]
		Position.Set(w.ecs.Create(Position, Glow), position{x: 1})
		return w, nil
	},
	Step: func(w *world, t *lockstep.Tick[command]) {
		current = w
		harmless(w)
		harmful(w)
		harmlessCaches(w)
		harmfulCaches(w)
		t.Inputs[0].apply(w)
	},
}

func prepare() {
	if ready {
		return
	}
	ready = true
	for i := range int64(9) {
		squares = append(squares, i*i)
	}
}

func cube(i int64) int64 {
	if len(cubes) == 0 {
		fillCubes()
	}
	return cubes[i]
}

func fillCubes() {
	cubes = make([]int64, 9)
	for i := range cubes {
		cubes[i] = int64(i * i * i)
	}
}

func distance(x, y int64) int64 {
	key := position{x, y}
	d, ok := distances[key]
	if !ok {
		if len(distances) > 99 {
			clear(distances)
		}
		d = x*x + y*y
		distances[key] = d
	}
	return d
}

func factor(n int64) int64 {
	if known, ok := factors.Load(n); ok {
		return known.(int64)
	}
	factors.Store(n, n/2)
	return n / 2
}

func root(n int64) int64 {
	if lastKey != n {
		lastKey, lastRoot = n, n/3
	}
	return lastRoot
}

func exists[K comparable, V any](m map[K]V, test func(V) bool) bool {
	for _, v := range m {
		if test(v) {
			return true
		}
	}
	return false
}

func each[K comparable, V any](m map[K]V, visit func(V)) {
	for _, v := range m { // want map-order
		visit(v)
	}
}

func harmless(w *world) {
	for e := range Position.All(&w.ecs) {
		Position.Get(e).x += Glow.Get(e).size
	}
	for _, u := range w.units {
		u.target.hp -= u.kind.speed
	}
	w.stock["wood"]++
	w.costs[0]++
	prepare()
	nearby = nearby[:0]
	for _, u := range w.units {
		nearby = append(nearby, u.hp)
	}
	current.n = squares[w.n] + cube(w.n) + distance(w.n, 2) + factor(w.n) + root(w.n) + nearby[0] + names[0] + primes()[0]
	if exists(w.stock, func(n int64) bool { return n > w.n }) {
		w.n++
	}
}

func strength(u *unit) int64 {
	if s, ok := byID[u.id]; ok {
		return s
	}
	byID[u.id] = u.hp // want global-var
	return u.hp
}

func rounded(n int64) int64 {
	if _, ok := byParity[n%2]; !ok {
		byParity[n%2] = n // want global-var
	}
	return byParity[n%2]
}

func isNew(id int64) bool {
	if seen[id] {
		return false
	}
	seen[id] = true // want global-var
	return true
}

func harmful(w *world) {
	for e := range Position.All(&w.ecs) {
		Position.Get(e).y = rand.Int64() // want global-rand
	}
	w.n += strength(&w.units[0]) + rounded(w.n)
	if isNew(w.n) {
		w.n++
	}
	if !greeted {
		greeted = true // want global-var
		w.n += 100
	}
	if w.n > 5 {
		if !alarm {
			alarm = true // want global-var
		}
	}
	if alarm {
		w.n++
	}
	if best < w.n {
		best = w.n // want global-var
	}
	if direction == 1 {
		direction = -1 // want global-var
	} else {
		direction = 1
	}
	if first == 0 {
		first = w.n // want global-var
	}
	w.n += best + direction + first - previous
	previous = w.n                 // want global-var
	history = append(history, w.n) // want global-var
	w.n += int64(len(history))
	kinds[1].built++ // want global-var
	w.n += kinds[1].built
	each(w.stock, func(n int64) { w.costs = append(w.costs, n) })
}
