package places

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/fields"
)

// situation holds the places that were reached while the slow fields had certain values.
// Each is explored anew, since a key in the hand changes what every corridor leads to.
type situation struct {
	key   uint64
	atoms []fields.Atom
	// witness is a value that no earlier situation had, or 0 if it only combines known ones.
	witness uint64
	// depth is that of its deepest landmark, plus its own gain. It does not count the way here, on which all may have been lost.
	depth, gain float64
	landmark    *landmark
	picks       int
	stale       int
	size        int

	entry  list // the one place where it begins
	plan   int  // that the views are of
	views  []list
	ids    []uint64
	spare  list      // moments from views that are no more, each to be tried once
	near   list      // by comparison
	bounds []float32 // for each comparison and result, the least distance; nil until the situation is awake
}

// isAwake is false until a situation that is only a new combination has been picked. Most never are, and so cost little.
func (s *situation) isAwake() bool { return s.bounds != nil }

func (s *situation) wake(comparisons int) {
	if !s.isAwake() {
		s.bounds = slices.Repeat([]float32{unseen}, 2*comparisons+1)
	}
}

const maxSpare = 256

func (s *situation) keepAsSpare(l *list, n int) {
	for _, p := range l.edge(n) {
		if p.at.IsSound() {
			s.spare.visit(fields.Mix(p.key, uint64(p.tick)), p.at, maxSpare)
		}
	}
}

// follow makes the lists those of the model's present views.
func (s *situation) follow(m *fields.Model) {
	if s.plan == m.Plans {
		return
	}
	views, ids := make([]list, len(m.Views)), make([]uint64, len(m.Views))
	for i, v := range m.Views {
		ids[i] = v.ID
	}
	for i, id := range s.ids {
		if j := slices.Index(ids, id); j >= 0 {
			views[j] = s.views[i]
		} else {
			s.keepAsSpare(&s.views[i], 32)
		}
	}
	s.views, s.ids, s.plan = views, ids, m.Plans
}

func (s *situation) lists(yield func(*list) bool) {
	for i := range s.views {
		if !yield(&s.views[i]) {
			return
		}
	}
	_ = yield(&s.near) && yield(&s.spare) && yield(&s.entry)
}

// effort is the picks that it has had, which count for more as they stop bringing anything.
func (s *situation) effort() float64 {
	staleness := 1 + float64(s.stale)/float64(8+s.size/3)
	return float64(4+s.picks) * staleness * staleness
}

func (s *situation) pick(r *rand.Rand, m *fields.Model) (*list, *place) {
	s.follow(m)
	s.picks++
	s.stale++
	chosen, total := &s.entry, 0.5*s.entry.freshness()
	consider := func(l *list, weight float64) {
		weight *= l.freshness()
		if total += weight; weight > 0 && r.Float64()*total < weight {
			chosen = l
		}
	}
	for i := range s.views {
		consider(&s.views[i], m.Views[i].Weight)
	}
	consider(&s.near, 6)
	consider(&s.spare, 4)
	if len(chosen.places) == 0 {
		return nil, nil
	}
	return chosen, chosen.pick(r)
}

// The bounds of a comparison.
var (
	unseen  = float32(math.Inf(1))
	flipped = float32(-1)
)

// approach is what one tick did for a comparison.
type approach int

const (
	noNearer approach = iota
	nearer
	hasFlipped
)

// compare updates the bounds of one comparison. The first sight of one tells nothing, since its distance may never change.
func compare(bounds []float32, wasFalse, wasTrue bool, distance float64) approach {
	this, other := &bounds[0], &bounds[1]
	if wasTrue {
		this, other = other, this
	}
	switch before, now := *this, float32(min(distance, math.MaxFloat32)); {
	case before == flipped:
	case wasFalse && wasTrue || *other != unseen:
		*this, *other = flipped, flipped
		return hasFlipped
	case now < before*0.999:
		if *this = now; before != unseen {
			return nearer
		}
	}
	return noNearer
}

// merge takes over from a younger situation that has turned out to be the same.
func (s *situation) merge(other *situation) {
	s.picks += other.picks
	for l := range other.lists {
		s.keepAsSpare(l, 2)
	}
}
