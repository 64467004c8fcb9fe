package quic

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/netplay/transport"
)

// path is a connection to one of the host's addresses, on a socket of its own.
type path struct {
	to        *net.UDPAddr
	socket    *socket
	transport *quicgo.Transport
	conn      *quicgo.Conn
}

// openPath shakes hands. It calls refused when nothing listens there, and goes on trying until the context ends.
// Silence for as long as silenceLimit counts as that, unless it is 0.
func openPath(ctx context.Context, to *net.UDPAddr, secure *tls.Config, silenceLimit time.Duration, refused func()) (*path, error) {
	s, err := newSocket(to)
	if err != nil {
		return nil, explain(err)
	}
	p := &path{to: to, socket: s, transport: &quicgo.Transport{Conn: s}}
	if silenceLimit > 0 {
		defer time.AfterFunc(silenceLimit, func() {
			if !s.heard.Load() {
				s.noteRefusal()
			}
		}).Stop()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		p.conn, err = p.transport.Dial(ctx, to, secure, settings(-1))
	}()
	wasRefused := false
	select {
	case <-done:
	case <-s.refused:
		wasRefused = true
		refused()
		<-done
	}
	if err == nil {
		return p, nil
	}
	p.close()
	switch timeout, ok := errors.AsType[net.Error](err); {
	case !ok || !timeout.Timeout():
		return nil, explain(err)
	case wasRefused:
		return nil, goneError(to)
	}
	return nil, fmt.Errorf("quic: nothing answers at %s; check the invite, or use WebSocket if UDP is blocked: %w", to, err)
}

func goneError(to *net.UDPAddr) error {
	return fmt.Errorf("quic: %w, %s; check the invite, and that the host is running", transport.ErrGone, to)
}

func (p *path) close() {
	if p.conn != nil {
		hangUp(p.conn, closedOnPurpose)
	}
	_ = errors.Join(p.transport.Close(), p.socket.Close()) // nothing more is wanted of them
}

// settleTime is longer than a host at play is ever silent.
const settleTime = 150 * time.Millisecond

// awaitGone reports true once the host's machine has refused a packet and the host has fallen silent, or false when the context ends.
func (p *path) awaitGone(ctx context.Context) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-p.socket.refused:
		}
		// A refusal overtakes the packets that wait in the socket, and the host's farewell may be among them.
		if !sleep(ctx, settleTime) {
			return false
		}
		heard := p.conn.ConnectionStats().PacketsReceived
		if !sleep(ctx, settleTime) {
			return false
		}
		if p.conn.ConnectionStats().PacketsReceived == heard && p.conn.Context().Err() == nil {
			return true
		}
	}
}

func sleep(ctx context.Context, d time.Duration) (whole bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
