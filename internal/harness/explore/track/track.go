// Package track holds the inputs of the matches that a search plays, with no knowledge of the game's types.
package track

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/binread"
	"github.com/lockstep/lockstep/internal/seats"
)

// Frame has encoded inputs, of which "" is the zero input.
type Frame = lockstep.Frame[string]

// Runs is a list of frames, each with the number of ticks for which it is held. Two lists are joined by appending.
type Runs []byte

// Path is a match: one of a search's setups, and what is played from it.
type Path struct {
	Setup int
	Runs  Runs
}

// MaxTicks is the longest match that a search handles.
const MaxTicks = 1_000_000

// AppendFrame appends the encoding of a frame, for [Runs.Append].
func AppendFrame(b []byte, f Frame) []byte {
	b = append(b, byte(len(f.Inputs)))
	for _, in := range f.Inputs {
		b = append(binary.AppendUvarint(b, uint64(len(in))), in...)
	}
	if !HasEvents(f) {
		return b
	}
	for _, slots := range [...]lockstep.Slots{f.Joined, f.Left, f.Missed} {
		b = binary.AppendUvarint(b, uint64(slots))
	}
	for _, profile := range f.Profiles {
		b = append(binary.AppendUvarint(b, uint64(len(profile))), profile...)
	}
	return b
}

// HasEvents reports whether anybody joins, leaves or misses an input.
func HasEvents[I any](f lockstep.Frame[I]) bool { return f.Joined|f.Left|f.Missed != 0 }

var (
	errDamaged = errors.New("a list of inputs is damaged")
	damage     = binread.Errors{Short: errDamaged, ShortNumber: errDamaged, LongNumber: errDamaged}
)

// ParseFrame is the reverse of AppendFrame. It uses the frame's list of inputs again.
func ParseFrame[I any](data []byte, f *lockstep.Frame[I], decode func([]byte) I) error {
	r := binread.New(data, &damage)
	*f = lockstep.Frame[I]{Inputs: f.Inputs[:0]}
	for range r.Byte() {
		f.Inputs = append(f.Inputs, decode(nextBytes(&r)))
	}
	if !r.Empty() {
		f.Joined, f.Left, f.Missed = lockstep.Slots(r.Uvarint()), lockstep.Slots(r.Uvarint()), lockstep.Slots(r.Uvarint())
	}
	for !r.Empty() && r.Err() == nil {
		f.Profiles = append(f.Profiles, nextBytes(&r))
	}
	return r.Err()
}

func nextBytes(r *binread.Reader) []byte { return r.Bytes(int(min(r.Uvarint(), uint64(r.Len()+1)))) }

// Append adds an encoded frame that is held for some ticks.
func (r Runs) Append(frame []byte, ticks int) Runs {
	return append(binary.AppendUvarint(binary.AppendUvarint(r, uint64(ticks)), uint64(len(frame))), frame...)
}

// All yields each encoded frame with its ticks. It stops at damage.
func (r Runs) All() iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		for rest := r; ; {
			ticks, a := binary.Uvarint(rest)
			size, b := binary.Uvarint(rest[max(0, a):])
			if a <= 0 || b <= 0 || ticks > MaxTicks || size > uint64(len(rest)-a-b) || !yield(rest[a+b:][:size], int(ticks)) {
				return
			}
			rest = rest[a+b+int(size):]
		}
	}
}

// AppendPart adds the ticks of another list that come after from, up to and including to.
func (r Runs) AppendPart(other Runs, from, to int) Runs {
	at := 0
	for frame, ticks := range other.All() {
		if part := min(to, at+ticks) - max(from, at); part > 0 {
			r = r.Append(frame, part)
		}
		if at += ticks; at >= to {
			break
		}
	}
	return r
}

// Pieces yields the list in parts of so many ticks, of which the last may have fewer.
func (r Runs) Pieces(length int) iter.Seq[Runs] {
	return func(yield func(Runs) bool) {
		piece, room := Runs(nil), length
		for frame, ticks := range r.All() {
			for ticks > 0 {
				part := min(ticks, room)
				piece, ticks, room = piece.Append(frame, part), ticks-part, room-part
				if room > 0 {
					continue
				} else if !yield(piece) {
					return
				}
				piece, room = nil, length
			}
		}
		if piece != nil {
			yield(piece)
		}
	}
}

// Ticks returns the length of the list.
func (r Runs) Ticks() (total int) {
	for _, ticks := range r.All() {
		total += ticks
	}
	return total
}

// Frames returns the frame of every tick. Those of one run share their memory.
func (r Runs) Frames() (frames []Frame, err error) {
	for data, ticks := range r.All() {
		var frame Frame
		if err := ParseFrame(data, &frame, func(in []byte) string { return string(in) }); err != nil || len(frames)+ticks > MaxTicks {
			return nil, errDamaged
		}
		frames = append(frames, slices.Repeat([]Frame{frame}, ticks)...)
	}
	return frames, nil
}

// Same reports whether two frames are. Profiles go with the joins that they belong to.
func Same(a, b Frame) bool {
	return a.Joined == b.Joined && a.Left == b.Left && a.Missed == b.Missed && slices.Equal(a.Inputs, b.Inputs)
}

// RunsOf is the reverse of [Runs.Frames].
func RunsOf(frames []Frame) (runs Runs) {
	var encoded []byte
	for i, j := 0, 0; i < len(frames); i = j {
		for j = i + 1; j < len(frames) && Same(frames[i], frames[j]) && !HasEvents(frames[i]); {
			j++
		}
		encoded = AppendFrame(encoded[:0], frames[i])
		runs = runs.Append(encoded, j-i)
	}
	return runs
}

// Seat drops the events that cannot happen while those in present sit in a match, and returns who sits there afterwards.
func Seat[I any](f *lockstep.Frame[I], players int, present lockstep.Slots) lockstep.Slots {
	joined := f.Joined &^ present & (1<<players - 1)
	if joined != f.Joined {
		f.Joined, f.Profiles = joined, nil
	}
	f.Left &= present
	present = seats.After(present, f.Joined, f.Left)
	f.Missed &= present
	return present
}

// Present returns who sits in the match at tick 0.
func Present(setup lockstep.Setup) lockstep.Slots { return (1<<setup.Players - 1) &^ setup.Vacant }
