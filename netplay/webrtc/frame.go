package webrtc

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Each message on the reliable data channel is a frame: one of these bytes, and a body. A frame of another kind is passed over.
const (
	framePart  = iota // some of a message; browsers cannot send the largest whole
	frameLast         // the rest of it
	frameAck          // the cost of the frames that have been read, as four bytes, little-endian
	frameStart        // the guest has begun to use the connection
	frameClose        // nothing follows
	framePath         // the Path, as the sender sees it
)

const (
	// A datagram may have to wait for the frame that is being sent, so frames are small.
	maxPart  = 4 << 10
	maxFrame = 1 + maxPart
	// window is the cost of the frames that may be unread. A page cannot leave a channel unread, so this is what slows a sender.
	window = 512 << 10
)

// cost makes a flood of tiny frames count for the memory that it takes.
func cost(frame []byte) int { return len(frame) + 64 }

func ackFrame(read int) []byte {
	return binary.LittleEndian.AppendUint32([]byte{frameAck}, uint32(read))
}

var errTooLarge = errors.New("the other end sent a message that is too large")

// assembler puts messages together from their frames.
type assembler struct{ message []byte }

// add returns the message that a frame completes, or nil.
func (a *assembler) add(frame []byte) ([]byte, error) {
	switch {
	case len(frame) < 2:
		return nil, errStranger
	case len(a.message)+len(frame)-1 > transport.MaxReliable:
		return nil, errTooLarge
	}
	a.message = append(a.message, frame[1:]...)
	if frame[0] != frameLast {
		return nil, nil
	}
	message := a.message
	a.message = nil
	return message, nil
}

// inbox holds the frames that have arrived, since a peer's callback must not wait for the game to read.
type inbox struct {
	mu     sync.Mutex
	frames [][]byte
	cost   int
}

// put reports false if the other end has ignored the window. The frames that only control the connection fit in the excess.
func (b *inbox) put(frame []byte) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cost+cost(frame) > 2*window {
		return false
	}
	b.frames, b.cost = append(b.frames, frame), b.cost+cost(frame)
	return true
}

func (b *inbox) take() (frames [][]byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	frames, b.frames, b.cost = b.frames, nil, 0
	return frames
}
