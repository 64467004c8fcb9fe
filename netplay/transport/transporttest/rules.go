package transporttest

import (
	"bytes"
	"fmt"

	"github.com/lockstep/lockstep/netplay/transport"
)

type rule struct {
	name  string
	check func(*trial)
}

var rules = []rule{
	{"what is sent before a connection is up arrives", func(t *trial) { t.connect() }},
	{"Receive returns nil when nothing has come", checkIdle},
	{"messages arrive once, whole and in order", checkMessages},
	{"Send keeps a copy", checkCopy},
	{"datagrams arrive unaltered", checkDatagrams},
	{"Notify signals news, and never waits", checkNotify},
	{"Buffered counts what is queued", checkBuffered},
	{"Close delivers what is queued, and then ErrClosed", checkClose},
	{"a dialer can dial again", checkRedial},
	{"a listener that closes ends its connections", checkListenerClose},
}

func checkIdle(t *trial) {
	t.bothWays(func(_, to transport.Conn) {
		if _, data, err := to.Receive(); data != nil || err != nil {
			fail("it returned %#v, and the error %v", data, err)
		}
	})
}

func checkMessages(t *trial) {
	sizes := []int{1, transport.MaxReliable, 2, transport.MaxDatagram + 1, 4 << 10, 16 << 10, 64 << 10, 64<<10 + 1}
	for i := range 200 {
		sizes = append(sizes, 8+i)
	}
	t.bothWays(func(from, to transport.Conn) {
		for i, size := range sizes {
			from.Send(transport.Reliable, pattern(i, size))
		}
		for i, size := range sizes {
			t.expect(to, pattern(i, size))
		}
	})
}

func checkCopy(t *trial) {
	t.bothWays(func(from, to transport.Conn) {
		const count, size = 20, 1000
		buffer := make([]byte, size)
		for i := range count {
			copy(buffer, pattern(i, size))
			from.Send(transport.Reliable, buffer)
		}
		clear(buffer)
		for i := range count {
			t.expect(to, pattern(i, size))
		}
	})
}

func checkDatagrams(t *trial) {
	sizes := []int{1, 100, transport.MaxDatagram}
	t.bothWays(func(from, to transport.Conn) {
		for _, size := range sizes {
			t.until(fmt.Sprintf("a datagram of %d bytes", size), func() bool {
				buffer := pattern(size, size)
				from.Send(transport.Datagram, buffer)
				clear(buffer)
				return takeDatagrams(to)[size]
			})
		}
	})
}

// takeDatagrams checks all that has come, and returns the sizes.
func takeDatagrams(c transport.Conn) map[int]bool {
	sizes := map[int]bool{}
	for {
		channel, data, err := c.Receive()
		switch {
		case err != nil:
			fail("the connection ended: %w", err)
		case data == nil:
			return sizes
		case channel != transport.Datagram:
			fail("a datagram came on the reliable channel")
		case !bytes.Equal(data, pattern(len(data), len(data))):
			fail("%d bytes came that were never sent", len(data))
		}
		sizes[len(data)] = true
	}
}

func checkNotify(t *trial) {
	guest, host := t.connect()
	checkSignals(t, guest, host)
	guest, host = t.connect()
	checkSignals(t, host, guest)
}

func checkSignals(t *trial, from, to transport.Conn) {
	to.Notify(make(chan struct{})) // which nobody reads
	for i := range 2 {
		from.Send(transport.Reliable, pattern(i, 10))
		t.expect(to, pattern(i, 10))
	}
	wake := make(chan struct{}, 1)
	to.Notify(wake)
	// woken looks only after a signal, as a host that sleeps does. A size of 0 stands for the end of the connection.
	woken := func(size int) (found bool) {
		for more := signalled(wake); more; {
			_, data, err := to.Receive()
			more = data != nil
			found = found || more && len(data) == size || err != nil && size == 0
		}
		return found
	}
	for size := 1; size <= 3; size++ {
		from.Send(transport.Reliable, pattern(0, size))
		t.until("a signal for a message", func() bool { return woken(size) })
	}
	t.until("a signal for a datagram", func() bool {
		from.Send(transport.Datagram, pattern(0, 9))
		return woken(9)
	})
	from.Close()
	t.until("a signal for the end of the connection", func() bool { return woken(0) })
}

func checkBuffered(t *trial) {
	// The first is more than the buffers of any system, and the second is less than a match lets a transfer queue.
	const size, most, enough = 64 << 10, 64 << 20, 1 << 20
	t.bothWays(func(from, to transport.Conn) {
		count := 0
		for ; from.Buffered() < enough; count++ {
			if count*size > most {
				fail("it is %d after %d bytes that the other end has not read, so a transfer cannot pace itself", from.Buffered(), most)
			}
			from.Send(transport.Reliable, pattern(count, size))
		}
		for i := range count {
			t.expect(to, pattern(i, size))
		}
		t.until("it to be 0 once all was read", func() bool { return from.Buffered() == 0 })
	})
}

func checkClose(t *trial) {
	const count, size = 20, 1000
	closeOne := func(from, to transport.Conn) {
		for i := range count {
			from.Send(transport.Reliable, pattern(i, size))
		}
		done := from.Close()
		from.Send(transport.Reliable, pattern(0, 1))
		t.until("the channel from Close to close", func() bool { return signalled(done) })
		for i := range count {
			t.expect(to, pattern(i, size))
		}
		t.expectClosed(to)
		for _, c := range []transport.Conn{to, from} {
			done := c.Close()
			t.until("the channel from a later Close to close", func() bool { return signalled(done) })
		}
	}
	closeOne(t.connect())
	guest, host := t.connect()
	closeOne(host, guest)
}

// checkRedial keeps the first connection open meanwhile, since a host may not have noticed that it is lost.
func checkRedial(t *trial) {
	oldGuest, oldHost := t.connect()
	guest, host := t.connect()
	oldHost.Send(transport.Reliable, pattern(1, 10))
	host.Send(transport.Reliable, pattern(2, 10))
	t.expect(guest, pattern(2, 10))
	t.expect(oldGuest, pattern(1, 10))
	oldGuest.Close()
	t.expectClosed(oldHost)
	guest.Send(transport.Reliable, pattern(3, 10))
	t.expect(host, pattern(3, 10))
	t.connect()
}

func checkListenerClose(t *trial) {
	guest, _ := t.connect()
	if err := t.closeListener(); err != nil {
		fail("its Close failed: %w", err)
	}
	t.expectClosed(guest)
	if signalled(t.listener.Incoming()) {
		fail("the channel from Incoming was closed, or delivered a connection that nobody dialled")
	}
	late := t.dial()
	late.Send(transport.Reliable, pattern(0, 10))
	_ = t.ending(late) // any error will do
}
