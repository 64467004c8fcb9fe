package shapes

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"math"
	"math/rand"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lockstep/lockstep"
)

type Set[T comparable] map[T]struct{}

func (s Set[T]) Add(v T)      { s[v] = struct{}{} }
func (s Set[T]) Has(v T) bool { _, ok := s[v]; return ok }
func (s Set[T]) Any() (v T) {
	for v := range s { // want map-order
		return v
	}
	return
}

type P struct{ X, Y int32 }
type U struct {
	ID    int
	HP    int32
	Pos   P
	Buffs map[string]int32
	Owner *Player
	Inv   []int32
}
type Player struct {
	Gold int32
	Last int
	Cash float64
}
type W struct {
	us     map[int]*U
	vals   map[int]U
	seen   Set[P]
	n      int32
	f      float64
	ids    []int
	byHP   map[int32]int
	top    map[int32]int32
	t      time.Time
	best   *U
	cb     map[string]func(*W)
	lo, hi P
}
type byID []*U

func (b byID) Len() int           { return len(b) }
func (b byID) Less(i, j int) bool { return b[i].ID < b[j].ID }
func (b byID) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }

var next atomic.Int64
var cache sync.Map
var cfg = struct{ speed int32 }{3}
var debug = false

type sys struct{}

func (sys) Step(w *W, t *lockstep.Tick[bool]) { step(w) }

var Game = lockstep.Game[W, bool]{Step: sys{}.Step}

func abs(x int32) int32 {
	if x < 0 {
		return -x
	}
	return x
}
func better(a, b *U) bool {
	if a.HP != b.HP {
		return a.HP < b.HP
	}
	return a.ID < b.ID
}
func (u *U) tick() {
	for k := range u.Buffs {
		u.Buffs[k]--
		if u.Buffs[k] == 0 {
			delete(u.Buffs, k)
		}
	}
	u.Inv = append(u.Inv, 1)
}

func step(w *W) {
	for _, u := range w.us {
		w.seen.Add(u.Pos)
		u.tick()
		u.Pos.X += cfg.speed
	}
	for id, u := range w.vals {
		u.HP++
		w.vals[id] = u
	}
	var l []*U
	for _, u := range w.us {
		if u.HP > 0 {
			l = append(l, u)
		}
	}
	sort.Sort(byID(l))
	w.best = l[0]
	for _, u := range w.us {
		if d := abs(u.Pos.X); d < w.n {
			w.n = d
		}
	}
	for _, u := range w.us {
		u.Owner.Gold += u.HP
	}
	for _, u := range w.us {
		w.top[u.Pos.X] = max(w.top[u.Pos.X], u.HP)
	}
	for _, u := range w.us {
		w.lo.X = min(w.lo.X, u.Pos.X)
		w.hi.X = max(w.hi.X, u.Pos.X)
	}
	for _, u := range w.us {
		if w.best == nil || better(u, w.best) {
			w.best = u
		}
	}
	for _, u := range w.us {
		if u.HP <= w.n {
			continue
		}
		w.n = u.HP
	}
	for _, u := range w.us {
		switch {
		case u.HP > 3:
			w.n++
		case u.HP > 1:
			w.n += 2
		}
	}
	maps.DeleteFunc(w.us, func(_ int, u *U) bool { return u.HP == 0 })
	if debug {
		s := ""
		for id := range w.us {
			s += fmt.Sprint(id)
		}
		log.Println(s)
	}
	for _, u := range slices.SortedFunc(maps.Values(w.us), func(a, b *U) int { return cmp.Compare(a.ID, b.ID) }) {
		w.f += float64(u.HP)
	}
	for _, u := range w.us { // want map-order
		w.byHP[u.HP] = u.ID
	}
	for _, u := range w.us { // want map-order
		u.Owner.Last = u.ID
	}
	for _, u := range w.us { // want map-order
		u.Owner.Cash += float64(u.HP)
	}
	for _, f := range w.cb { // want map-order
		f(w)
	}
	for id := range maps.Keys(w.us) { // want map-order
		w.ids = append(w.ids, id)
	}
	maps.DeleteFunc(w.us, func(_ int, u *U) bool { // want map-order
		w.n--
		return w.n > 0
	})
	w.n = w.seen.Any().X
	w.ids[0] = int(next.Add(1))                 // want global-var
	if v, ok := cache.LoadOrStore(1, w.n); ok { // want global-var
		w.n = v.(int32)
	}
	w.n = rand.New(rand.NewSource(time.Now().UnixNano())).Int31() // want clock
	w.t = time.Now()                                              // want clock
	f := math.Cos                                                 // want math-func
	w.f = f(w.f)
	defer func() { w.n += int32(rand.Intn(3)) }() // want global-rand
}
