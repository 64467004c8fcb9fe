package motes

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep"
)

const massPerPoint = startMass / 10

// Over reports whether the match has ended. The motes drift on, but nobody scores and the result stands.
func (w *World) Over() bool { return w.Tick >= w.LastTick }

func (w *World) keepScore(t *lockstep.Tick[Input]) {
	if w.Tick > w.LastTick || w.Tick%int64(w.Rate) != 0 {
		return
	}
	for slot := range w.Seated.All() {
		p := &w.Players[slot]
		if m := w.Motes.Get(p.Mote); m != nil {
			p.Score += int64(m.Mass / massPerPoint)
		}
	}
	if w.Over() {
		w.winningScore = w.bestScore()
		for slot := range w.Seated.All() {
			if score := w.Players[slot].Score; score > 0 && score == w.winningScore {
				w.Winners |= lockstep.SlotsOf(slot)
			}
		}
		t.EmitConfirmed(Ended{})
	}
}

func (w *World) bestScore() (best int64) {
	for _, p := range w.Players {
		best = max(best, p.Score)
	}
	return best
}

func outcome(w *World) (result string, over bool) {
	if !w.Over() {
		return "", false
	}
	switch winners := slices.Collect(w.Winners.All()); len(winners) {
	case 0:
		return "nobody scored", true
	case 1:
		return fmt.Sprintf("player %d wins with %d points", winners[0], w.winningScore), true
	default:
		return fmt.Sprintf("players %v draw with %d points", winners, w.winningScore), true
	}
}
