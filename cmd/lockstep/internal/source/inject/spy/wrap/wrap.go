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
	// astray is the first tick at which the run was given something else than the reference was.
	astray int64
}

const never = 1 << 62

// Game returns the game with its hooks wrapped.
func Game[S, I any](game lockstep.Game[S, I]) lockstep.Game[S, I] {
	if game.New == nil || game.Step == nil {
		return game
	}
	wrapped, made, runs := game, 0, map[uintptr]*run{}
	during := func(hook spy.Hook, s *S, asInReference bool, work func()) {
		r, returned := runs[address(s)], false
		end := spy.Begin(hook, r.number, r.tick, s, asInReference)
		defer func() { end(s, returned) }()
		work()
		returned = true
	}
	spy.NoteRules(game.Rules)
	wrapped.Rules = slices.Concat(game.Rules, spy.Rules())
	wrapped.New = func(setup lockstep.Setup) (s *S, err error) {
		made++
		r, returned := &run{number: made}, false
		if spy.AsInReference(0, setup.Seed) {
			r.astray = never
		}
		end := spy.Begin(spy.New, made, 0, nil, r.astray == never)
		defer func() { end(s, returned) }()
		s, err = game.New(setup)
		runs[address(s)], returned = r, true
		return s, err
	}
	wrapped.Step = func(s *S, t *lockstep.Tick[I]) {
		r := runs[address(s)]
		if r.tick = t.Number; r.tick <= r.astray { // which, if it had gone astray, it has been restored from
			if r.astray = r.tick; spy.AsInReference(r.tick, t.Inputs) && spy.AsInReference(-r.tick, [...]lockstep.Slots{t.Joined, t.Left, t.Missed}) {
				r.astray = never
			}
		}
		during(spy.Step, s, r.astray == never, func() { game.Step(s, t) })
	}
	if game.Loaded != nil {
		wrapped.Loaded = func(s *S, setup lockstep.Setup) (err error) {
			during(spy.Loaded, s, false, func() { err = game.Loaded(s, setup) })
			return err
		}
	}
	if game.Draw != nil {
		wrapped.Draw = func(s *S) (picture image.Image) {
			during(spy.Draw, s, false, func() { picture = game.Draw(s) })
			return picture
		}
	}
	if game.Outcome != nil {
		wrapped.Outcome = func(s *S) (text string, over bool) {
			during(spy.Outcome, s, false, func() { text, over = game.Outcome(s) })
			return text, over
		}
	}
	if game.Bot != nil {
		wrapped.Bot = func(s *S, player int, r *rand.Rand) (input I) {
			during(spy.Bot, s, false, func() { input = game.Bot(s, player, r) })
			return input
		}
	}
	return wrapped
}

// address identifies a state without keeping it alive. A later state at the same address replaces the entry.
func address[S any](s *S) uintptr { return reflect.ValueOf(s).Pointer() }
