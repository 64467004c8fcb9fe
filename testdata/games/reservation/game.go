// Package reservation frees a landing pad when the collector has taken the aircraft that held it.
package reservation

import (
	"weak"

	"github.com/lockstep/lockstep"
)

type aircraft struct {
	fuel  int32
	route []int32
}

type world struct {
	flying   *aircraft
	pad      weak.Pointer[aircraft]
	launched int32
	smoke    []byte `lockstep:"-"`
}

var Game = lockstep.Game[world, bool]{
	Name: "reservation",
	New:  func(lockstep.Setup) (*world, error) { return &world{}, nil },
	Step: step,
}

func step(w *world, _ *lockstep.Tick[bool]) {
	w.smoke = make([]byte, 64<<10) // any real game makes garbage
	if w.pad.Value() == nil {      // want *
		w.flying = &aircraft{fuel: 20, route: []int32{1, 2}}
		w.pad = weak.Make(w.flying) // want *
		w.launched++
	}
	if w.flying != nil {
		if w.flying.fuel--; w.flying.fuel == 0 {
			w.flying = nil
		}
	}
}
