package protocol

import (
	"bytes"
	"hash/crc32"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/seats"
)

// Cursor is the place in a [Log] just after a tick's frame. The zero Cursor is at tick 0.
type Cursor struct {
	Tick   int64
	offset int
}

// Row is the seats and inputs of one tick, which is all that the next frame is coded against.
type Row struct {
	Cursor
	Present lockstep.Slots
	// Frame has the inputs that were last sent. They stand through a miss, and are empty where nobody sits.
	lockstep.Frame[[]byte]
}

// NewRow returns the row of tick 0.
func NewRow(players int, vacant lockstep.Slots) Row {
	return Row{Present: AllSlots(players) &^ vacant, Frame: lockstep.Frame[[]byte]{Inputs: make([][]byte, players)}}
}

// Clone returns a row that shares no memory with this one.
func (row *Row) Clone() Row {
	clone := *row
	clone.Inputs = make([][]byte, len(row.Inputs))
	for slot, input := range row.Inputs {
		clone.Inputs[slot] = bytes.Clone(input)
	}
	return clone
}

// AllSlots returns the slots of a match.
func AllSlots(players int) lockstep.Slots { return 1<<players - 1 }

// LowestSlots returns the first count of some slots, or all if there are fewer.
func LowestSlots(of lockstep.Slots, count int) (slots lockstep.Slots) {
	for slot := range of.All() {
		if slots.Len() < count {
			slots |= 1 << slot
		}
	}
	return slots
}

// appendFrame appends a frame with the inputs of some slots.
func appendFrame(b []byte, frame *lockstep.Frame[[]byte], changed lockstep.Slots) []byte {
	if frame.Joined|frame.Left|frame.Missed == 0 {
		b = appendCount(b, 2*changed.Len())
	} else {
		b = appendCount(appendCount(appendCount(appendCount(b, 2*changed.Len()+1), frame.Joined), frame.Left), frame.Missed)
	}
	for slot := range changed.All() {
		b = appendBytes(appendCount(b, slot), frame.Inputs[slot])
	}
	return b
}

// readHead takes all of a frame up to its changes, and returns how many of those follow.
func readHead(r *reader) (changes int64, joined, left, missed lockstep.Slots) {
	head := r.count(2*lockstep.MaxPlayers + 1)
	if head&1 != 0 {
		joined, left, missed = lockstep.Slots(r.Uvarint()), lockstep.Slots(r.Uvarint()), lockstep.Slots(r.Uvarint())
	}
	return head >> 1, joined, left, missed
}

func readChange(r *reader) (slot int, input []byte) {
	return int(r.count(lockstep.MaxPlayers - 1)), r.input()
}

func skipFrame(r *reader) {
	for changes, _, _, _ := readHead(r); changes > 0; changes-- {
		readChange(r)
	}
}

// apply takes the next frame, and leaves the cursor to the caller.
func (row *Row) apply(r *reader) {
	changes, joined, left, missed := readHead(r)
	present := seats.After(row.Present, joined, left)
	if r.require(seats.Check(len(row.Inputs), row.Present, joined, left, missed) == nil, "a join, leave or miss is impossible") {
		row.Present, row.Joined, row.Left, row.Missed = present, joined, left, missed
		for slot := range left.All() {
			row.Inputs[slot] = row.Inputs[slot][:0]
		}
	}
	for range changes {
		if slot, input := readChange(r); r.require((present &^ missed).Has(slot), "an empty slot has an input") {
			row.Inputs[slot] = append(row.Inputs[slot][:0], input...)
		}
	}
}

// Log is every confirmed frame of a match, each coded as its changes from the one before. A quiet tick is one byte.
// An index would be larger than the frames, and every reader goes forwards, so each keeps a [Cursor].
type Log struct {
	Tail Row // the last frame
	data tape
}

// NewLog returns the log of a match at tick 0.
func NewLog(players int, vacant lockstep.Slots) *Log {
	return &Log{Tail: NewRow(players, vacant)}
}

// Last returns the last confirmed tick.
func (l *Log) Last() int64 { return l.Tail.Tick }

// Size returns the bytes that the frames and their checksums take.
func (l *Log) Size() int { return l.data.size() + sumSize*int(l.Last()+1) }

// Add confirms the next tick. The frame must be possible.
func (l *Log) Add(frame *lockstep.Frame[[]byte]) {
	var changed lockstep.Slots
	for slot := range (seats.After(l.Tail.Present, frame.Joined, frame.Left) &^ frame.Missed).All() {
		if !bytes.Equal(frame.Inputs[slot], l.Tail.Inputs[slot]) {
			changed |= 1 << slot
		}
	}
	l.data.tail = appendFrame(l.data.tail, frame, changed)
	l.Advance(&l.Tail)
}

// Merge takes coded frames that start at tick first, and returns the tick of the last.
// Those that it has are passed over, and so are all if there is a gap before them.
func (l *Log) Merge(first int64, frames []byte) (last int64, err error) {
	r := newReader(frames)
	for last = first - 1; !r.Empty() && last <= l.Last(); last++ {
		if last < l.Last() {
			skipFrame(&r)
			continue
		}
		before := r.Peek()
		l.Tail.apply(&r)
		if r.require(l.Size() < MaxLogSize+len(frames), "the match is longer than the limit") {
			l.data.tail = append(l.data.tail, before[:len(before)-r.Len()]...)
			l.Tail.Cursor = Cursor{last + 1, l.data.size()}
		}
	}
	return last, r.Err()
}

// Advance moves a row on to the next tick, which the log must have.
func (l *Log) Advance(row *Row) {
	data := l.at(row.Cursor)
	r := newReader(data)
	row.apply(&r)
	row.Cursor = Cursor{row.Tick + 1, row.offset + len(data) - r.Len()}
}

// at returns bytes that begin with the whole frame after a cursor.
func (l *Log) at(c Cursor) []byte {
	for size := 1; ; {
		data := l.data.from(c.offset, size)
		if len(data) == l.Unread(c) {
			return data
		}
		r := newReader(data)
		if skipFrame(&r); r.Err() == nil {
			return data
		}
		size = 2 * len(data)
	}
}

func (l *Log) next(c Cursor) Cursor {
	data := l.at(c)
	r := newReader(data)
	skipFrame(&r)
	return Cursor{c.Tick + 1, c.offset + len(data) - r.Len()}
}

// Seek moves a cursor on to a tick that the log has, unless it is past that already.
func (l *Log) Seek(c *Cursor, tick int64) {
	for c.Tick < tick {
		*c = l.next(*c)
	}
}

// After returns the frames that follow a cursor, as many as fit in size bytes but at least one if there is one.
// Once the log has spilled, they are valid only until it is next used.
func (l *Log) After(from Cursor, size int) (frames []byte, to Cursor) {
	if l.Unread(from) <= size {
		return l.data.from(from.offset, l.Unread(from)), l.Tail.Cursor
	}
	for to = l.next(from); to.Tick < l.Last(); {
		next := l.next(to)
		if next.offset-from.offset > size {
			break
		}
		to = next
	}
	size = to.offset - from.offset
	return l.data.from(from.offset, size)[:size], to
}

// Unread returns how many bytes of frames follow a cursor.
func (l *Log) Unread(c Cursor) int { return l.data.size() - c.offset }

// Spill moves all but the newest frames to a disk, which must be the same each time. Call it often.
// From then on, a method that reads older frames may panic with a [DiskError].
func (l *Log) Spill(disk Disk) error { return l.data.spill(disk) }

// Digest tells apart two logs that differ in the frames up to a tick, which this one must have.
func (l *Log) Digest(tick int64) uint64 {
	end := l.CursorAt(tick)
	return uint64(end.offset)<<32 | uint64(crc32.ChecksumIEEE(l.data.from(0, end.offset)[:end.offset]))
}

// CursorAt returns the cursor of a tick that the log has.
func (l *Log) CursorAt(tick int64) (c Cursor) {
	if tick == l.Last() {
		return l.Tail.Cursor
	}
	l.Seek(&c, tick)
	return c
}

// CheckFrames moves a row over coded frames, and says why they cannot follow it. A failed Merge would leave a log spoilt.
func CheckFrames(row *Row, frames []byte) error {
	r := newReader(frames)
	for !r.Empty() {
		row.apply(&r)
	}
	return r.Err()
}
