package release

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/lockstep/lockstep/guard/internal/rig"
)

// proxy passes TCP connections on to a server, until it is told to cut them.
type proxy struct {
	address string // the server's URL, with the proxy's port

	mu    sync.Mutex
	conns []net.Conn
}

func newProxy(t *testing.T, address string) *proxy {
	u := rig.Must(url.Parse(address))
	server, listener := u.Host, rig.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	u.Host = listener.Addr().String()
	p := &proxy{address: u.String()}
	t.Cleanup(func() {
		_ = listener.Close()
		p.cut()
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := new(net.Dialer).DialContext(t.Context(), "tcp", server)
			if err != nil {
				_ = near.Close()
				continue
			}
			p.mu.Lock()
			p.conns = append(p.conns, near, far)
			p.mu.Unlock()
			go forward(near, far)
			go forward(far, near)
		}
	}()
	return p
}

func forward(to, from net.Conn) {
	_, _ = io.Copy(to, from) // the players report what a failure does to them
	_ = to.Close()
}

// cut breaks the connections that are open. New ones are still taken.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, conn := range p.conns {
		_ = conn.Close()
	}
	p.conns = nil
}
