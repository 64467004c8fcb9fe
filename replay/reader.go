package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay/internal/chunk"
	"github.com/lockstep/lockstep/replay/internal/ticklog"
)

// reader goes through the keyframes and ticks of a file, from any keyframe on.
type reader struct {
	file    *File
	cursor  *chunk.Cursor
	started bool

	ticks   ticklog.Decoder
	body    []byte
	checks  checks
	taken   int   // of the chunk's ticks
	chunkAt int64 // its offset

	profiles [][]byte // of those who join on the next tick
}

func (f *File) readFrom(offset int64) *reader { return &reader{file: f, cursor: f.start.At(offset)} }

func (r *reader) peek() (chunk.Kind, error) {
	return peekFor(r.cursor, keyframeChunk, ticksChunk, joinChunk, panicChunk)
}

// nextKeyframe returns the keyframe that comes before the next tick, or nil. It is valid until the next read.
func (r *reader) nextKeyframe() (*keyframe, error) {
	if r.taken < r.checks.count {
		return nil, nil
	}
	if kind, err := r.peek(); errors.Is(err, io.EOF) || err == nil && kind != keyframeChunk {
		return nil, nil
	}
	k, _, err := findKeyframe(r.cursor)
	if err != nil {
		return nil, err
	}
	r.cursor.Trim()
	if r.started && k.present != r.ticks.Present {
		return nil, fmt.Errorf("%w: the keyframe of tick %d seats other players than its ticks do", ErrDamaged, k.tick)
	}
	r.started = true
	r.ticks.Reset(r.file.Setup.Players, k.present)
	return &k, nil
}

// nextFrame returns the frame of the next tick, or io.EOF.
func (r *reader) nextFrame() (frame lockstep.Frame[[]byte], err error) {
	for r.taken == r.checks.count {
		k, err := r.nextKeyframe()
		if k == nil && err == nil {
			err = r.nextChunk()
		}
		if err != nil {
			return frame, err
		}
	}
	r.taken++
	frame, err = r.ticks.Next(r.taken == r.checks.count)
	if err == nil {
		err = r.giveProfiles(&frame)
	}
	return frame, err
}

func (r *reader) nextChunk() error {
	kind, err := r.peek()
	if err != nil {
		return err
	}
	if kind == joinChunk {
		return r.takeProfiles()
	}
	r.chunkAt = r.cursor.Offset()
	payload, err := r.cursor.Take()
	if err != nil {
		return err
	}
	f, next := chunk.Read(payload), checks{level: NoChecksums, count: 1}
	if kind == panicChunk {
		readPanic(&f, 0)
	} else {
		next = readChecks(&f, &r.file.Header)
	}
	if r.body, err = f.Unpack(maxLogSize, r.body); err == nil {
		r.checks, r.taken = next, 0
		r.ticks.Begin(r.body)
	}
	return err
}

// compare judges a run after the frame that was read last.
func (r *reader) compare(checksum, chain uint64) (agrees, certain bool) {
	return r.checks.compare(r.taken-1, checksum, chain)
}
