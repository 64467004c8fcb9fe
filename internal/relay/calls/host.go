// Package calls passes signalling between the hosts that are listed at one relay and the guests who call them.
// It reads none of it, and bounds all of it.
package calls

import (
	"context"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	maxCalls          = 128 // to one host at once
	maxCallsPerSource = 32
	// maxBacklog of unsent bytes stops new calls, well before the host would be dropped for not reading.
	maxBacklog = 256 << 10
	// maxChatter is how many messages a host may send between two of the relay's.
	maxChatter = 4096
)

// Host is a listed host's connection, which must be safe for concurrent use.
type Host struct {
	conn  transport.Conn
	quota *limit.Quota
	done  chan struct{}

	mu     sync.Mutex
	calls  map[uint64]*call
	lastID uint64
}

// NewHost returns a Host, which must be served.
func NewHost(conn transport.Conn) *Host {
	return &Host{conn: conn, quota: limit.NewQuota(maxCallsPerSource, maxCalls), done: make(chan struct{}), calls: map[uint64]*call{}}
}

// Serve passes the host's messages on until its connection is over, and says why. The reason Left is the host's own goodbye.
func (h *Host) Serve(ctx context.Context) *protocol.End {
	defer close(h.done)
	wake, beat := make(chan struct{}, 1), time.NewTicker(wire.ListedInterval)
	defer beat.Stop()
	h.conn.Notify(wake)
	h.send(wire.Direct{Kind: wire.Listed})
	for heard, chatter := time.Now(), 0; ; {
		_, data, err := h.conn.Receive()
		switch {
		case err != nil:
			return protocol.Endf(protocol.TimedOut, "the connection has ended")
		case chatter > maxChatter:
			return protocol.Endf(protocol.Violation, "a host may send %d messages in %v; connect with package netplay/relay", maxChatter, wire.ListedInterval)
		case data != nil:
			heard, chatter = time.Now(), chatter+1
			if end := h.handle(data); end != nil {
				return end
			}
			continue
		}
		select {
		case <-wake:
		case <-beat.C:
			if time.Since(heard) > wire.ListedSilence {
				return protocol.Endf(protocol.TimedOut, "the host was silent for %v; list it again", wire.ListedSilence)
			}
			chatter = 0
			h.send(wire.Direct{Kind: wire.Listed})
		case <-ctx.Done():
			return protocol.Endf(protocol.TimedOut, "the relay is shutting down; try again in a moment")
		}
	}
}

func (h *Host) handle(data []byte) *protocol.End {
	if !wire.IsDirect(data) {
		message, _ := new(protocol.Codec).Decode(data) // a heartbeat, or of a later release
		if _, ok := message.(*protocol.End); ok {
			return protocol.Endf(protocol.Left, "the host has stopped listening")
		}
		return nil
	}
	m, err := wire.ParseDirect(data)
	if err != nil {
		return protocol.Endf(protocol.Violation, "%v", err)
	}
	h.mu.Lock()
	c := h.calls[m.Call]
	h.mu.Unlock()
	switch {
	case c == nil: // the guest has just hung up
	case m.Kind == wire.HangUp:
		c.end(protocol.Endf(protocol.TimedOut, "the host hung up; try again"))
	case m.Kind == wire.Signal:
		c.toGuest(m.Text)
	}
	return nil
}

func (h *Host) send(m wire.Direct) { h.conn.Send(transport.Reliable, m.Encode()) }

// Call connects a guest to the host until either hangs up. It returns what to tell the guest, or nil if the guest hung up.
// servers is asked once for each end.
func (h *Host) Call(guest transport.Conn, source limit.Source, servers func() []signalling.Server) *protocol.End {
	if h.conn.Buffered() > maxBacklog || h.quota.Take(source) != limit.Granted {
		return protocol.Endf(protocol.Full, "a host takes %d calls at once, and %d from one address, and this one is busy; try again in a moment", maxCalls, maxCallsPerSource)
	}
	defer h.quota.Release(source)
	c := &call{guest: guest, ended: make(chan *protocol.End, 1)}
	id := h.add(c)
	defer h.remove(id)
	guest.Send(transport.Reliable, wire.Direct{Kind: wire.Ring, Servers: servers()}.Encode())
	h.send(wire.Direct{Kind: wire.Ring, Call: id, Servers: servers()})
	return c.serve(h.done, func(text string) { h.send(wire.Direct{Kind: wire.Signal, Call: id, Text: text}) })
}

func (h *Host) add(c *call) uint64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID++
	h.calls[h.lastID] = c
	return h.lastID
}

func (h *Host) remove(id uint64) {
	h.mu.Lock()
	delete(h.calls, id)
	h.mu.Unlock()
	h.send(wire.Direct{Kind: wire.HangUp, Call: id})
}
