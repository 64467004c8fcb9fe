// Package hostloop runs a host on the wall clock, for a process that has no game loop to call it from.
package hostloop

import (
	"context"
	"time"

	"github.com/lockstep/lockstep/internal/host"
	"github.com/lockstep/lockstep/internal/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Arrival is a connection for the match.
type Arrival struct {
	Conn  transport.Conn
	Hello *protocol.Hello // nil if it has not been read
}

// Run updates the host whenever something arrives or is due, until all its members have gone or the context ends.
// watch is called after each update, and may use the host. The caller closes the host.
func Run(ctx context.Context, h *host.Host, arrivals <-chan Arrival, watch func(host.Status)) {
	wake, timer := make(chan struct{}, 1), time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case a := <-arrivals:
			if a.Conn.Notify(wake); a.Hello == nil {
				h.Accept(a.Conn)
			} else {
				h.Admit(a.Conn, a.Hello)
			}
		case <-wake:
		case <-timer.C:
		}
		timer.Reset(h.Update(time.Now()))
		status := h.Status()
		if watch(status); status.Done {
			return
		}
	}
}

// AwaitHello waits for a connection's hello. If it returns nil, it has refused and closed the connection.
func AwaitHello(ctx context.Context, conn transport.Conn) *protocol.Hello {
	ctx, cancel := context.WithTimeout(ctx, host.HelloTimeout)
	defer cancel()
	wake := make(chan struct{}, 1)
	for conn.Notify(wake); ; {
		hello, end := host.ReadHello(conn)
		if hello != nil {
			return hello
		}
		if end == nil {
			select {
			case <-wake:
				continue
			case <-ctx.Done():
				end = protocol.Endf(protocol.TimedOut, "the host stopped waiting for a hello; try again")
			}
		}
		host.Refuse(conn, end)
		return nil
	}
}
