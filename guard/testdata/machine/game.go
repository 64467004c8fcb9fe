// Package machine has games that meet what is particular to Windows.
package machine

import (
	"os"
	"time"

	"github.com/lockstep/lockstep"
)

type world struct {
	sum  uint32
	took time.Duration
}

func newWorld(lockstep.Setup) (*world, error) { return &world{}, nil }

// work takes some microseconds, which is far less than a step of the clock.
func work(w *world, _ *lockstep.Tick[bool]) {
	for i := range uint32(2000) {
		w.sum = w.sum*31 + i
	}
}

// Timed keeps how long the last tick took.
var Timed = lockstep.Game[world, bool]{New: newWorld, Step: func(w *world, t *lockstep.Tick[bool]) {
	began := time.Now()
	work(w, t)
	w.took = time.Since(began)
}}

// Settled cannot start without the user's folders, and keeps nothing from them.
var Settled = lockstep.Game[world, bool]{Step: work, New: func(s lockstep.Setup) (*world, error) {
	for _, find := range []func() (string, error){os.UserHomeDir, os.UserConfigDir, os.UserCacheDir} {
		if _, err := find(); err != nil { //lockstep:allow environment it only decides whether the game starts
			panic(err)
		}
	}
	return newWorld(s)
}}

// Reading needs a file in the working directory.
var Reading = lockstep.Game[world, bool]{Step: work, New: func(lockstep.Setup) (*world, error) {
	level, err := os.ReadFile("level.txt")
	return &world{sum: uint32(len(level))}, err
}}
