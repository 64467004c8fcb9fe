// Package wrap tells package spy which of a game's hooks is running, and on which state.
package wrap

import (
	"image"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
)

type run struct {
	number int
	tick   int64
}

// Game returns the game with its hooks wrapped.
func Game[S, I any](game lockstep.Game[S, I]) lockstep.Game[S, I] {
	if game.New == nil || game.Step == nil {
		return game
	}
	wrapped, made, runs := game, 0, map[uintptr]*run{}
	begin := func(hook spy.Hook, s *S) func() {
		r := runs[address(s)]
		return spy.Begin(hook, r.number, r.tick, s)
	}
	spy.NoteRules(game.Rules)
	wrapped.Rules = slices.Concat(game.Rules, spy.Rules())
	wrapped.New = func(setup lockstep.Setup) (*S, error) {
		made++
		defer spy.Begin(spy.New, made, 0, nil)()
		s, err := game.New(setup)
		runs[address(s)] = &run{number: made}
		return s, err
	}
	wrapped.Step = func(s *S, t *lockstep.Tick[I]) {
		runs[address(s)].tick = t.Number
		defer begin(spy.Step, s)()
		game.Step(s, t)
	}
	if game.Loaded != nil {
		wrapped.Loaded = func(s *S, setup lockstep.Setup) error {
			defer begin(spy.Loaded, s)()
			return game.Loaded(s, setup)
		}
	}
	if game.Draw != nil {
		wrapped.Draw = func(s *S) image.Image {
			defer begin(spy.Draw, s)()
			return game.Draw(s)
		}
	}
	if game.Outcome != nil {
		wrapped.Outcome = func(s *S) (string, bool) {
			defer begin(spy.Outcome, s)()
			return game.Outcome(s)
		}
	}
	if game.Bot != nil {
		wrapped.Bot = func(s *S, player int, r *rand.Rand) I {
			defer begin(spy.Bot, s)()
			return game.Bot(s, player, r)
		}
	}
	return wrapped
}

// address identifies a state without keeping it alive. A later state at the same address replaces the entry.
func address[S any](s *S) uintptr { return reflect.ValueOf(s).Pointer() }
