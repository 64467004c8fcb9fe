package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// scanner reads a file through once, checking all that can be checked without unpacking its blocks.
type scanner struct {
	*File
	cursor    *chunk.Cursor
	hasHeader bool
	hasJoins  bool // profiles wait for their tick
	sideBytes int
}

var errNoPlay = fmt.Errorf("%w: it ends before play begins; record it again, or get a whole copy", ErrIncomplete)

// damage is the error for a file whose beginning can still be played.
type damage struct {
	error
	offset, tick int64
}

func (d *damage) Error() string {
	return fmt.Sprintf("%v, at byte %d; get another copy, or cut the file to %[2]d bytes to play it up to tick %d", d.error, d.offset, d.tick)
}

func (d *damage) Unwrap() error { return d.error }

// Sound tells lockstep inspect how many of the file's bytes to use, and what is wrong with the rest.
func (d *damage) Sound() (size int64, problem error) { return d.offset, d.error }

func scan(source io.ReaderAt, size int64) (*File, error) {
	cursor, err := chunk.Open(source, size)
	switch {
	case errors.Is(err, ErrIncomplete):
		return nil, errNoPlay
	case errors.Is(err, ErrEmpty):
		return nil, fmt.Errorf("%w; the recording never began, or the copy failed", err)
	case errors.Is(err, ErrNotReplay):
		return nil, fmt.Errorf("%w; give one that a Recorder or lockstep record wrote", err)
	case err != nil:
		return nil, err
	}
	s := scanner{File: &File{}, cursor: cursor}
	for {
		offset := cursor.Offset()
		err := s.next()
		switch ended := errors.Is(err, io.EOF) || errors.Is(err, ErrIncomplete); {
		case err == nil:
		case s.Complete && offset == size:
			return s.File, nil
		case ended && s.start == nil:
			return nil, errNoPlay
		case ended:
			return s.File, nil
		case errors.Is(err, ErrDamaged) && s.start != nil:
			return nil, &damage{err, offset, s.LastTick}
		case errors.Is(err, ErrDamaged):
			return nil, fmt.Errorf("%w, at byte %d; get another copy", err, offset)
		default:
			return nil, err
		}
	}
}

func (s *scanner) next() error {
	offset := s.cursor.Offset()
	kind, err := s.cursor.Peek()
	if s.Complete && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: it has bytes after its end", ErrDamaged)
	} else if err != nil {
		return err
	}
	payload, err := s.cursor.Take()
	if err != nil {
		return err
	}
	f := chunk.Read(payload)
	switch {
	case kind == sideChunk && s.start != nil:
		return s.side(&f)
	case kind >= 'a' && kind <= 'z':
	case s.hasJoins && kind != ticksChunk && kind != panicChunk && kind != probesChunk:
		f.Require(false, "it has profiles that no tick follows")
	case kind == headerChunk && !s.hasHeader:
		s.hasHeader = true
		s.Header, err = parseHeader(payload, s.cursor.Version())
	case kind == keyframeChunk && s.hasHeader && s.Panic == nil:
		err = s.keyframe(payload, offset)
	case kind == endChunk && s.start != nil:
		s.end(&f)
	case s.start == nil || s.Panic != nil:
		f.Require(false, "its chunks are out of order")
	case kind == joinChunk:
		s.hasJoins = true
		f.Block(maxProfilesSize)
	case kind == ticksChunk:
		s.hasJoins = false
		s.ticks(&f)
	case kind == probesChunk && s.Probes != NoProbes:
		f.Block(maxLogSize)
	case kind == panicChunk:
		s.Panic, s.hasJoins = readPanic(&f, s.LastTick+1), false
		f.Block(maxLogSize)
	default:
		f.Require(false, fmt.Sprintf("a chunk of kind %q does not belong here", rune(kind)))
	}
	return errors.Join(err, f.Err())
}

func (s *scanner) keyframe(payload []byte, offset int64) error {
	k, err := parseKeyframe(payload)
	switch {
	case err != nil:
		return err
	case k.present&^allSlots(s.Setup) != 0 || s.start == nil && k.tick == 0 && k.present != allSlots(s.Setup)&^s.Setup.Vacant:
		return fmt.Errorf("%w: a keyframe seats players that the setup does not", ErrDamaged)
	case s.start == nil && k.tick > 0 && k.kind != savedState:
		return fmt.Errorf("%w: it starts at tick %d with no state", ErrDamaged, k.tick)
	case s.start == nil:
		s.start, s.FirstTick, s.LastTick = s.cursor.At(offset), k.tick, k.tick
	case k.tick != s.LastTick:
		return fmt.Errorf("%w: a keyframe of tick %d follows tick %d", ErrDamaged, k.tick, s.LastTick)
	}
	if k.kind == savedState {
		s.saves.add(k.tick, offset)
	}
	if k.kind != noState {
		s.states.add(k.tick, offset)
		s.lastState = k.tick
	}
	return nil
}

func (s *scanner) ticks(f *chunk.Fields) {
	last := s.LastTick + int64(readChecks(f, &s.Header).count)
	if f.Block(maxLogSize); last > MaxTicks {
		f.Fail(fmt.Errorf("%w: it has more than %d ticks", ErrLimit, MaxTicks))
	}
	if f.Err() == nil {
		s.LastTick = last
	}
}

func (s *scanner) end(f *chunk.Fields) {
	f.Require(f.Count("ticks", MaxTicks) == s.LastTick, "its end counts other ticks than it holds")
	if f.Flag() {
		s.Claim = new(readOutcome(f))
	}
	f.Require(s.Claim == nil || s.Panic == nil, "it claims an outcome after a panic")
	s.Complete = true
}
