// Package latefma has a product that may be fused, in code that the handshake's self-test ends before.
package latefma

import "github.com/lockstep/lockstep"

type world struct {
	presses     int32
	x, vx, step float32
}

var Game = lockstep.Game[world, bool]{Name: "latefma", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{x: 0.00668302644, vx: 2.32162547, step: 0.033}, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	for _, pressed := range t.Inputs {
		if pressed {
			w.presses++
		}
	}
	if t.Number >= 150 {
		w.x += w.vx * w.step // want fma
	}
}
