package lockstep

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/state"
)

// Frame is all that reaches the simulation from outside on one tick.
type Frame[I any] struct {
	Inputs []I // one a slot; missing ones at the end read as zero
	Joined Slots
	Left   Slots
	Missed Slots

	// Profiles has the profiles of those in Joined, by slot. It may be nil or short. It is not saved as part of a state.
	Profiles [][]byte `lockstep:"-"`
}

// Step runs the next tick with one input a slot, and nobody joining or leaving.
func (s *Sim[S, I]) Step(inputs ...I) error { return s.StepFrame(Frame[I]{Inputs: inputs}) }

// StepFrame runs the next tick. A frame that makes no sense is refused, and nothing changes.
// A panic in the game's Step passes through, and leaves a state that only Restore or Reset can mend.
func (s *Sim[S, I]) StepFrame(frame Frame[I]) error {
	s.globals.Lock()
	defer s.globals.Unlock()
	if err := s.fillTick(frame); err != nil {
		return fmt.Errorf("lockstep: tick %d: %w", s.number+1, err)
	}
	// Keeping any part of the frame itself would move every caller's inputs to the heap.
	s.joiners = joiners{s.tick.Number, seats.CopyProfiles(s.setup.Players, frame.Profiles)}
	defer func() { s.joiners = joiners{} }()
	if s.twice != nil {
		return s.runTwice(frame)
	}
	s.run()
	return nil
}

func (s *Sim[S, I]) fillTick(frame Frame[I]) error {
	if len(frame.Inputs) > s.setup.Players {
		return fmt.Errorf("there are %d inputs for %d players; give one a slot", len(frame.Inputs), s.setup.Players)
	}
	if err := seats.Check(s.setup.Players, s.present, frame.Joined, frame.Left, frame.Missed); err != nil {
		return err
	}
	if err := seats.CheckProfiles(s.setup.Players, frame.Joined, frame.Profiles); err != nil {
		return err
	}
	present := seats.After(s.present, frame.Joined, frame.Left)
	// A state that kept Inputs from the last tick must not see them change.
	inputs := s.copies.take(s.setup.Players)
	for slot, in := range frame.Inputs {
		if (present &^ frame.Missed).Has(slot) {
			var err error
			if inputs[slot], err = s.inputs.Clone(in); err != nil {
				return fmt.Errorf("the input of slot %d: %w", slot, err)
			}
		}
	}
	s.tick = Tick[I]{
		Number: s.number + 1, Rate: s.setup.TickRate, Inputs: inputs,
		Present: present, Joined: frame.Joined, Left: frame.Left, Missed: frame.Missed, Probes: s.probes, emit: s.emit, joiners: &s.joiners,
	}
	return nil
}

func (s *Sim[S, I]) run() {
	next := position{s.tick.Number, s.tick.Present}
	s.effects.begin()
	s.callStep()
	s.position = next
	s.effects.commit(next.number)
}

// slab hands out slices that are never used twice, at a small fraction of an allocation each.
type slab[T any] struct{ free []T }

func (s *slab[T]) take(n int) []T {
	if len(s.free) < n {
		s.free = make([]T, n*max(1, slabBytes/(n*max(1, int(reflect.TypeFor[T]().Size())))))
	}
	taken := slices.Clip(s.free[:n])
	s.free = s.free[n:]
	return taken
}

const slabBytes = 4 << 10

// SetProbes hands every probe that Step passes to listen, or to nobody if it is nil. Package replay calls it.
func (s *Sim[S, I]) SetProbes(listen func(*probe.Hit)) {
	s.probes = nil
	if listen != nil {
		s.probes = probe.NewSink(s.effects.schema, listen)
	}
}

// SetRunTwice turns a debugging aid on or off. While it is on, every tick is run, undone and run again, and
// Step returns a [*Divergence] if the two runs differ. That shows most faults during ordinary play.
func (s *Sim[S, I]) SetRunTwice(on bool) {
	s.twice = nil
	if on {
		s.twice = new(state.Snapshot)
	}
}

// Divergence is the error from a tick that gave two results. The second is kept, so play can go on.
type Divergence struct {
	Tick int64
	Diff state.Diff
}

func (d *Divergence) Error() string {
	return fmt.Sprintf("lockstep: tick %d gave two different results from the same state and inputs:\n%s", d.Tick, d.Diff)
}

const shownDifferences = 10

func (s *Sim[S, I]) runTwice(frame Frame[I]) error {
	s.schema.Save(s.state, s.twice)
	s.effects.begin()
	s.tick.Probes = nil // only the run that is kept is heard
	s.callStep()
	first := s.schema.Capture(s.state)
	s.restore(s.state, s.twice)
	if err := s.fillTick(frame); err != nil {
		return err
	}
	s.run()
	second := s.schema.Capture(s.state)
	if bytes.Equal(first.Bytes(), second.Bytes()) {
		return nil
	}
	return &Divergence{s.number, first.Diff(second, shownDifferences)}
}
