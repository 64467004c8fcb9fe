// Package wrap tells package spy which of a game's hooks is running.
package wrap

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/inject/spy"
)

// Game returns the game with its hooks wrapped.
func Game[S, I any](game lockstep.Game[S, I]) lockstep.Game[S, I] {
	wrapped := game
	if game.New != nil {
		wrapped.New = func(setup lockstep.Setup) (*S, error) {
			defer spy.Simulate()()
			return game.New(setup)
		}
	}
	if game.Step != nil {
		wrapped.Step = func(s *S, t *lockstep.Tick[I]) {
			defer spy.Simulate()()
			game.Step(s, t)
		}
	}
	if game.Loaded != nil {
		wrapped.Loaded = func(s *S, setup lockstep.Setup) error {
			defer spy.Simulate()()
			return game.Loaded(s, setup)
		}
	}
	return wrapped
}
