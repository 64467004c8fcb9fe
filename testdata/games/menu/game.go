// Package menu never leaves its menu on random inputs.
package menu

import (
	"image"

	"github.com/lockstep/lockstep"
)

type world struct {
	playing bool
	score   int
}

var Game = lockstep.Game[world, string]{
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: step,
	Draw: draw,
}

func step(w *world, t *lockstep.Tick[string]) {
	if t.Inputs[0] == "start" {
		w.playing = true
	}
	if w.playing {
		play(w)
	}
}

func play(w *world) {
	w.score++
	w.score *= 2
}

func draw(w *world) image.Image {
	if w.playing {
		return image.Black
	}
	return image.White
}
