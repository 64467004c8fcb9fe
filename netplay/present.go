package netplay

import (
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

// presentation is what the session keeps for the game's picture and sound.
type presentation[S any] struct {
	afterTick  func(*S)
	onRollback func(ticks int)
	alpha      float64
	// presented is the last tick whose effects belong to the time before a load.
	presented int64
}

// Fraction returns how far to draw from the tick before to the Sim's, from 0 to 1.
func (s *Session[S, I]) Fraction() float64 { return s.alpha }

// Effects is [lockstep.Sim.Effects], without those of ticks that were over before this machine came in or reloaded,
// or that passed while its page was hidden.
func (s *Session[S, I]) Effects(list []lockstep.Effect) []lockstep.Effect {
	if s.sim == nil {
		return list
	}
	s.confirmEffects()
	before := len(list)
	list = s.sim.Effects(list)
	fresh := slices.DeleteFunc(list[before:], func(e lockstep.Effect) bool { return e.Tick <= s.presented || s.background.hides(e) })
	return list[:before+len(fresh)]
}

// AfterTick has Update call f with the state after each tick that it runs, or goes back to. The last two calls are of
// the last two ticks, which is what a loop.Interpolator needs. f must not change the state or call the session.
func (s *Session[S, I]) AfterTick(f func(*S)) { s.afterTick = f }

// OnRollback has Update call f when it has gone back by some ticks, before it runs them again. The function of
// [Session.AfterTick] is then called ticks+1 times: for the tick that it went back to, and for each one up to where it
// was. That is what a loop.Smoother's Rewind needs. f must not change the state or call the session.
func (s *Session[S, I]) OnRollback(f func(ticks int)) { s.onRollback = f }

// confirmEffects lets out the effects that wait for their tick.
func (s *Session[S, I]) confirmEffects() {
	if s.sim != nil && !s.halted {
		s.sim.SetConfirmed(s.row.Tick)
	}
}

func (s *Session[S, I]) showTick() {
	s.confirmEffects()
	if s.afterTick != nil {
		s.afterTick(s.sim.State())
	}
}

// rerun runs the ticks up to head again, from the last one that was right.
func (s *Session[S, I]) rerun(head int64) error {
	depth := head - s.sim.Tick()
	if s.onRollback != nil {
		s.onRollback(int(depth))
	}
	s.showTick()
	s.stats.Rollbacks++
	s.stats.RollbackTicks += depth
	s.stats.DeepestRollback = max(s.stats.DeepestRollback, int(depth))
	s.noteNetwork(head, func(n *replay.Network) { n.Rollback = max(n.Rollback, int(depth)) })
	for tick := s.sim.Tick() + 1; tick <= head; tick++ {
		if err := s.run(tick); err != nil {
			return err
		}
	}
	return nil
}
