package sealed

import (
	"time"

	"github.com/lockstep/lockstep/internal/seal"
)

// Now is [time.Now], but in a hook it is the time of the tick.
func Now() time.Time {
	if match, now := seal.Running(); match != nil {
		return now
	}
	return time.Now()
}

// Since is [time.Since] by that clock.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is [time.Until] by that clock.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }
