package main

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/loop"
)

// A view draws a game's state. It is told of each tick, and draws between the last two.
type view[S any] interface {
	record(state *S)
	cut() // the last tick does not follow from the one before
	draw(c *canvas, state *S, fraction float64)
}

// An effectView is a view that shows the game's effects too.
type effectView interface{ show(lockstep.Effect) }

func showEffects(v any, effects []lockstep.Effect) {
	if v, ok := v.(effectView); ok {
		for _, e := range effects {
			v.show(e)
		}
	}
}

// clock is all the glue between Ebitengine's frames and a game's ticks.
type clock[S any] struct {
	*loop.Timestep
	view view[S]
}

// update is called from Update. step runs one tick, and returns the state after it.
func (k clock[S]) update(step func() *S) {
	for range k.Advance(time.Now()).Ticks {
		k.view.record(step())
	}
}

// draw is called from Draw.
func (k clock[S]) draw(c *canvas, state *S) {
	k.view.draw(c, state, k.Fraction(time.Now()))
}

func newClock[S any](rate int, v view[S], state *S) (clock[S], error) {
	timestep, err := loop.New(loop.Config{Rate: rate})
	v.record(state)
	v.cut()
	return clock[S]{timestep, v}, err
}
