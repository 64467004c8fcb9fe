// Package hostloop runs a host on the wall clock, for a process that has no game loop to call it from.
package hostloop

import (
	"context"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Host is one of a match or of a lobby, with its kind of status.
type Host[S any] interface {
	Update(now time.Time) (next time.Duration)
	Status() S
}

// Run updates the host whenever a connection has news or something is due, which is at least ten times a second.
// It calls admit for each arrival, with the channel for its connection to notify, and after each update it calls watch,
// with the time that the update took. Both may use the host. It returns once watch reports false.
func Run[A, S any](h Host[S], arrivals <-chan A, admit func(A, chan<- struct{}), watch func(S, time.Duration) bool) {
	wake, timer := make(chan struct{}, 1), time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case a := <-arrivals:
			admit(a, wake)
		case <-wake:
		case <-timer.C:
		}
		now := time.Now()
		timer.Reset(h.Update(now))
		if !watch(h.Status(), time.Since(now)) {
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
