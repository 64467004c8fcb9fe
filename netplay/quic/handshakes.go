package quic

import (
	"context"
	"net"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
)

const (
	maxHandshakes = 1024
	// maxHandshakesEach is for one proven address, and for all unproven ones together.
	maxHandshakesEach = 64
)

// handshakes bounds the connections that no host has seen yet. quic-go sets one up for every first packet,
// even from a forged address, and keeps it for five seconds.
type handshakes struct {
	quota *limit.Quota
	each  int
}

func newHandshakes(each int) handshakes { return handshakes{limit.NewQuota(each, maxHandshakes), each} }

// crowded reports whether a newcomer must first prove its address, which costs it a round trip.
func (h handshakes) crowded(net.Addr) bool { return h.quota.Held() >= h.each }

type endKey struct{}

func (h handshakes) begin(ctx context.Context, client *quicgo.ClientInfo) (context.Context, error) {
	var source limit.Source
	if client.AddrVerified {
		source = limit.SourceOf(client.RemoteAddr.String())
	}
	if h.quota.Take(source) != limit.Granted {
		return nil, errBusy
	}
	handshake, end := context.WithCancel(ctx)
	context.AfterFunc(handshake, func() { h.quota.Release(source) })
	return context.WithValue(ctx, endKey{}, end), nil
}

// endHandshake stops counting a connection that has been accepted.
func endHandshake(conn *quicgo.Conn) { conn.Context().Value(endKey{}).(context.CancelFunc)() }
