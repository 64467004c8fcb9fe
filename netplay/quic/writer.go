package quic

import (
	"encoding/binary"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// write sends the messages, and the datagrams that come while it is free. It alone writes to the stream, where any call
// may wait for flow control.
func write(c *pipe.Conn, conn *quicgo.Conn, stream *quicgo.Stream) error {
	var data, framed []byte
	for {
		var channel transport.Channel
		channel, data = c.Take(data, transport.Reliable, transport.Datagram)
		switch {
		case data == nil:
			// Closing the connection would drop what is on its way. The other end does that, once it has read to here.
			return stream.Close()
		case channel == transport.Datagram:
			_ = conn.SendDatagram(data) // as good as lost
			attachAck(stream)
		default:
			if len(data) <= pipe.MaxReused && cap(framed) > pipe.MaxReused {
				framed = nil
			}
			framed = append(binary.AppendUvarint(framed[:0], uint64(len(data))), data...)
			if _, err := stream.Write(framed); err != nil {
				return err
			}
		}
	}
}

var neverSent = []byte{0}

// attachAck has the datagram that was just queued carry the acknowledgements that are owed. quic-go adds them early only
// if a stream has data, and would otherwise send them in a packet of their own for every second one that it receives.
// A write with a limit of zero counts as data, and sends none.
func attachAck(stream *quicgo.Stream) {
	_, _ = stream.WriteWithLimit(neverSent, func(int) int { return 0 }) // it always reaches the limit
}
