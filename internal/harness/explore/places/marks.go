package places

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// BlockKey is the key of the mark for running a block.
func BlockKey(block int) string { return fmt.Sprint("block ", block) }

// Marked is a moment with a mark.
type Marked struct {
	job.Mark
	At track.Moment
}

// How many marks there are of each kind, apart from those for code.
const (
	markedComparisons = 24
	markedWitnesses   = 24
	markedSituations  = 3
	markedViews       = 4
)

// Marks lists the moments that another process, or a later search, would need to go on from here.
// The frontier keeps moving, so its marks are named after their owner, and scored by their age.
func (a *Archive) Marks(owner string, age int) (marks []Marked) {
	add := func(at track.Moment, score float64, key string) {
		if at.IsSound() {
			marks = append(marks, Marked{job.Mark{Key: key, Score: score}, at})
		}
	}
	for _, p := range a.code.places {
		add(p.at, 0, BlockKey(int(p.key/magnitudes)))
	}
	for _, p := range a.near.places[max(0, len(a.near.places)-markedComparisons):] {
		add(p.at, -float64(min(a.bounds[2*p.key], a.bounds[2*p.key+1])), fmt.Sprint("comparison ", p.key))
	}
	for _, l := range a.hints {
		top := l.rungs[len(l.rungs)-1]
		add(top.at, float64(top.value), "hint "+l.name)
	}
	sorted := slices.Clone(a.situations)
	slices.SortStableFunc(sorted, func(x, y *situation) int { return cmp.Compare(y.promise(), x.promise()) })
	for rank, s := range sorted[:min(len(sorted), markedWitnesses)] {
		if s.witness != 0 && len(s.entry.places) > 0 {
			add(s.entry.places[0].at, 0, fmt.Sprint("value ", s.witness))
		}
		for i := 0; rank < markedSituations && i < min(len(s.views), markedViews); i++ {
			if l := s.views[i].places; len(l) > 0 {
				add(l[len(l)-1].at, float64(age), fmt.Sprint("frontier ", owner, rank, i))
			}
		}
	}
	return marks
}
