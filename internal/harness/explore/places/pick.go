package places

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// The ways to choose a situation.
const (
	deepest = iota
	leastTriedWitness
	leastTried
	kindsOfFavourite
)

// A choice of situation holds for this many picks, since it looks at them all.
const picksPerChoice = 12

// Pick returns a moment to go on from. It may fail, and then succeeds on a later call.
func (a *Archive) Pick(r *rand.Rand) (track.Moment, bool) {
	a.forgetFastFields()
	if a.picks++; a.picks%picksPerChoice == 0 || a.favourites[deepest] == nil {
		a.chooseFavourites(r)
	}
	var from *list
	var p *place
	s := a.favourites[[...]int{deepest, deepest, leastTriedWitness, leastTriedWitness, leastTried}[r.IntN(5)]]
	switch luck := r.Float64(); {
	case luck < 0.12*math.Sqrt(a.code.freshness()):
		from, p = &a.code, a.code.pick(r)
	case luck > 1-0.2*math.Sqrt(a.near.freshness()):
		from, p = &a.near, a.near.pick(r)
	case len(a.hints) > 0 && r.IntN(2) == 0:
		rung := a.hints[r.IntN(len(a.hints))].pick(r)
		if s = a.byKey[rung.situation]; s == nil || r.IntN(2) == 0 {
			return rung.at, rung.at.IsSound()
		}
	}
	if from == nil && s != nil {
		s.wake(a.comparisons)
		from, p = s.pick(r, a.model)
	}
	if p == nil {
		return track.Moment{}, false
	}
	at := p.at
	if s != nil && from == &s.spare {
		from.remove(p.key)
	} else if !at.IsSound() {
		p.at, p.visits = track.Moment{}, p.visits+1<<10 // so that it is not found anew at every visit
	}
	return at, at.IsSound()
}

func (a *Archive) chooseFavourites(r *rand.Rand) {
	var least [kindsOfFavourite]float64
	a.favourites = [kindsOfFavourite]*situation{}
	// How much more effort each step of depth is worth varies, from a little to almost all.
	greed := [...]float64{0.5, 2, 6}[r.IntN(3)]
	for _, s := range a.situations {
		effort := s.effort()
		costs := [...]float64{deepest: log2(effort) - greed*s.depth, leastTriedWitness: effort, leastTried: effort}
		if s.witness == 0 && s != a.situations[0] {
			costs[leastTriedWitness] *= 16
		}
		for kind, cost := range costs {
			if a.favourites[kind] == nil || cost <= least[kind] {
				a.favourites[kind], least[kind] = s, cost
			}
		}
	}
}

// log2 is rough, and quick.
func log2(x float64) float64 { return float64(math.Float64bits(x))/(1<<52) - 1023 }

// promise orders situations for keeping.
func (s *situation) promise() float64 {
	if s.witness != 0 {
		return s.depth + 0.5
	}
	return s.depth
}

// evict forgets the least promising situations. The first one stays.
func (a *Archive) evict(n int) {
	sorted := slices.Clone(a.situations[1:])
	slices.SortStableFunc(sorted, func(x, y *situation) int { return cmp.Compare(x.promise(), y.promise()) })
	for _, s := range sorted[:min(n, len(sorted))] {
		delete(a.byKey, s.key)
		a.floor = s.promise()
	}
	a.situations = slices.DeleteFunc(a.situations, func(s *situation) bool { return a.byKey[s.key] != s })
	a.favourites, a.here = [kindsOfFavourite]*situation{}, nil
}

// Fit forgets places until the archive and its moments take about so many bytes at most.
func (a *Archive) Fit(budget int) {
	for range 8 {
		if a.passes++; a.size(a.passes) <= budget {
			return
		}
		a.evict(len(a.situations) / 4)
		for _, s := range a.situations {
			s.size /= 2
			for l := range s.lists {
				l.halve()
			}
		}
	}
}

func (a *Archive) size(pass int) (size int) {
	const placeSize = 96
	count := func(l *list) bool {
		for i := range l.places {
			size += placeSize + l.places[i].at.Size(pass)
		}
		return true
	}
	count(&a.code)
	count(&a.near)
	for _, s := range a.situations {
		size += 4*len(s.bounds) + 16*len(s.atoms)
		s.lists(count)
	}
	return size
}
