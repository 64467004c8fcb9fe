package pipe

import (
	"testing"
	"testing/synctest"

	"github.com/lockstep/lockstep/netplay/transport"
)

func TestOnlyAReaderThatPollsHasMegabytesKeptForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const piece = 16 << 10
		for wake, want := range map[chan struct{}][2]int{nil: {2 << 20, 4 << 20}, make(chan struct{}): {piece, 256 << 10}} {
			c, delivered := New(), 0
			c.Notify(wake)
			go func() {
				for ; c.Context().Err() == nil; delivered += piece {
					c.Deliver(transport.Reliable, make([]byte, piece))
				}
			}()
			synctest.Wait()
			full := delivered
			if full < want[0] || full > want[1] {
				t.Errorf("%d bytes are unread, and not from %d to %d", full, want[0], want[1])
			}
			_, _, _ = c.Receive()
			if synctest.Wait(); delivered == full {
				t.Error("reading makes no room")
			}
			c.Finish()
		}
	})
}

func TestADatagramGoesToATakerThatIsFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New()
		defer c.Finish()
		both, datagrams := make(chan transport.Channel, 1), make(chan transport.Channel, 1)
		take := func(to chan transport.Channel, channels ...transport.Channel) {
			channel, _ := c.Take(nil, channels...)
			to <- channel
		}
		go take(datagrams, transport.Datagram)
		go take(both, transport.Reliable, transport.Datagram)
		synctest.Wait()
		c.Send(transport.Datagram, []byte{1})
		c.Send(transport.Datagram, []byte{2})
		if synctest.Wait(); len(both) != 1 || len(datagrams) != 1 {
			t.Errorf("of two datagrams, the takers got %d and %d", len(both), len(datagrams))
		}
	})
}
