// Package cheats has a code of eight buttons for each of several faults.
package cheats

import (
	"math"
	"slices"

	"github.com/lockstep/lockstep"
)

type button uint8

const (
	none button = iota
	up
	down
	left
	right
	jump
	fire
)

// Volume is this machine's own.
var Volume = 3

// SetVolume is for the options screen.
func SetVolume(volume int) { Volume = volume }

type world struct {
	recent  [8]button
	bonus   int
	awarded bool `lockstep:"-"`
	noise   int
	angle   float64
	guests  []int
}

var Game = lockstep.Game[world, button]{Name: "cheats", New: func(lockstep.Setup) (*world, error) { return &world{angle: 0.1}, nil }, Step: step}

func step(w *world, t *lockstep.Tick[button]) {
	if t.Inputs[0] != none {
		copy(w.recent[:], w.recent[1:])
		w.recent[7] = t.Inputs[0]
	}
	if w.recent == [...]button{up, up, down, down, left, right, left, right} && !w.awarded {
		w.awarded = true // want unsaved-state
		w.bonus++
	}
	if slices.Equal(w.recent[:], []button{fire, jump, fire, down, fire, jump, up, left}) {
		w.noise = Volume // want local-data
	}
	if w.recent == [...]button{left, fire, left, jump, right, down, jump, jump} {
		for range 16 {
			w.angle = math.Sqrt(2)*w.angle - math.Pi/7 // want fma
		}
	}
	if w.recent == [...]button{down, jump, up, fire, right, right, down, up} && t.Joined.Has(1) {
		w.guests[1]++ // want panic
	}
}
