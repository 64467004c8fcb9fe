package lockstep

import (
	"errors"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/seal"
	_ "github.com/lockstep/lockstep/sealed" // so that go mod vendor copies what a sealed build imports
	"github.com/lockstep/lockstep/state"
)

// prepareSealing returns the game's rules, with one for what a sealed build adds to the state.
func (s *Sim[S, I]) prepareSealing() ([]state.Rule, error) {
	switch {
	case !seal.On() && s.game.Sealed:
		return nil, errors.New("it must be sealed, and this build is not; use lockstep build, lockstep run or lockstep test in place of the go command, or give the other commands --sealed")
	case !seal.On():
		return s.game.Rules, nil
	case dmath.Fuses():
		return nil, errors.New("this build is sealed, but its compiler fuses products into sums all the same; update Lockstep")
	}
	s.match = new(seal.Match)
	return append(slices.Clip(s.game.Rules), state.Global(seal.MatchName, s.match)), nil
}

// callNew starts the sealed part of the state afresh too, unless New fails.
func (s *Sim[S, I]) callNew() (fresh *S, err error) {
	if s.match != nil {
		before := *s.match
		defer func() {
			if fresh == nil || err != nil {
				*s.match = before
			}
		}()
		*s.match = seal.Match{}
		s.match.Seed(s.setup.Seed)
		defer s.match.Enter(s.setup.Seed, 0, s.setup.TickRate, nil).Leave()
		for _, initializer := range seal.Initializers(reflect.TypeFor[S]()) {
			initializer.Set()
		}
	}
	fresh, err = s.game.New(s.Setup())
	if err == nil && fresh != nil {
		err = s.refuseKeptProfiles(fresh)
	}
	return fresh, err
}

func (s *Sim[S, I]) callStep() {
	defer s.match.Enter(s.setup.Seed, s.tick.Number, s.setup.TickRate, &s.tick).Leave()
	s.game.Step(s.state, &s.tick)
}

// aside runs a hook that only some machines run. What it draws leaves the match's random stream where it was.
func (s *Sim[S, I]) aside(setup Setup, tick int64, hook func()) {
	if s.match != nil {
		stream := s.match.Random
		defer func() { s.match.Random = stream }()
		defer s.match.Enter(setup.Seed, tick, setup.TickRate, nil).Leave()
	}
	hook()
}
