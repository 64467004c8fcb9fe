//go:build !wasm

package quic

import (
	"context"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/netplay/transport"
)

func TestDatagramsPassAStreamThatIsOutOfCredit(t *testing.T) {
	const window = 100
	// The first size uses up the window exactly, with its length. The second waits in quic-go, and the third in Write.
	for _, size := range []int{window - 1, 2 * window, transport.MaxReliable} {
		l := must(Listen(Config{}))
		defer l.Close() //nolint:errcheck // the test is over
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		narrow := settings(-1)
		narrow.InitialStreamReceiveWindow = window
		guest := must(quicgo.DialAddr(ctx, l.Addr().String(), must(NewDialer(l.Invite(""), nil)).tls, narrow))
		defer hangUp(guest, closedOnPurpose)
		must(must(guest.OpenStream()).Write([]byte{1, 1}))
		host := <-l.Incoming()
		host.Send(transport.Reliable, make([]byte, size))
		for i := range 20 {
			host.Send(transport.Datagram, []byte{1})
			if _, err := guest.ReceiveDatagram(ctx); err != nil {
				t.Fatalf("datagram %d waits behind %d bytes: %v", i, size, err)
			}
			time.Sleep(time.Millisecond) // as between ticks
		}
	}
}
