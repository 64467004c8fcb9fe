package protocol

import (
	"encoding/binary"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Down is a datagram from the host.
type Down struct {
	Sequence byte
	Echo     byte // the newest sequence number from the player
	Held     byte // milliseconds since that arrived, or NoEcho
	Partial  bool // the host has more frames than these
	Stopped  bool // the match's clock stands still

	After    int64 // the tick before the first of Frames
	Clock    int64 // the match's, in 1/ClockSteps of a tick
	InputAck int64 // the last tick whose inputs the host has from this player
	Frames   []byte
	Hints    []byte // they follow the last of Frames

	// The rest came with revision 1.
	InParts  bool // Frames holds parts
	Binding  bool // the frames after these will hold just what was hinted, and the receiver's own inputs
	Share    int  // the input delay that this player should take, as one of two; 0 for none
	Slowdown int  // by how many 1/SpeedSteps the clock runs slow
}

const (
	// NoEcho stands for a time that is too long, or for nothing to echo.
	NoEcho = 255
	// ClockSteps divides a tick.
	ClockSteps = 16
	// DownRoom is how many bytes of frames and hints a datagram has room for.
	DownRoom = transport.MaxDatagram - 32
	// SpeedSteps divides the clock's full speed.
	SpeedSteps = 256
)

// Append appends the datagram.
func (d *Down) Append(b []byte) []byte {
	b = appendExtras(append(b, d.Sequence, d.Echo, d.Held), uint64(d.Share)<<2|bit(d.Binding)<<1|bit(d.InParts), uint64(d.Slowdown))
	b = appendCount(b, d.After)
	b = binary.AppendVarint(binary.AppendVarint(b, d.Clock-d.After*ClockSteps), d.InputAck-d.After)
	head := len(d.Frames) << 2
	if d.Partial {
		head |= 1
	}
	if d.Stopped {
		head |= 2
	}
	return append(append(appendCount(b, head), d.Frames...), d.Hints...)
}

// ParseDown reads a datagram. Its slices are parts of data.
func ParseDown(data []byte) (Down, error) {
	r := newReader(data)
	d := Down{Sequence: r.Byte(), Echo: r.Byte(), Held: r.Byte()}
	extras := r.extras()
	d.InParts, d.Binding = extras[0]&1 != 0, extras[0]&2 != 0
	d.Share, d.Slowdown = int(min(extras[0]>>2, MaxDelay)), int(min(extras[1], SpeedSteps-1))
	d.After = r.tick()
	d.Clock, d.InputAck = d.After*ClockSteps+r.offset(), d.After+r.offset()
	head := int(r.count(transport.MaxDatagram << 2))
	d.Partial, d.Stopped, d.Frames = head&1 != 0, head&2 != 0, r.Bytes(head>>2)
	d.Hints = r.Peek()
	return d, r.Err()
}

// Newer returns by how many a sequence number is ahead of the newest so far, or 0 if it is a late or doubled one.
func Newer(sequence, newest byte) int {
	const reordered = 32
	if ahead := int(sequence - newest); ahead < 256-reordered {
		return ahead
	}
	return 0
}
