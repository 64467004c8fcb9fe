package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// tickRate is a match's ticks per second.
type tickRate int

func (r tickRate) ticksIn(d time.Duration) float64 { return d.Seconds() * float64(r) }

func (r tickRate) period() time.Duration { return time.Second / time.Duration(r) }

// maxUnverified is how many confirmed ticks a player may run past the last verified one.
func (r tickRate) maxUnverified() int64 { return protocol.Unverified(int(r)) }
