// Package environment has games that agree with themselves in one process, and not in the next.
package environment

import (
	"hash/maphash"
	"os"
	"runtime"
	"time"

	"github.com/lockstep/lockstep"
)

type world struct{ luck int64 }

func reading(outside func() int64) lockstep.Game[world, bool] {
	return lockstep.Game[world, bool]{
		New: func(lockstep.Setup) (*world, error) { return &world{}, nil },
		Step: func(w *world, t *lockstep.Tick[bool]) {
			if t.Number == 7 {
				w.luck = outside()
			}
		},
	}
}

var (
	started = time.Now()
	seed    = maphash.MakeSeed()
)

var (
	zone    = reading(func() int64 { return int64(time.Unix(0, 0).Hour()) })
	workers = reading(func() int64 { return int64(runtime.GOMAXPROCS(0)) })
	cheat   = reading(func() int64 { return int64(len(os.Getenv("GAME_CHEATS"))) })
	second  = reading(func() int64 { return started.Unix() })
	hashed  = reading(func() int64 { return int64(maphash.String(seed, "x")) })
)
