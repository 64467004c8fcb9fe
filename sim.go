package lockstep

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"sync"

	"github.com/lockstep/lockstep/internal/floatmode"
	"github.com/lockstep/lockstep/internal/input"
	"github.com/lockstep/lockstep/internal/seal"
	"github.com/lockstep/lockstep/internal/seats"
	"github.com/lockstep/lockstep/probe"
	"github.com/lockstep/lockstep/state"
)

// Limits on a match.
const (
	MaxTickRate = 10_000
)

// Sim runs one match of a [Game]. It is not safe for concurrent use, but different Sims are independent.
type Sim[S, I any] struct {
	game    Game[S, I]
	setup   Setup
	schema  *state.Schema[S]
	inputs  *input.Codec[I]
	globals sync.Locker
	match   *seal.Match // nil unless the build is sealed

	state *S
	position
	tick    Tick[I]
	joiners joiners `lockstep:"-"`
	copies  slab[I]
	emit    func(any)
	effects effectLog
	probes  *probe.Sink
	twice   *state.Snapshot // not nil while every tick is run twice
}

// position is what a Sim adds to the game's state.
type position struct {
	number  int64
	present Slots
}

// NewSim checks the game and the setup, and makes the state at tick 0.
// It refuses to run where C code has told the CPU to flush very small floats to zero.
func NewSim[S, I any](game Game[S, I], setup Setup) (*Sim[S, I], error) {
	s := &Sim[S, I]{game: game}
	if err := s.prepare(setup); err != nil {
		return nil, fmt.Errorf("lockstep: game %q: %w", game.Name, err)
	}
	if err := s.Reset(); err != nil {
		return nil, err
	}
	// After New, which may be what fills the shared tables.
	var err error
	if s.inputs, err = input.NewCodec[I](s.schema); err != nil {
		return nil, fmt.Errorf("lockstep: game %q: %w", game.Name, err)
	}
	return s, nil
}

func (s *Sim[S, I]) prepare(setup Setup) (err error) {
	switch {
	case s.game.New == nil:
		return errors.New("its New is nil; set it to a function that makes the state at tick 0")
	case s.game.Step == nil:
		return errors.New("its Step is nil; set it to a function that advances the state by one tick")
	case s.game.TickRate < 0 || s.game.TickRate > MaxTickRate:
		return fmt.Errorf("its TickRate is %d; it must be from 1 to %d, or 0 for %d", s.game.TickRate, MaxTickRate, seats.DefaultTickRate)
	}
	if _, listed := s.game.OldInputs[s.game.Version]; listed {
		return fmt.Errorf("its OldInputs lists its own Version, %q; a change to the input type needs a new Version", s.game.Version)
	}
	if err := floatmode.CheckAtStart(); err != nil {
		return err
	}
	if s.setup, err = s.complete(setup); err != nil {
		return err
	}
	rules, err := s.prepareSealing()
	if err != nil {
		return err
	}
	if s.schema, err = state.NewSchema[S](rules...); err != nil {
		return err
	}
	s.emit = s.effects.emit
	s.effects.schema, err = state.NewSchemaLike[any](s.schema)
	return err
}

func (s *Sim[S, I]) complete(setup Setup) (Setup, error) {
	if setup.Players < 0 || setup.Players > MaxPlayers {
		return setup, fmt.Errorf("the setup has %d players; a match has 1 to %d", setup.Players, MaxPlayers)
	}
	setup.Players, setup.TickRate = max(1, setup.Players), s.game.TickRate
	if setup.TickRate == 0 {
		setup.TickRate = seats.DefaultTickRate
	}
	if setup.Vacant&^firstSlots(setup.Players) != 0 {
		return setup, fmt.Errorf("the setup lists a vacant slot beyond its %d players", setup.Players)
	}
	if err := seats.CheckProfiles(setup.Players, ^setup.Vacant, setup.Profiles); err != nil {
		return setup, fmt.Errorf("in the setup, %w", err)
	}
	return setup.clone(), nil
}

// Reset starts the match again from a new state, made by the game's New. If that fails, nothing changes.
func (s *Sim[S, I]) Reset() error {
	globals := s.schema.OwnGlobals()
	globals.Lock()
	defer globals.Unlock()
	fresh, err := s.callNew()
	if err == nil && fresh == nil {
		err = errors.New("it returned no state and no error")
	}
	if err != nil {
		return fmt.Errorf("lockstep: game %q: New: %w", s.game.Name, err)
	}
	s.globals, s.state, s.position = globals, fresh, position{0, firstSlots(s.setup.Players) &^ s.setup.Vacant}
	s.effects.reset()
	return nil
}

// Game returns the game that the Sim runs.
func (s *Sim[S, I]) Game() Game[S, I] { return s.game }

// State returns the game's state, for the presentation to read. It stays at this address until [Sim.Reset].
func (s *Sim[S, I]) State() *S { return s.state }

// Setup returns the match's setup, with its defaults filled in.
func (s *Sim[S, I]) Setup() Setup { return s.setup.clone() }

// Tick returns the number of the last tick that was run.
func (s *Sim[S, I]) Tick() int64 { return s.number }

// Present returns who sits in the match.
func (s *Sim[S, I]) Present() Slots { return s.present }

// Schema returns the schema of the state. Where the game has [state.Global] rules, use it inside [Sim.With].
func (s *Sim[S, I]) Schema() *state.Schema[S] { return s.schema }

// With calls f with this Sim's copy of the declared package variables in place. f must not call the Sim.
func (s *Sim[S, I]) With(f func(*S)) {
	s.globals.Lock()
	defer s.globals.Unlock()
	f(s.state)
}

// Checksum returns the checksum of the state.
func (s *Sim[S, I]) Checksum() (sum uint64) {
	s.With(func(v *S) { sum = s.schema.Checksum(v) })
	return sum
}

// Capture returns a copy of the state that can be dumped, or compared with another.
func (s *Sim[S, I]) Capture() (c *state.Capture) {
	s.With(func(v *S) { c = s.schema.Capture(v) })
	return c
}

// Draw returns the game's picture of the state, or nil if it has no Draw.
func (s *Sim[S, I]) Draw() (picture image.Image) {
	if s.game.Draw != nil {
		s.With(func(v *S) { picture = s.game.Draw(v) })
	}
	return picture
}

// Outcome returns what the game's Outcome says. A game without one is never over.
func (s *Sim[S, I]) Outcome() (result string, over bool) {
	if s.game.Outcome != nil {
		s.With(func(v *S) { result, over = s.game.Outcome(v) })
	}
	return result, over
}

// Bot returns an input for a player from the game's Bot, or a random one if it has none.
func (s *Sim[S, I]) Bot(player int, r *rand.Rand) (in I) {
	if s.game.Bot == nil {
		return input.Random[I](r)
	}
	s.With(func(v *S) { in = s.game.Bot(v, player, r) })
	return in
}
