package replay

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay/internal/chunk"
	"github.com/lockstep/lockstep/state"
)

// File is an open replay. It reads its chunks as they are needed, and is safe for concurrent use.
// All in it is only what the file says, until [Verify] has re-run it.
type File struct {
	Header
	FirstTick int64 // 0, unless it starts from a stored state
	LastTick  int64 // the last that finished
	// Complete is false for a file that was cut short. It plays up to its last whole chunk.
	Complete bool
	Claim    *Outcome // nil if it claims none
	Panic    *Panic   // not nil if the tick after LastTick panicked
	Desync   *Desync  // not nil in a desync file

	start     *chunk.Cursor // at the first keyframe; only ever copied
	saves     index
	states    index // saves and captures
	lastState int64 // the tick of the last of those
	closer    io.Closer
}

// Open opens the replay in a file.
func Open(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	info, err := source.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%w, or any ordinary file; save the replay to a file, and name that", ErrNotReplay)
	}
	var f *File
	if err == nil {
		f, err = scan(source, info.Size())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("replay: %s: %w", plain.Line(path), err), source.Close())
	}
	f.closer = source
	return f, nil
}

// NewFile opens the replay in the first size bytes of source. It checks every chunk's CRC and limits.
func NewFile(source io.ReaderAt, size int64) (*File, error) {
	f, err := scan(source, size)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	return f, nil
}

// Close closes the file that [Open] opened.
func (f *File) Close() error {
	if f.closer == nil {
		return nil
	}
	return f.closer.Close()
}

// Frames yields the frame of every tick after FirstTick, including one that panicked, and stops after an error.
// A frame is valid until the next. An input with no bytes is the zero input.
func (f *File) Frames() iter.Seq2[lockstep.Frame[[]byte], error] {
	return func(yield func(lockstep.Frame[[]byte], error) bool) {
		for r := f.readFrom(f.start.Offset()); ; {
			frame, err := r.nextFrame()
			if errors.Is(err, io.EOF) || !yield(frame, wrap(err)) || err != nil {
				return
			}
		}
	}
}

// Dump returns the state that the recording kept for a tick because it could not be encoded, or nil if there is none.
// A crash file of such a game has one at LastTick.
func (f *File) Dump(tick int64) (*state.Capture, error) {
	k, _, err := f.keyframeBefore(&f.states, tick, capturedState)
	if err != nil || k == nil || k.tick != tick {
		return nil, wrap(err)
	}
	data, err := k.state.Unpack(nil)
	if err != nil {
		return nil, wrap(err)
	}
	return state.ParseCapture(data)
}

// keyframeBefore returns the last keyframe of a kind that is not after tick, if the index leads to one,
// and a reader that goes on from it.
func (f *File) keyframeBefore(x *index, tick int64, kind stateKind) (*keyframe, *reader, error) {
	i, _ := slices.BinarySearchFunc(x.entries, tick+1, func(e indexEntry, tick int64) int { return int(e.tick - tick) })
	if i == 0 {
		return nil, nil, nil
	}
	best := int64(-1)
	for cursor := f.start.At(x.entries[i-1].offset); ; {
		k, offset, err := findKeyframe(cursor)
		if errors.Is(err, io.EOF) || err == nil && k.tick > tick {
			break
		} else if err != nil {
			return nil, nil, err
		}
		if k.kind == kind {
			best = offset
		}
	}
	if best < 0 {
		return nil, nil, nil
	}
	r := f.readFrom(best)
	k, err := r.nextKeyframe()
	return k, r, err
}

func findKeyframe(cursor *chunk.Cursor) (k keyframe, offset int64, err error) {
	if _, err = peekFor(cursor, keyframeChunk); err != nil {
		return k, 0, err
	}
	offset = cursor.Offset()
	payload, err := cursor.Take()
	if err == nil {
		k, err = parseKeyframe(payload)
	}
	return k, offset, err
}

// peekFor passes on to the next whole chunk of one of the kinds. The error is io.EOF if there is none.
func peekFor(cursor *chunk.Cursor, kinds ...chunk.Kind) (chunk.Kind, error) {
	for {
		kind, err := cursor.Peek()
		if errors.Is(err, chunk.ErrCut) {
			return 0, io.EOF
		}
		if err != nil || slices.Contains(kinds, kind) {
			return kind, err
		}
		cursor.Skip()
	}
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("replay: %w", err)
}
