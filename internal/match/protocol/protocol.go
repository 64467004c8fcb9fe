// Package protocol is the bytes that a player and a host exchange. docs/protocol.md specifies them.
// It has no sockets, goroutines or clocks, and trusts nothing that it reads.
package protocol

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/replay"
)

// Version changes whenever a build of one version could misread another.
const Version = 1

// Revision counts the additions to a Version. The two ends of a connection use the lower of theirs.
const Revision = 1

// Limits that both ends keep.
const (
	MaxInputSize = 4 << 10
	// MaxInputRate is how many bytes of changed inputs a slot may average in a second of play.
	MaxInputRate = 32 << 10
	MaxRollback  = 120
	MaxDelay     = 120
	// Horizon is how far past the last confirmed tick an input may be.
	Horizon = 256
	// MaxLogSize bounds the memory of a match's frames and checksums.
	MaxLogSize = 256 << 20
	// MaxStateSize bounds one snapshot or capture.
	MaxStateSize = replay.MaxStateSize / 2
	// Backlog is how many reliable bytes may be queued before a transfer pauses, at revision 0.
	Backlog           = 32 << 10
	MaxSendEvery      = 4
	MaxSpectatorDelay = 10 * time.Minute
	MaxReconnect      = 24 * time.Hour

	maxName = 1 << 10
	maxText = 8 << 10
)

// MaxStep is the most that the time between two updates counts towards a time-out.
// A longer gap means that this end was paused, and says nothing of the other.
const MaxStep = 250 * time.Millisecond

// ErrMalformed is in every error for bytes that break the protocol.
var ErrMalformed = errors.New("the protocol was broken")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// Unverified returns how many confirmed ticks a player may run past the last verified one, keeping the state of each.
func Unverified(tickRate int) int64 { return int64(min(max(3*tickRate, 128), 1024)) }
