//go:build !wasm

package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// patience only bounds a test that has failed.
const patience = time.Minute

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestALookUpThatHangsDoesNotHoldUpAClose(t *testing.T) {
	asked, system := make(chan bool), net.DefaultResolver
	defer func() { net.DefaultResolver = system }()
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		select {
		case asked <- true:
			<-t.Context().Done()
		case <-t.Context().Done():
		}
		return nil, net.ErrClosed
	}}
	conn := must(NewDialer("quic://host.invalid:7777", nil)).Dial().(*pipe.Conn)
	select {
	case <-asked:
	case <-conn.Context().Done():
		t.Skip("this system does not look names up in DNS")
	}
	conn.Fail(transport.ErrClosed) // as it does by itself once it has lingered
	select {
	case <-conn.Close():
	case <-time.After(patience):
		t.Error("the connection waits for the look-up")
	}
}

func TestHandshakesThatStallAreBounded(t *testing.T) {
	l := must(listen(Config{}, newHandshakes(4)))
	defer l.Close() //nolint:errcheck // the test is over
	stalled, refused := make(chan bool), make(chan error, 1)
	dialer := must(NewDialer(l.Invite(""), nil))
	dialer.tls.VerifyConnection = func(tls.ConnectionState) error {
		stalled <- true
		<-t.Context().Done()
		return net.ErrClosed
	}
	// The server forgets a handshake after five seconds, so a slow machine may need more than the limit.
	for range 100 {
		go func() {
			_, err := quicgo.DialAddr(t.Context(), l.Addr().String(), dialer.tls, settings(-1))
			if t.Context().Err() == nil {
				refused <- explain(err)
			}
		}()
		select {
		case <-stalled:
		case err := <-refused:
			if !strings.Contains(err.Error(), "too busy") {
				t.Error(err)
			}
			return
		}
	}
	t.Error("none was refused")
}

func TestConnectionsThatAreUpCountAsNoHandshake(t *testing.T) {
	l := must(listen(Config{}, newHandshakes(4)))
	dialer := must(NewDialer(l.Invite(""), nil))
	for i := range 20 {
		conn := dialer.Dial().(*pipe.Conn)
		conn.Send(transport.Reliable, []byte{1})
		select {
		case <-l.Incoming():
		case <-conn.Context().Done():
			_, _, err := conn.Receive()
			t.Fatalf("connection %d: %v", i, errors.Join(err, l.Close()))
		}
	}
	if err := l.Close(); err != nil {
		t.Error(err)
	}
}

func TestAcknowledgementsTravelWithDatagrams(t *testing.T) {
	l := must(Listen(Config{}))
	defer l.Close() //nolint:errcheck // the test is over
	p := must(must(NewDialer(l.Invite(""), nil)).connect(t.Context()))
	defer p.close()
	conn, near := p.conn, pipe.New()
	go serve(near, conn, must(conn.OpenStream()))
	defer near.Fail(transport.ErrClosed)
	near.Send(transport.Reliable, []byte("hello"))
	far, wake := <-l.Incoming(), make(chan struct{}, 1)
	near.Notify(wake)
	far.Notify(wake)
	pass := func(from, to transport.Conn) {
		from.Send(transport.Datagram, []byte("tick"))
		for channel, data, err := to.Receive(); channel != transport.Datagram || data == nil; channel, data, err = to.Receive() {
			if err != nil {
				t.Fatal(err)
			} else if data == nil {
				<-wake
			}
		}
		time.Sleep(time.Millisecond) // as between ticks, so that a bare acknowledgement would go first
	}
	// The scheduler can part the two now and then, so the best round counts.
	const trips = 20
	for range 100 {
		before := conn.ConnectionStats().PacketsSent
		for range trips {
			pass(near, far)
			pass(far, near)
		}
		if conn.ConnectionStats().PacketsSent-before <= trips+2 {
			return
		}
	}
	t.Error("every round took more packets than it had datagrams")
}
