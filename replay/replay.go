// Package replay records a match as its setup and inputs, and plays, seeks in and verifies the file.
//
// A game steps through a [Recorder]. [Open] reads the file, a [Player] shows it, and [Verify] re-runs it and
// says where it differs. [Writer] and [File] know nothing of the game's types, and treat inputs as bytes.
package replay

import (
	"errors"

	"github.com/lockstep/lockstep/replay/internal/chunk"
	"github.com/lockstep/lockstep/replay/internal/ticklog"
)

// Limits on a replay. Writers and readers both refuse what is past them, with [ErrLimit].
const (
	MaxTicks     = 100_000_000 // 19 days at 60 ticks a second
	MaxInputSize = ticklog.MaxInput
	MaxLevelSize = 16 << 20
	MaxStateSize = chunk.MaxBlock // a larger state gets no keyframes

	maxTextSize = 8 << 10 // of a name, an outcome or a panic's message
	// A writer ends a chunk of ticks or probes once it has fullLogSize bytes. One more tick cannot reach maxLogSize.
	fullLogSize = 1 << 20
	maxLogSize  = 8 << 20
)

// An error that is the fault of a file or a pasted text wraps one of these.
var (
	ErrEmpty        = chunk.ErrEmpty
	ErrNotReplay    = chunk.ErrNotReplay
	ErrNewerFormat  = chunk.ErrNewer
	ErrDamaged      = chunk.ErrDamaged
	ErrIncomplete   = chunk.ErrCut // only if it ends before play begins; see [File.Complete]
	ErrLimit        = chunk.ErrLimit
	ErrOtherGame    = errors.New("the replay is of another game")
	ErrOtherSealing = errors.New("the replay is of a build that is sealed otherwise")
)

// The kinds of chunk. A reader passes over kinds in lower case that it does not know.
const (
	headerChunk   chunk.Kind = 'H'
	keyframeChunk chunk.Kind = 'K'
	ticksChunk    chunk.Kind = 'T'
	joinChunk     chunk.Kind = 'J'
	probesChunk   chunk.Kind = 'P'
	panicChunk    chunk.Kind = 'X'
	endChunk      chunk.Kind = 'E'
	sideChunk     chunk.Kind = 'd'
	networkChunk  chunk.Kind = 'n'
)
