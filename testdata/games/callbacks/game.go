// Package callbacks keeps a callback of every shape in its state.
package callbacks

import "github.com/lockstep/lockstep"

type world struct {
	sources []source
	due     map[int64][]func()
	Results []int64
}

var Game = lockstep.Game[world, bool]{Name: "callbacks", New: newWorld, Step: step}

func newWorld(lockstep.Setup) (*world, error) {
	return &world{sources: forms(), due: map[int64][]func(){}}, nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	w.Results = w.Results[:0]
	for _, next := range w.sources {
		w.Results = append(w.Results, next())
	}
	if t.Inputs[0] {
		bounces := int64(0)
		var bounce func()
		bounce = func() {
			if bounces++; bounces < 3 {
				w.due[t.Number+2] = append(w.due[t.Number+2], bounce)
			}
			w.Results = append(w.Results, t.Number, bounces)
			t.Emit(bounces)
		}
		w.due[t.Number+2] = append(w.due[t.Number+2], bounce)
	}
	for _, f := range w.due[t.Number] {
		f()
	}
	delete(w.due, t.Number)
}
