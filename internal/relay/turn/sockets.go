package turn

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	pion "github.com/pion/turn/v5"
	"golang.org/x/time/rate"
)

var (
	errOnlyUDP = errors.New("only UDP from this relay's address family is carried, on a port that it chooses")
	errNoPort  = errors.New("no port is free")
)

// sockets opens the socket of each allocation.
type sockets struct {
	config       Config
	bind, public netip.Addr
	rule         peerRule

	ports            sync.Map // that are allocated
	carried, dropped atomic.Int64
}

func (*sockets) Validate() error { return nil }

func (*sockets) AllocateListener(pion.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errOnlyUDP
}

func (*sockets) AllocateConn(pion.AllocateConnConfig) (net.Conn, error) { return nil, errOnlyUDP }

func (s *sockets) AllocatePacketConn(request pion.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	if request.RequestedPort != 0 || request.Network != network(s.public) {
		return nil, nil, errOnlyUDP
	}
	const tries = 64
	count := int(s.config.LastPort-s.config.FirstPort) + 1
	start := rand.N(count)
	for i := range min(tries, count) {
		port := s.config.FirstPort + uint16((start+i)%count)
		conn, err := net.ListenUDP(request.Network, net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.bind, port)))
		if err == nil {
			return s.guard(conn, port), net.UDPAddrFromAddrPort(netip.AddrPortFrom(s.public, port)), nil
		}
	}
	return nil, nil, errNoPort
}

func network(addr netip.Addr) string {
	if addr.Is4() {
		return "udp4"
	}
	return "udp6"
}

func (s *sockets) allocated(port uint16) bool {
	_, ok := s.ports.Load(port)
	return ok
}

// burst is how many seconds of its rate an allocation may save up, which lets a snapshot through at once.
const burst = 8

func (s *sockets) guard(conn net.PacketConn, port uint16) *guarded {
	limit := func() *rate.Limiter { return rate.NewLimiter(rate.Limit(s.config.Rate), burst*s.config.Rate) }
	g := &guarded{PacketConn: conn, sockets: s, port: port, in: limit(), out: limit(), now: time.Now}
	s.ports.Store(port, g)
	return g
}

// guarded is an allocation's socket. It drops what the rate or the rule for peers forbids.
type guarded struct {
	net.PacketConn
	sockets *sockets
	port    uint16
	in, out *rate.Limiter
	now     func() time.Time
}

// headers makes a flood of tiny packets count for what it costs.
const headers = 48

func (g *guarded) admit(limit *rate.Limiter, size int, peer net.Addr) bool {
	udp, ok := peer.(*net.UDPAddr)
	if !ok || !g.sockets.rule.allowsPort(udp.AddrPort(), g.sockets.allocated) || !limit.AllowN(g.now(), size+headers) {
		g.sockets.dropped.Add(int64(size))
		return false
	}
	g.sockets.carried.Add(int64(size))
	return true
}

func (g *guarded) WriteTo(data []byte, peer net.Addr) (int, error) {
	if !g.admit(g.out, len(data), peer) {
		return len(data), nil
	}
	return g.PacketConn.WriteTo(data, peer)
}

func (g *guarded) ReadFrom(data []byte) (int, net.Addr, error) {
	for {
		n, peer, err := g.PacketConn.ReadFrom(data)
		if err != nil || g.admit(g.in, n, peer) {
			return n, peer, err
		}
	}
}

func (g *guarded) Close() error {
	g.sockets.ports.CompareAndDelete(g.port, g)
	return g.PacketConn.Close()
}
