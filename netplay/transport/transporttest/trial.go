package transporttest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// trial is one rule's run on one listener.
type trial struct {
	listener transport.Listener
	dialer   transport.Dialer
	wait     func()
	deadline time.Time

	conns  []transport.Conn
	closed bool
}

// broken is the panic that ends a trial, as Fatal ends a test.
type broken struct{ error }

func fail(format string, args ...any) { panic(broken{fmt.Errorf(format, args...)}) }

func (t *trial) run(r rule) (err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case broken:
			err = fault.error
		default:
			err = fmt.Errorf("the transport panicked: %v", fault)
		}
	}()
	defer t.closeAll()
	r.check(t)
	return nil
}

func (t *trial) closeAll() {
	for _, c := range t.conns {
		c.Close()
	}
	_ = t.closeListener() // one rule looks at this
}

func (t *trial) closeListener() error {
	if t.closed {
		return nil
	}
	t.closed = true
	return t.listener.Close()
}

func (t *trial) until(what string, done func() bool) {
	for !done() {
		if time.Now().After(t.deadline) {
			fail("gave up waiting for %s", what)
		}
		t.wait()
	}
}

func (t *trial) dial() transport.Conn {
	c := t.dialer.Dial()
	t.conns = append(t.conns, c)
	return c
}

// connect returns both ends of a connection. The guest speaks first, as in a match.
func (t *trial) connect() (guest, host transport.Conn) {
	guest = t.dial()
	hello := pattern(len(t.conns), 20)
	guest.Send(transport.Reliable, hello)
	t.until("the listener to deliver a connection", func() bool {
		select {
		case host = <-t.listener.Incoming():
			return true
		default:
			if _, _, err := guest.Receive(); err != nil {
				fail("the dial failed: %w", err)
			}
			return false
		}
	})
	t.conns = append(t.conns, host)
	t.expect(host, hello)
	return guest, host
}

// bothWays runs a check on one connection, with each end as the sender in turn.
func (t *trial) bothWays(check func(from, to transport.Conn)) {
	guest, host := t.connect()
	check(guest, host)
	check(host, guest)
}

// expect reads the next reliable message.
func (t *trial) expect(c transport.Conn, want []byte) {
	t.until(fmt.Sprintf("a reliable message of %d bytes", len(want)), func() bool {
		channel, data, err := c.Receive()
		switch {
		case err != nil:
			fail("the connection ended before a message of %d bytes: %w", len(want), err)
		case data != nil && channel != transport.Reliable:
			fail("%d bytes came as a datagram, where a reliable message was due", len(data))
		case data != nil && !bytes.Equal(data, want):
			fail("a message of %d bytes was due, and %d other bytes came", len(want), len(data))
		}
		return data != nil
	})
}

// ending returns the error that ends a connection on which nothing more was sent.
func (t *trial) ending(c transport.Conn) (err error) {
	t.until("Receive to return an error", func() bool {
		var data []byte
		if _, data, err = c.Receive(); data != nil {
			fail("%d bytes came that were never sent", len(data))
		}
		return err != nil
	})
	return err
}

func (t *trial) expectClosed(c transport.Conn) {
	if err := t.ending(c); !errors.Is(err, transport.ErrClosed) {
		fail("the error does not wrap transport.ErrClosed: %w", err)
	}
}

// pattern returns bytes that differ with the seed.
func pattern(seed, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data) // it cannot fail
	return data
}

func signalled[T any](c <-chan T) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
