// Package profiles reads profiles in each way that is sound, beside one skipped field of its own.
package profiles

import "github.com/lockstep/lockstep"

type World struct {
	setup lockstep.Setup
	tick  *lockstep.Tick[bool]
	last  lockstep.Tick[bool]
	names [4]string
	teams [][]byte
	n     int

	Mine int `lockstep:"-"`
}

var Game = lockstep.Game[World, bool]{
	New: func(s lockstep.Setup) (*World, error) {
		w := &World{setup: s, teams: s.Profiles}
		for slot := range w.names {
			w.names[slot] = string(s.Profile(slot)) + string(w.setup.Profile(slot))
		}
		w.n = len(w.setup.Profiles)
		return w, nil
	},
	Step: func(w *World, t *lockstep.Tick[bool]) {
		w.tick, w.last = t, *t
		for slot := range t.Joined.All() {
			w.names[slot] = string(t.Profile(slot))
			w.teams = append(w.teams, w.tick.Profile(slot), w.last.Profile(slot))
		}
		w.n += len(w.setup.Profiles)
		w.n += w.Mine // want local-data
	},
}
