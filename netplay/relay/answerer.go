package relay

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// The pause before a lost relay is dialled again doubles between these.
	firstPause, longestPause = 100 * time.Millisecond, 3 * time.Second
	// maxUnanswered is how many calls may wait for the listener.
	maxUnanswered = 128
)

var errAnswererClosed = errors.New("relay: the Answerer is closed")

// Answerer is the signalling for webrtc.Listen that lists a host at a relay, under a code. It keeps one quiet connection
// to the relay, and if that is lost, it dials again and keeps its code. It is safe for concurrent use, and only Answer waits.
type Answerer struct {
	relay  DirectConfig
	dialer transport.Dialer
	code   wire.Code
	calls  chan *incomingCall
	ctx    context.Context
	stop   context.CancelCauseFunc

	mu     sync.Mutex
	listed bool
	err    error
}

// NewAnswerer starts to list a new code. The caller must Close it, which a webrtc.Listener does.
func NewAnswerer(relay DirectConfig) (*Answerer, error) {
	way, err := newRoute(relay.Address)
	if err != nil {
		return nil, fmt.Errorf("relay: %w", err)
	}
	secret := wire.NewSecret()
	a := &Answerer{relay: relay, dialer: way.dialer, code: secret.Code(), calls: make(chan *incomingCall, maxUnanswered)}
	a.ctx, a.stop = context.WithCancelCause(context.Background())
	go a.run(relay.hello(wire.Request{Verb: wire.VerbHost, Secret: secret}))
	return a, nil
}

// Code returns what guests give to [NewCaller], as in 7KQ2-M9XD. It never changes, and works once [Answerer.Listed] is true.
func (a *Answerer) Code() string { return string(a.code) }

// Listed reports whether guests can call now. If not, the error is why the last try failed, or nil during the first.
// The Answerer goes on trying, unless it is closed or the error wraps [netplay.ErrRefused].
func (a *Answerer) Listed() (bool, error) {
	if a.ctx.Err() != nil {
		return false, context.Cause(a.ctx)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.listed, a.err
}

// Answer implements [signalling.Answerer].
func (a *Answerer) Answer(ctx context.Context) (signalling.Call, error) {
	select {
	case call := <-a.calls:
		return call, nil
	case <-a.ctx.Done():
		return nil, context.Cause(a.ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close implements [signalling.Answerer].
func (a *Answerer) Close() error {
	a.stop(errAnswererClosed)
	return nil
}

func (a *Answerer) setStatus(listed bool, err error) (wasListed bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	wasListed, a.listed, a.err = a.listed, listed, err
	return wasListed
}

func (a *Answerer) run(hello *protocol.Hello) {
	for pause := firstPause; a.ctx.Err() == nil; pause = min(2*pause, longestPause) {
		l := openLine(a.dialer, hello)
		err := a.serve(l)
		if a.ctx.Err() != nil { // so that the relay can tell callers that the host is gone for good
			l.conn.Send(transport.Reliable, new(protocol.Codec).Encode(&protocol.End{Reason: protocol.Left}))
		}
		l.conn.Close()
		if errors.Is(err, netplay.ErrRefused) {
			a.stop(err)
		}
		if a.setStatus(false, err) {
			pause = firstPause
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)): // spread out, since a relay that restarts loses all its hosts at once
		case <-a.ctx.Done():
		}
	}
}

// serve handles one connection to the relay, and returns why it ended.
func (a *Answerer) serve(l *line) error {
	calls := incomingCalls{line: l, open: map[uint64]*incomingCall{}}
	defer calls.endAll()
	for {
		ctx, cancel := context.WithTimeout(a.ctx, wire.ListedSilence)
		m, err := l.next(ctx)
		cancel()
		switch m.Kind {
		case wire.Listed:
			a.setStatus(true, nil)
			l.conn.Send(transport.Reliable, wire.Heartbeat())
		case wire.Ring:
			if len(a.calls) < cap(a.calls) {
				a.calls <- calls.add(m)
			} else {
				l.send(wire.Direct{Kind: wire.HangUp, Call: m.Call})
			}
		case wire.Signal:
			calls.deliver(m)
		case wire.HangUp:
			calls.end(m.Call)
		}
		if err != nil {
			return err
		}
	}
}
