package quic

import (
	"encoding/binary"
	"sync"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// writer is the sending half of the stream, which takes one call at a time.
type writer struct {
	mu     sync.Mutex
	stream *quicgo.Stream
}

func (w *writer) writeMessages(c *pipe.Conn) error {
	var framed []byte
	for _, data := c.Take(nil, transport.Reliable); data != nil; _, data = c.Take(data, transport.Reliable) {
		framed = append(binary.AppendUvarint(framed[:0], uint64(len(data))), data...)
		w.mu.Lock()
		_, err := w.stream.Write(framed)
		if w.mu.Unlock(); err != nil {
			return err
		}
		if cap(framed) > pipe.MaxReused {
			framed = nil
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	// Closing the connection would drop what is on its way. The other end does that, once it has read to here.
	return w.stream.Close()
}

var neverSent = []byte{0}

// attachAck has the datagram that was just queued carry the acknowledgements that are owed. quic-go adds them early only
// if a stream has data, and would otherwise send them in a packet of their own for every second one that it receives.
// A write with a limit of zero counts as data, and sends none.
func (w *writer) attachAck() {
	if w.mu.TryLock() { // or else the stream has real data
		defer w.mu.Unlock()
		_, _ = w.stream.WriteWithLimit(neverSent, func(int) int { return 0 }) // it always reaches the limit
	}
}
