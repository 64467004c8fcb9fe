// Package reflectalloc turns an address straight back into a pointer, which is no hazard and must not be pinned.
package reflectalloc

import (
	"math/rand"
	"reflect"
	"unsafe"

	"github.com/lockstep/lockstep"
)

type world struct {
	loot    *int
	presses int
}

func allocate() *int {
	v := reflect.New(reflect.TypeFor[int]()).Elem()
	return (*int)(unsafe.Pointer(v.UnsafeAddr()))
}

var Game = lockstep.Game[world, bool]{
	Name: "reflectalloc",
	New:  func(lockstep.Setup) (*world, error) { return &world{loot: allocate()}, nil },
	Step: func(w *world, t *lockstep.Tick[bool]) {
		if t.Inputs[0] {
			w.presses++
		}
		if rand.Intn(10) < 2 { // want global-rand
			*w.loot++
		}
	},
}
