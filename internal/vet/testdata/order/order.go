package order

import (
	"cmp"
	"fmt"
	"iter"
	"log"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"sort"
	"strings"
	"sync"
)

type vec struct{ x, y int32 }

type unit struct {
	id, hp, team int32
	mass         float64
	pos          vec
	target       *unit
	world        *world
	dead         bool
}

type world struct {
	units  map[int32]*unit
	scores map[string]int32
	byTeam map[int32][]*unit
	dice   *rand.Rand
	list   []*unit
	ids    []int32
	wind   vec
	total  int32
	mass   float64
	best   *unit
	found  bool
	shared sync.Map
	sparks []int32 `lockstep:"-"`
}

func (u *unit) heal()            { u.hp = min(u.hp+1, 100) }
func (u *unit) enlist()          { u.world.list = append(u.world.list, u) }
func (w *world) remove(id int32) { delete(w.units, id); w.total-- }
func (w *world) roll() int32     { return w.dice.Int32N(6) }

func keysOf[K comparable, V any](m map[K]V) []K {
	var keys []K
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func (w *world) each() iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for _, u := range w.units {
			if !yield(u) {
				return
			}
		}
	}
}

func (w *world) names() (names []string) {
	for name := range w.scores { // want map-order
		names = append(names, name)
	}
	return
}

//lockstep:entry
func harmless(w *world) error {
	counts, seen := map[int32]int32{}, map[int32]bool{}
	for id, u := range w.units {
		w.total += u.hp
		counts[u.team]++
		if !seen[u.team] {
			seen[u.team] = true
		}
		u.pos.x += w.wind.x
		u.mass += 0.5 * 3
		u.heal()
		w.found = w.found || u.dead
		w.sparks = append(w.sparks, id)
		log.Println(id)
		if u.dead {
			w.remove(id)
		}
	}
	most, bestID := int32(0), int32(-1)
	for _, u := range w.units {
		if u.hp > most {
			most = u.hp
		}
	}
	for id, u := range w.units {
		if w.best == nil || u.hp < w.best.hp || u.hp == w.best.hp && id < bestID {
			w.best, bestID = u, id
		}
	}
	for _, u := range w.units {
		if u.dead {
			w.found = true
			break
		}
	}
	for name, score := range w.scores {
		if score < 0 {
			return fmt.Errorf("%s is negative", name)
		}
		w.scores[name] = score / 2
	}
	for _, u := range w.units {
		u.target.hp -= u.team
	}
	var doomed []int32
	for id, u := range w.units {
		if u.dead {
			doomed = append(doomed, id)
		}
	}
	for _, id := range doomed {
		delete(w.units, id)
	}
	for _, u := range w.units {
		w.list = append(w.list, u)
	}
	slices.SortFunc(w.list, func(a, b *unit) int { return cmp.Or(cmp.Compare(a.hp, b.hp), cmp.Compare(a.id, b.id)) })
	ids := keysOf(w.units)
	sort.Slice(ids, func(i, j int) bool { return ids[i] < ids[j] })
	w.ids = ids
	w.total = slices.Max(slices.Collect(maps.Values(w.scores)))
	for u := range w.each() {
		w.total += u.hp
	}
	for u := range maps.Values(w.units) {
		u.hp = u.team
	}
	for id := range w.units {
		u := w.units[id]
		u.hp *= u.team
		u.dead = u.hp == 0
	}
	for _, u := range w.units {
		for _, other := range w.units {
			if other.pos == u.pos {
				u.hp--
			}
		}
	}
	w.shared.Range(func(_, v any) bool { w.total += v.(int32); return true })
	for _, u := range w.units {
		if u.hp > 50 {
			return nil
		}
	}
	return nil
}

//lockstep:entry
func harmful(w *world) *unit {
	for _, u := range w.units { // want map-order
		w.mass += u.mass
	}
	for _, u := range w.units { // want map-order
		u.hp += w.roll()
	}
	for _, u := range w.units { // want map-order
		u.enlist()
	}
	for _, u := range w.units { // want map-order
		w.total++
		u.team = w.total
	}
	for _, u := range w.units { // want map-order
		u.hp = u.target.hp
	}
	for _, u := range w.units { // want map-order
		if u.hp > 0 {
			u.target.hp -= 10
		}
	}
	for _, u := range w.units { // want map-order
		w.byTeam[u.team] = append(w.byTeam[u.team], u)
	}
	for id := range w.units { // want map-order
		delete(w.units, id)
		break
	}
	for id := range w.units { // want map-order
		if len(w.units) > 10 {
			delete(w.units, id)
		}
	}
	for _, u := range w.units { // want map-order
		w.total = w.total*31 + u.hp
	}
	least := int32(100)
	for _, u := range w.units { // want map-order
		if u.hp < least {
			least, w.best = u.hp, u
		}
	}
	var text strings.Builder
	for name := range w.scores { // want map-order
		text.WriteString(name)
	}
	w.total = int32(text.String()[0])
	var weakest []*unit
	for _, u := range w.units { // want map-order
		weakest = append(weakest, u)
	}
	sort.SliceStable(weakest, func(i, j int) bool { return weakest[i].hp < weakest[j].hp })
	w.list = weakest
	w.ids = slices.Collect(maps.Keys(w.units)) // want map-order
	w.total = w.scores[w.names()[0]]
	w.total = int32(reflect.ValueOf(w.units).MapKeys()[0].Int())              // want map-order
	w.shared.Range(func(_, v any) bool { w.total = v.(int32); return false }) // want map-order
	//lockstep:allow map-order the list is shuffled before it is used
	for _, u := range w.units {
		w.list = append(w.list, u)
	}
	for _, u := range w.units { // want map-order
		if u.dead {
			return u
		}
	}
	return nil
}
