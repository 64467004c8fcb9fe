package netplay

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// trail is a second Sim that follows the confirmed ticks at a distance. Saves would be cheaper for some games, but
// this works for every state, callbacks included, and never encodes a large world in the middle of a match.
type trail[S, I any] struct {
	sim    *lockstep.Sim[S, I]
	inputs *inputs[I]
	log    *protocol.Log
	start  protocol.Start
	row    protocol.Row
	target int64
	lent   *InstantReplay[S, I] // which has the Sim for now
}

func (s *Session[S, I]) newTrail(l *load) (*trail[S, I], error) {
	sim, row, ok, err := s.newSim(l)
	if !ok {
		return nil, err
	}
	t := &trail[S, I]{sim: sim, log: s.client.Log, start: s.client.Start, row: row, target: row.Tick}
	t.inputs, err = newInputs(sim)
	return t, err
}

func (t *trail[S, I]) step() {
	t.log.Advance(&t.row)
	frame := t.start.Played(&t.row)
	t.inputs.decode(frame.Inputs)
	// The session's own Sim has taken this frame, so it is no error.
	_ = t.sim.StepFrame(lockstep.Frame[I]{Inputs: t.inputs.values, Joined: frame.Joined, Left: frame.Left, Missed: frame.Missed, Profiles: frame.Profiles})
}

// follow moves towards a tick. What a long Replay has left it behind by is made up one tick a frame.
func (t *trail[S, I]) follow(target int64) {
	most := int(target-t.target) + 1
	t.target = max(t.target, target)
	for steps := 0; t.lent == nil && t.row.Tick < target && steps < most; steps++ {
		t.step()
	}
}

func (s *Session[S, I]) ticksIn(d time.Duration) int64 {
	return int64(math.Ceil(d.Seconds() * float64(s.header.Setup.TickRate)))
}

// InstantReplay is a second view of a match's last seconds, with a Sim of its own. It moves only when it is told to, so a
// loop.Timestep can play it at any speed, and nothing done with it touches the match.
type InstantReplay[S, I any] struct {
	session *Session[S, I]
	trail   *trail[S, I]
	first   lockstep.Snapshot
	row     protocol.Row // of first
}

// InstantReplay opens a view that stands some time before the last confirmed tick, or as early as it can. It runs the ticks
// between there and [Config.InstantReplay] at once. There is one view at a time, so any other is closed.
// It works after the match has ended too.
func (s *Session[S, I]) InstantReplay(back time.Duration) (*InstantReplay[S, I], error) {
	switch {
	case back < 0 || back > s.config.InstantReplay || s.config.InstantReplay == 0:
		return nil, fmt.Errorf("netplay: a Replay cannot go back %v, since the Config's InstantReplay is %v; raise that", back, s.config.InstantReplay)
	case s.trail == nil:
		return nil, errors.New("netplay: there is nothing to replay yet; wait for the event Started")
	case s.trail.lent != nil:
		s.trail.lent.Close()
	}
	t := s.trail
	for t.row.Tick < t.target {
		t.step()
	}
	r := &InstantReplay[S, I]{session: s, trail: t, row: t.row.Clone()}
	t.sim.Save(&r.first)
	t.lent = r
	r.SeekTo(s.row.Tick - s.ticksIn(back))
	return r, nil
}

// Sim returns the view's own Sim, for its state, tick and effects. Leave stepping to the view.
// After Close it is the session's again.
func (r *InstantReplay[S, I]) Sim() *lockstep.Sim[S, I] { return r.trail.sim }

// Range returns the ticks that the view can show. The last is the match's last confirmed tick, so it grows.
func (r *InstantReplay[S, I]) Range() (first, last int64) {
	return r.row.Tick, max(r.row.Tick, r.session.row.Tick)
}

// Step runs the next tick. It reports false if the match has not confirmed that, or the view is closed.
func (r *InstantReplay[S, I]) Step() bool {
	t := r.trail
	if _, last := r.Range(); t.lent != r || t.row.Tick >= last {
		return false
	}
	t.step()
	return true
}

// SeekTo goes to the nearest tick in the Range. The effects of the ticks on the way are dropped.
func (r *InstantReplay[S, I]) SeekTo(tick int64) {
	t := r.trail
	if t.lent != r {
		return
	}
	if tick < t.row.Tick {
		t.sim.Restore(&r.first)
		t.row = r.row.Clone()
	}
	for t.row.Tick < tick {
		if !r.Step() {
			break
		}
	}
	t.sim.ForgetEffects()
}

// Close ends the view.
func (r *InstantReplay[S, I]) Close() {
	if t := r.trail; t.lent == r {
		if t.row.Tick > t.target {
			r.SeekTo(0)
		}
		t.lent, r.first = nil, lockstep.Snapshot{}
	}
}
