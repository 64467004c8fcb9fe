package places

import (
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// ladder has the moments at which a hint reached a new height, the highest last.
type ladder struct {
	name  string
	rungs []rung
	tries int // of the top one
}

type rung struct {
	value     int
	at        track.Moment
	situation uint64
}

const (
	maxHints = 64
	maxRungs = 256
)

// NoteHint takes in one of the game's measures of progress.
func (a *Archive) NoteHint(at track.Moment, name string, value int) {
	r := rung{value, at, a.model.Situation + uint64(at.Segment.Root)}
	i := slices.IndexFunc(a.hints, func(l *ladder) bool { return l.name == name })
	if i < 0 {
		if len(a.hints) < maxHints {
			a.hints, a.Kept = append(a.hints, &ladder{name: name, rungs: []rung{r}}), true
		}
		return
	}
	l := a.hints[i]
	top := &l.rungs[len(l.rungs)-1]
	switch {
	case value > top.value:
		l.rungs, a.Found = append(l.rungs[max(0, len(l.rungs)+1-maxRungs):], r), a.Found+1
	case value == top.value && (l.tries >= 4*maxTries || at.Tick() < top.at.Tick() || !top.at.IsSound()):
		*top = r
	default:
		return
	}
	l.tries, a.Kept = 0, true
}

// pick mostly returns a rung near the top, which may itself be a dead end.
func (l *ladder) pick(r *rand.Rand) rung {
	down := r.IntN(min(len(l.rungs), 1<<r.IntN(7)))
	if down == 0 {
		l.tries++
	}
	return l.rungs[len(l.rungs)-1-down]
}

// Hints returns the highest value of each.
func (a *Archive) Hints() map[string]int {
	best := map[string]int{}
	for _, l := range a.hints {
		best[l.name] = l.rungs[len(l.rungs)-1].value
	}
	return best
}
