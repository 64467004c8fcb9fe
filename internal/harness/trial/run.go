package trial

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/floatmode"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

// stage is a game with somewhere to note which of its hooks is running.
type stage[S, I any] struct {
	game   lockstep.Game[S, I]
	marker *job.Marker

	save       []byte // the state that every run starts from, if that is not tick 0
	illustrate bool
	length     int64 // of the whole match, of which an experiment may play less
}

// run is one playing of a match, on behalf of one check.
type run[S, I any] struct {
	*lockstep.Sim[S, I]
	marker *job.Marker
	check  report.Check
	seed   uint64
	length int64
}

func (s stage[S, I]) start(check report.Check, setup lockstep.Setup) (*run[S, I], error) {
	s.marker.Enter(job.Position{Check: check, Seed: setup.Seed, Hook: report.New})
	sim, err := lockstep.NewSim(s.game, setup)
	if err == nil && s.save != nil {
		err = sim.Unmarshal(s.save)
	}
	s.marker.Leave()
	return &run[S, I]{sim, s.marker, check, setup.Seed, s.length}, err
}

// call notes the hook while f runs. A panic leaves the note in place.
func (r *run[S, I]) call(hook report.Hook, tick int64, f func()) {
	r.marker.Enter(job.Position{Check: r.check, Seed: r.seed, Tick: tick, Hook: hook})
	f()
	r.marker.Leave()
}

func (r *run[S, I]) step(frame lockstep.Frame[I]) (err error) {
	r.call(report.Step, r.Tick()+1, func() { err = r.StepFrame(frame) })
	if problem := floatmode.CheckThread(); problem != nil {
		return fmt.Errorf("after tick %d, %w", r.Tick(), problem)
	}
	return err
}

func (r *run[S, I]) botInputs(dice *rand.Rand) []I {
	inputs := make([]I, r.Setup().Players)
	r.call(report.Bot, r.Tick(), func() {
		for player := range r.Present().All() {
			inputs[player] = r.Bot(player, dice)
		}
	})
	return inputs
}

func (r *run[S, I]) outcome() (text string) {
	r.call(report.Outcome, r.Tick(), func() {
		result, over := r.Outcome()
		if text = strconv.Quote(result); !over {
			text += " (not over)"
		}
	})
	return text
}

// script is a match's inputs, and the checksums that they gave from tick 0 on.
type script[I any] struct {
	setup     lockstep.Setup
	frames    []lockstep.Frame[I] // frames[n] leads from tick n to the next
	checksums []uint64
}

// A divergence is the first tick at which a run is not as the script says.
type divergence struct {
	tick    int64
	capture *state.Capture
	after   *job.Aftermath
	culprit report.Hook
}

// startAt makes room for the ticks before a saved state, so that a tick's number is still its index.
func (s *script[I]) startAt(tick int64) {
	s.frames, s.checksums = slices.Insert(s.frames, 0, make([]lockstep.Frame[I], tick)...), slices.Insert(s.checksums, 0, make([]uint64, tick)...)
}

// diverged compares the run with the script at its present tick.
func (r *run[S, I]) diverged(s *script[I]) *divergence {
	if r.Checksum() == s.checksums[r.Tick()] {
		return nil
	}
	return &divergence{tick: r.Tick(), capture: r.Capture()}
}

// follow plays the script up to a tick, or to the first divergence. between, if set, runs before each step.
func (r *run[S, I]) follow(s *script[I], until int64, between func() (*divergence, error)) (*divergence, error) {
	for {
		if d := r.diverged(s); d != nil {
			return d, nil
		}
		if between != nil {
			if d, err := between(); d != nil || err != nil {
				return d, err
			}
		}
		if r.Tick() == until {
			return nil, nil
		}
		if err := r.step(s.frames[r.Tick()]); err != nil {
			return nil, err
		}
	}
}

// finish plays the rest of the script without comparing, and returns the outcome.
func (r *run[S, I]) finish(s *script[I]) (outcome string) {
	crash := Catch(r.marker, func() {
		for _, frame := range s.frames[r.Tick():] {
			if r.step(frame) != nil {
				break
			}
		}
		outcome = r.outcome()
	})
	if crash != nil {
		return "(" + crash.Error() + ")"
	}
	return outcome
}
