package relay

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/hostloop"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
)

// room is one match, or a lobby with one match after another. All but offer runs on its own goroutine.
type room struct {
	relay   *Relay
	code    wire.Code // a secret, so the log has a match's ID in its place
	terms   protocol.Terms
	wishes  protocol.Policy
	isLobby bool
	matched bool // it was opened for a queue
	startBy time.Time
	match   *match // nil between two

	arrivals chan *guest
	taken    chan bool
	closed   chan struct{}
}

func newRoom(relay *Relay, code wire.Code, hello *protocol.Hello, matched bool) *room {
	r := &room{
		relay: relay, code: code, terms: hello.Terms, wishes: hello.Wishes, isLobby: hello.ForLobby(), matched: matched,
		startBy:  time.Now().Add(relay.config.Limits.Wait),
		arrivals: make(chan *guest), taken: make(chan bool), closed: make(chan struct{}),
	}
	if matched {
		r.wishes.Quorum, r.startBy = 0, time.Now().Add(relay.config.Limits.JoinTimeout)
	}
	return r
}

// offer hands a guest over. If it reports false, the room is closed or knows no such token, and the guest is untouched.
func (r *room) offer(g *guest) bool {
	select {
	case r.arrivals <- g:
	case <-r.closed:
		return false
	}
	select {
	case taken := <-r.taken:
		return taken
	case <-r.closed:
		return false
	}
}

func (r *room) run() {
	defer r.closeMatch()
	defer close(r.closed)
	// A fault that one match's bytes bring out must not end the others. Its players dial again, and hear that it is over.
	defer func() {
		if fault := recover(); fault != nil {
			log := r.relay.log
			if r.match != nil {
				log = r.match.log
			}
			r.relay.metrics.panics.Inc()
			log.Error("a match has panicked", "panic", fmt.Sprint(fault), "stack", string(debug.Stack()))
		}
	}()
	if r.isLobby {
		r.runLobby()
	} else {
		r.runMatch()
	}
}

func (r *room) closeMatch() {
	if r.match != nil {
		r.match.close()
	}
	r.match = nil
}

func (r *room) runMatch() {
	r.match = newMatch(r.relay, r.terms)
	config := r.match.hosting()
	config.Policy, config.Room = r.wishes, string(r.code)
	h := host.New(config)
	var why string
	hostloop.Run(h, r.arrivals, func(g *guest, wake chan<- struct{}) { r.taken <- r.admit(h, g, wake) }, func(status host.Status, took time.Duration) bool {
		r.relay.metrics.update.Observe(took.Seconds())
		r.match.observe(status, r.matched)
		if why = r.whyOver(status.Done, status.Started); status.DiskErr != nil { // which names a path, and so is not for players
			why = "the relay's disk has failed or is full, so the match cannot go on; start another, and tell the relay's operator"
		}
		return why == ""
	})
	_, err := h.Close(why)
	r.match.report(h.Status(), why, err)
}

// whyOver returns "" while the room goes on.
func (r *room) whyOver(deserted, playing bool) string {
	switch {
	case deserted:
		return "every player has left"
	case r.relay.hosting.Err() != nil || !playing && r.relay.accepting.Err() != nil:
		return "the relay is shutting down; start another match"
	case !playing && time.Now().After(r.startBy):
		return "the other players did not come in time; start another match"
	}
	return ""
}

func (r *room) admit(h *host.Host, g *guest, wake chan<- struct{}) bool {
	if g.returning() && !h.Holds(g.hello.Token) {
		return false
	}
	before := h.Status().Taken
	g.conn.Notify(wake)
	g.hello.Pass = "" // the host keeps the hello
	if h.Admit(g.conn, g.hello) {
		r.match.addPlayer(g.subject, h.Status().Taken&^before)
	}
	return true
}
