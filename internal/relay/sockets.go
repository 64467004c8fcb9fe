package relay

import (
	"net"
	"net/netip"
	"sync"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
)

// spareSockets is how far past the limits on connections TCP sockets may go: those are the ones that get told why.
const spareSockets = 32

// limitedListener closes sockets unread past the limits, so that those which never finish a request are bounded too.
type limitedListener struct {
	net.Listener
	direct, proxied *limit.Quota
	proxies         []netip.Prefix
}

func limitSockets(l net.Listener, limits Limits, proxies []netip.Prefix) net.Listener {
	all := limits.Connections + spareSockets
	return &limitedListener{l, limit.NewQuota(limits.PerAddress+spareSockets, all), limit.NewQuota(all, all), proxies}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		quota, source := l.direct, limit.SourceOf(conn.RemoteAddr().String())
		if isProxy(conn.RemoteAddr().String(), l.proxies) {
			quota = l.proxied
		}
		if quota.Take(source) == limit.Granted {
			return &countedConn{conn, sync.OnceFunc(func() { quota.Release(source) })}, nil
		}
		_ = conn.Close() // nothing was written
	}
}

type countedConn struct {
	net.Conn
	release func()
}

func (c *countedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
