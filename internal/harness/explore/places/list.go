package places

import (
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// place is something that has been reached, and a moment at which it was.
type place struct {
	key    uint64
	at     track.Moment
	tick   int32
	visits uint32
	picks  uint32
	tries  uint32 // the picks of this moment
}

// cost is low for a place at the edge of what has been explored.
func (p *place) cost() uint32 { return p.visits + 2*p.picks + 6*p.tries }

// A moment that has been tried this often makes way for another, in case it is doomed.
const maxTries = 12

// list holds places of one kind, the newest last.
type list struct {
	places []place
	index  map[uint64]int32
	stale  int // picks since it last gained
}

const maxListLength = 1 << 15

func (l *list) find(key uint64) *place {
	if i, known := l.index[key]; known {
		return &l.places[i]
	}
	return nil
}

// visit notes that a place has been reached. It reports whether the list now holds the moment, and whether the place is new.
func (l *list) visit(key uint64, at track.Moment, room int) (kept, isNew bool) {
	tick := int32(at.Tick())
	p := l.find(key)
	if p == nil {
		if len(l.places) >= room {
			return false, false
		}
		l.add(place{key: key, at: at, tick: tick})
		return true, true
	}
	p.visits++
	if tick < p.tick-p.tick/16 || p.tries >= maxTries && tick <= 2*p.tick+256 || p.at.Segment == nil {
		p.at, p.tick, p.tries = at, tick, 0
		return true, false
	}
	return false, false
}

func (l *list) add(p place) {
	if l.index == nil {
		l.index = map[uint64]int32{}
	}
	l.index[p.key], l.places, l.stale = int32(len(l.places)), append(l.places, p), 0
}

// improve gives a place a better moment, and makes it the newest. It reports whether the place is new.
func (l *list) improve(key uint64, at track.Moment) (isNew bool) {
	better := place{key: key, at: at, tick: int32(at.Tick())}
	i, known := l.index[key]
	if !known {
		l.add(better)
		return true
	}
	last := int32(len(l.places) - 1)
	better.picks, l.stale = l.places[i].picks, l.stale/2
	l.places[i] = l.places[last]
	l.index[l.places[i].key] = i
	l.places[last], l.index[key] = better, last
	return false
}

func (l *list) remove(key uint64) {
	i, known := l.index[key]
	if !known {
		return
	}
	last := len(l.places) - 1
	l.places[i] = l.places[last]
	l.index[l.places[i].key] = i
	l.places[last] = place{}
	l.places = l.places[:last]
	delete(l.index, key)
}

// freshness falls from 1 as picks bring nothing new. A long list is given longer.
func (l *list) freshness() float64 {
	if len(l.places) == 0 {
		return 0
	}
	patience := float64(8 + len(l.places))
	return patience / (patience + float64(l.stale))
}

// pick returns the cheapest of a few places, of which half are recent. The list must not be empty.
func (l *list) pick(r *rand.Rand) *place {
	var best *place
	n := len(l.places)
	for i := range 2 << r.IntN(4) {
		among := n
		if i%2 == 1 {
			among = min(n, 4<<r.IntN(8))
		}
		if p := &l.places[n-1-r.IntN(among)]; best == nil || p.cost() < best.cost() {
			best = p
		}
	}
	l.stale++
	best.picks++
	best.tries++
	return best
}

// edge returns the n cheapest places.
func (l *list) edge(n int) []place {
	sorted := slices.Clone(l.places)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b place) int { return int(int64(a.cost()) - int64(b.cost())) })
	return sorted[:min(n, len(sorted))]
}

// halve forgets the places that are furthest from the edge.
func (l *list) halve() {
	kept := l.edge((len(l.places) + 1) / 2)
	*l = list{}
	for _, p := range slices.Backward(kept) {
		l.add(p)
	}
}
