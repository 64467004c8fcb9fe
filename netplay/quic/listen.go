package quic

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Config is how to listen. The zero Config takes a free port on loopback.
type Config struct {
	// Address is a host and port. With no host it is on loopback; write 0.0.0.0:7777 to be reached from other machines.
	Address string
	// TLS has the certificate of a server with a name. If it is nil, a new one is made and pinned in the invite.
	TLS *tls.Config
}

// Listener is a [transport.Listener] on a UDP port.
type Listener struct {
	door      *pipe.Door
	socket    *net.UDPConn
	transport *quicgo.Transport
	pin       string
	serving   sync.WaitGroup
	close     func() error
}

// streamTimeout is how long a new connection may take to open its stream.
const streamTimeout = 10 * time.Second

// Listen opens the port.
func Listen(config Config) (*Listener, error) {
	return listen(config, newHandshakes(maxHandshakesEach))
}

func listen(config Config, pending handshakes) (*Listener, error) {
	l := &Listener{door: pipe.NewDoor()}
	if err := l.open(config, pending); err != nil {
		return nil, fmt.Errorf("quic: cannot listen: %w", err)
	}
	return l, nil
}

func (l *Listener) open(config Config, pending handshakes) (err error) {
	secure := config.TLS.Clone()
	if secure == nil {
		certificate, err := selfSigned()
		if err != nil {
			return err
		}
		secure, l.pin = &tls.Config{Certificates: []tls.Certificate{certificate}}, pinOf(certificate.Certificate[0])
	}
	secure.NextProtos = []string{alpn}
	address, err := pipe.ListenAddress(config.Address)
	if err != nil {
		return err
	}
	resolved, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return err
	}
	if l.socket, err = net.ListenUDP("udp", resolved); err != nil {
		return err
	}
	l.transport = &quicgo.Transport{Conn: l.socket, VerifySourceAddress: pending.crowded, ConnContext: pending.begin}
	listener, err := l.transport.Listen(secure, settings(1))
	if err != nil {
		return errors.Join(err, l.transport.Close(), l.socket.Close())
	}
	l.serving.Go(func() {
		for conn, err := listener.Accept(context.Background()); err == nil; conn, err = listener.Accept(context.Background()) {
			endHandshake(conn)
			l.serving.Go(func() { l.admit(conn) })
		}
	})
	l.close = sync.OnceValue(func() error {
		l.door.Close()
		defer l.serving.Wait()
		return errors.Join(listener.Close(), l.transport.Close(), l.socket.Close())
	})
	return nil
}

// admit hands the connection over before it has said anything, so that the host's limits cover idle ones too.
func (l *Listener) admit(conn *quicgo.Conn) {
	entered := l.door.Enter(conn.RemoteAddr().String(), func(c *pipe.Conn) {
		defer c.Finish()
		ctx, cancel := context.WithTimeout(c.Context(), streamTimeout)
		defer cancel()
		if stream, err := conn.AcceptStream(ctx); err != nil {
			c.Fail(explain(err))
			hangUp(conn, closedOnError)
		} else {
			serve(c, conn, stream)
		}
	})
	if !entered {
		hangUp(conn, closedBusy)
	}
}

func selfSigned() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	// The pin is all that is checked, so names and dates would mean nothing.
	template := &x509.Certificate{NotAfter: time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

// Addr returns the address that it listens on.
func (l *Listener) Addr() net.Addr { return l.socket.LocalAddr() }

// Invite returns the text that a guest gives to [NewDialer]. address is the host and port by which guests reach
// this machine, or empty for the one that it listens on.
func (l *Listener) Invite(address string) string {
	if address == "" {
		address = l.Addr().String()
	}
	if l.pin == "" {
		return scheme + address
	}
	return scheme + address + "#" + l.pin
}

// Incoming implements [transport.Listener]. Each connection has a method RemoteAddr() string.
func (l *Listener) Incoming() <-chan transport.Conn { return l.door.Incoming() }

// Close implements [transport.Listener].
func (l *Listener) Close() error { return l.close() }
