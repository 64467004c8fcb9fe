package protocol

import (
	"bytes"
	"sort"

	"github.com/lockstep/lockstep"
)

// Row is the seats and inputs of one tick, which is all that the next frame is coded against.
type Row struct {
	Tick    int64
	Present lockstep.Slots
	// Frame has the inputs that were last sent. They stand through a miss, and are empty where nobody sits.
	lockstep.Frame[[]byte]
}

// NewRow returns the row of tick 0.
func NewRow(players int, vacant lockstep.Slots) Row {
	return Row{Present: AllSlots(players) &^ vacant, Frame: lockstep.Frame[[]byte]{Inputs: make([][]byte, players)}}
}

// AllSlots returns the slots of a match.
func AllSlots(players int) lockstep.Slots { return 1<<players - 1 }

// read takes a frame. Unless apply is set, it only finds its end.
func (row *Row) read(r *reader, apply bool) {
	head := r.count(2*lockstep.MaxPlayers + 1)
	var joined, left, missed lockstep.Slots
	if head&1 != 0 {
		joined, left, missed = lockstep.Slots(r.uvarint()), lockstep.Slots(r.uvarint()), lockstep.Slots(r.uvarint())
	}
	present := row.Present&^left | joined
	if apply && r.require(left&^row.Present|joined&(row.Present|^AllSlots(len(row.Inputs)))|missed&^present == 0, "a join, leave or miss is impossible") {
		row.Tick, row.Present, row.Joined, row.Left, row.Missed = row.Tick+1, present, joined, left, missed
		for slot := range left.All() {
			row.Inputs[slot] = row.Inputs[slot][:0]
		}
	}
	for range head >> 1 {
		slot, input := int(r.count(lockstep.MaxPlayers-1)), r.input()
		if apply && r.require((present&^missed).Has(slot), "an empty slot has an input") {
			row.Inputs[slot] = append(row.Inputs[slot][:0], input...)
		}
	}
}

// Log is every confirmed frame of a match, each coded as its changes from the one before. A quiet tick is one byte.
type Log struct {
	Tail Row // the last frame
	data []byte
	ends []uint32 // where each tick's frame ends; tick 0 has none
}

// NewLog returns the log of a match at tick 0.
func NewLog(players int, vacant lockstep.Slots) *Log {
	return &Log{Tail: NewRow(players, vacant), ends: []uint32{0}}
}

// Last returns the last confirmed tick.
func (l *Log) Last() int64 { return int64(len(l.ends) - 1) }

// Size returns the memory that the frames and their checksums take.
func (l *Log) Size() int { return len(l.data) + (4+sumSize)*len(l.ends) }

// Add confirms the next tick. The frame must be possible.
func (l *Log) Add(frame *lockstep.Frame[[]byte]) {
	var changed lockstep.Slots
	for slot := range ((l.Tail.Present&^frame.Left | frame.Joined) &^ frame.Missed).All() {
		if !bytes.Equal(frame.Inputs[slot], l.Tail.Inputs[slot]) {
			changed |= 1 << slot
		}
	}
	if frame.Joined|frame.Left|frame.Missed == 0 {
		l.data = appendCount(l.data, 2*changed.Len())
	} else {
		l.data = appendCount(appendCount(appendCount(appendCount(l.data, 2*changed.Len()+1), frame.Joined), frame.Left), frame.Missed)
	}
	for slot := range changed.All() {
		l.data = appendBytes(appendCount(l.data, slot), frame.Inputs[slot])
	}
	l.ends = append(l.ends, uint32(len(l.data)))
	l.Advance(&l.Tail)
}

// Merge takes coded frames that start at tick first, and returns the tick of the last.
// Those that it has are passed over, and so are all if there is a gap before them.
func (l *Log) Merge(first int64, frames []byte) (last int64, err error) {
	r := reader{rest: frames}
	for last = first - 1; r.more() && last <= l.Last(); last++ {
		before, isNew := r.rest, last == l.Last()
		if l.Tail.read(&r, isNew); isNew && r.require(l.Size() < MaxLogSize+len(frames), "the match is longer than the limit") {
			l.data = append(l.data, before[:len(before)-len(r.rest)]...)
			l.ends = append(l.ends, uint32(len(l.data)))
		}
	}
	return last, r.err
}

// Advance moves a row on to the next tick, which the log must have.
func (l *Log) Advance(row *Row) {
	row.read(&reader{rest: l.data[l.ends[row.Tick]:]}, true)
}

// After returns the frames that follow a tick, as many as fit in size bytes but at least one if there is one.
func (l *Log) After(tick int64, size int) (frames []byte, last int64) {
	start, later := l.ends[tick], l.ends[tick+1:]
	fit := sort.Search(len(later), func(i int) bool { return i > 0 && int(later[i]-start) > size })
	last = tick + int64(fit)
	return l.data[start:l.ends[last]], last
}
