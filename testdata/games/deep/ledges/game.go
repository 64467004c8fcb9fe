// Package ledges has twenty gaps to jump, and a fall goes back to the start. The flag at the end has no picture.
package ledges

import "github.com/lockstep/lockstep"

type pad struct{ Left, Right, Jump bool }

type world struct {
	x, y, vy int32
	pictures []string
	showing  string
}

var Game = lockstep.Game[world, pad]{Name: "ledges", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) { return &world{pictures: []string{"hero"}}, nil }

func step(w *world, t *lockstep.Tick[pad]) {
	in := t.Inputs[0]
	if in.Right {
		w.x += 3
	}
	if in.Left {
		w.x = max(0, w.x-3)
	}
	if standing := w.y == 0 && w.x%200 < 150; !standing {
		w.vy--
	} else if w.vy = 0; in.Jump {
		w.vy = 10
	}
	if w.y += w.vy; w.y < -40 {
		w.x, w.y, w.vy = 0, 0, 0
	}
	if w.x >= 4000 {
		w.showing = w.pictures[1] // want panic
	}
}
