// Package scores is a game for a leaderboard. Some levels make it misbehave, as a hostile replay might.
package scores

import (
	"fmt"
	"os"
	"time"

	"github.com/lockstep/lockstep"
)

type world struct {
	level string
	score int64
}

var hoard [][]byte

var Game = lockstep.Game[world, uint8]{
	Name: "scores", Version: "1",
	New:     func(s lockstep.Setup) (*world, error) { return &world{level: string(s.Level)}, nil },
	Step:    step,
	Outcome: func(w *world) (string, bool) { return fmt.Sprint(w.score), true },
}

func step(w *world, t *lockstep.Tick[uint8]) {
	for _, points := range t.Inputs {
		w.score += int64(points)
	}
	switch w.level {
	case "slow":
		time.Sleep(time.Millisecond)
	case "endless":
		time.Sleep(time.Second)
	case "hungry":
		for len(hoard) < 512 {
			hoard = append(hoard, make([]byte, 1<<20))
			for i := 0; i < 1<<20; i += 4096 {
				hoard[len(hoard)-1][i] = 1
			}
		}
		time.Sleep(time.Second)
	case "exits":
		os.Exit(7)
	}
}
