package protocol

import (
	"bytes"
	"encoding/binary"

	"github.com/lockstep/lockstep"
)

// Up is a packet from a player. It names no slot, so it cannot speak for anybody else's.
type Up struct {
	UpHead
	After, Last int64 // it holds the inputs after the one tick and up to the other
	changes     []byte
}

// UpHead is what a packet says of its sender.
type UpHead struct {
	Sequence byte
	Ack      int64 // the last frame that the player has

	// The rest came with revision 1.
	Away  bool   // no inputs follow this packet's for now
	Lag   int    // ticks that it could have run before it read these inputs, and had no time for
	Ahead uint64 // bit i is set if it has frame Ack+1+i, which waits for an earlier one
}

// ParseUp reads a packet, which stays valid as long as data.
func ParseUp(data []byte) (Up, error) {
	r := newReader(data)
	u := Up{UpHead: UpHead{Sequence: r.Byte()}}
	extras := r.extras()
	u.Away, u.Lag, u.Ahead = extras[0]&1 != 0, int(min(extras[0]>>1, Horizon)), extras[1]
	u.Ack = r.tick()
	u.After = u.Ack + r.offset()
	u.Last = u.After + r.tick()
	r.require(u.After >= 0, "inputs start before the match")
	u.changes = r.Peek()
	return u, r.Err()
}

// Outbox is a player's inputs that the host has not acknowledged, as changes from the input before.
// Cells count through the seats of one tick, and then of the next.
type Outbox struct {
	held        [][]byte
	acked, last int64
	changes     []change
	data        []byte // of the changes, in order
}

type change struct {
	cell int64
	size int
}

// NewOutbox returns the Outbox of a new connection, on which every input starts out empty.
func NewOutbox(seats int) Outbox { return Outbox{held: make([][]byte, seats)} }

// Add takes the input of one seat. Ticks must rise, and may skip those that were confirmed without this player.
func (o *Outbox) Add(tick int64, seat int, input []byte) {
	o.last = tick
	if !bytes.Equal(input, o.held[seat]) {
		o.held[seat] = append(o.held[seat][:0], input...)
		o.changes = append(o.changes, change{(tick-1)*int64(len(o.held)) + int64(seat), len(input)})
		o.data = append(o.data, input...)
	}
}

// before returns how many changes, and bytes of them, are of the ticks up to one.
func (o *Outbox) before(tick int64) (n, size int) {
	for ; n < len(o.changes) && o.changes[n].cell < tick*int64(len(o.held)); n++ {
		size += o.changes[n].size
	}
	return n, size
}

// Ack forgets the inputs up to a tick.
func (o *Outbox) Ack(tick int64) {
	o.acked = max(o.acked, min(tick, o.last))
	n, size := o.before(o.acked)
	o.changes, o.data = o.changes[:copy(o.changes, o.changes[n:])], o.data[:copy(o.data, o.data[size:])]
}

// Unacked returns how many ticks the host has not acknowledged.
func (o *Outbox) Unacked() int64 { return o.last - o.acked }

// changeOverhead is the most that a change takes beside its input, in any packet that could be sent.
const changeOverhead = 4

// Append appends a packet with the oldest ticks, and returns the last of them and whether that is all.
// It begins no tick once it has size bytes of changes.
func (o *Outbox) Append(b []byte, head UpHead, size int) (packet []byte, last int64, all bool) {
	seats, n := int64(len(o.held)), 0
	last = o.last
	for taken := 0; n < len(o.changes); n++ {
		if before := o.changes[n].cell / seats; taken >= size && before > o.changes[n-1].cell/seats {
			last = before
			break
		}
		taken += o.changes[n].size + changeOverhead
	}
	return o.appendPacket(b, head, o.acked, last, o.changes[:n], o.data), last, last == o.last
}

// AppendNewest appends a packet with the newest ticks that fit in size bytes, and returns how many those are.
// It is of use to a host that has the ticks before them, which it most often does.
func (o *Outbox) AppendNewest(b []byte, head UpHead, size int) (packet []byte, ticks int64) {
	const headSize = 40
	seats, after, room := int64(len(o.held)), o.acked, size-headSize
	for i := len(o.changes) - 1; i >= 0 && after == o.acked; i-- {
		if room -= o.changes[i].size + changeOverhead; room < 0 {
			after = o.changes[i].cell/seats + 1
		}
	}
	n, skipped := o.before(after)
	return o.appendPacket(b, head, after, o.last, o.changes[n:], o.data[skipped:]), o.last - after
}

func (o *Outbox) appendPacket(b []byte, head UpHead, after, last int64, changes []change, data []byte) []byte {
	b = appendExtras(append(b, head.Sequence), uint64(head.Lag)<<1|bit(head.Away), head.Ahead)
	b = appendCount(binary.AppendVarint(appendCount(b, head.Ack), after-head.Ack), last-after)
	next := after * int64(len(o.held))
	for _, c := range changes {
		b = appendBytes(appendCount(b, c.cell-next), data[:c.size])
		next, data = c.cell+1, data[c.size:]
	}
	return b
}

// Inbox is the host's end of an [Outbox].
type Inbox struct {
	Last  int64 // the last tick that has arrived
	slots []int
	held  [][]byte
}

// NewInbox returns the Inbox of a new connection.
func NewInbox(slots lockstep.Slots) Inbox {
	in := Inbox{held: make([][]byte, slots.Len())}
	for slot := range slots.All() {
		in.slots = append(in.slots, slot)
	}
	return in
}

// Read puts a packet's new inputs on their tracks, and returns how many bytes of them were changes.
// An input that is confirmed, or on its track already, stays as it is.
func (in *Inbox) Read(u *Up, confirmed int64, tracks []Track) (changed int, err error) {
	switch {
	case u.Last <= in.Last || u.After > in.Last: // old, or ahead of a packet on the reliable channel
		return 0, nil
	case len(in.slots) == 0:
		return 0, malformed("a spectator sent inputs")
	case u.Last > confirmed+Horizon:
		return 0, malformed("an input is more than %d ticks ahead of the match", Horizon)
	}
	r, seats := newReader(u.changes), int64(len(in.slots))
	for next := u.After * seats; !r.Empty(); {
		cell, input := next+r.count(1<<40), r.input()
		if !r.require(cell < u.Last*seats, "an input lies after the last tick of its packet") {
			return 0, r.Err()
		}
		next = cell + 1
		if cell/seats >= in.Last {
			in.fill(cell/seats, confirmed, tracks)
			in.held[cell%seats], changed = append(in.held[cell%seats][:0], input...), changed+len(input)
		}
	}
	in.fill(u.Last, confirmed, tracks)
	return changed, nil
}

func (in *Inbox) fill(last, confirmed int64, tracks []Track) {
	for seat, slot := range in.slots {
		for tick := max(confirmed, tracks[slot].Last) + 1; tick <= last; tick++ {
			tracks[slot].Set(tick, in.held[seat])
		}
	}
	in.Last = last
}
