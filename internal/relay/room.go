package relay

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/host"
	"github.com/lockstep/lockstep/internal/protocol"
	"github.com/lockstep/lockstep/internal/relay/spool"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/wire"
	"github.com/lockstep/lockstep/replay"
)

// room is one match. All but offer runs on its own goroutine.
type room struct {
	relay *Relay
	code  wire.Code // a secret, so the log has the entry's ID in its place
	entry store.Entry
	log   *slog.Logger

	host    *host.Host
	replay  *spool.File
	desyncs int
	matched bool
	startBy time.Time

	arrivals chan *guest
	taken    chan bool
	wake     chan struct{}
	closed   chan struct{}
}

func newRoom(r *Relay, code wire.Code, hello *protocol.Hello, matched bool) *room {
	m := &room{
		relay: r, code: code, matched: matched, startBy: time.Now().Add(r.config.Limits.Wait),
		entry:    store.Entry{ID: store.Digest(rand.Text()), Game: hello.Terms.Game, Version: hello.Terms.Version},
		arrivals: make(chan *guest), taken: make(chan bool), wake: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	m.log, m.replay = r.log.With("match", m.entry.ID), r.spool.Create(m.entry)
	limits, policy := r.config.Limits, hello.Wishes
	if matched {
		policy.Quorum, m.startBy = 0, time.Now().Add(limits.Muster)
	}
	m.host = host.New(host.Config{
		Policy: policy, Seed: mathrand.Uint64(), Room: string(code), Timeout: limits.Timeout,
		MaxLogSize: limits.MatchBytes, MaxStateSize: limits.StateBytes,
		Record: m.replay, OnDesync: m.onDesync, OnEnd: m.onEnd,
	})
	return m
}

// offer hands a guest over. If it reports false, the room is closed or knows no such token, and the guest is untouched.
func (m *room) offer(g *guest) bool {
	select {
	case m.arrivals <- g:
	case <-m.closed:
		return false
	}
	select {
	case taken := <-m.taken:
		return taken
	case <-m.closed:
		return false
	}
}

func (m *room) run() {
	defer m.replay.Close()
	defer close(m.closed)
	// A fault that one match's bytes bring out must not end the others. Its players dial again, and hear that it is over.
	defer func() {
		if fault := recover(); fault != nil {
			m.relay.metrics.panics.Inc()
			m.log.Error("a match has panicked", "panic", fmt.Sprint(fault), "stack", string(debug.Stack()))
		}
	}()
	why := m.play()
	_, err := m.host.Close(why)
	if err != nil {
		m.log.Error("the replay is cut short", "error", err)
	}
	if status := m.host.Status(); status.Started {
		m.log.Info("match ended", "ticks", status.Verified, "desyncs", status.Desyncs, "why", why)
	}
}

// play returns why the room is over.
func (m *room) play() string {
	timer, started := time.NewTimer(0), false
	defer timer.Stop()
	for {
		select {
		case g := <-m.arrivals:
			m.taken <- m.admit(g)
		case <-m.wake:
		case <-timer.C:
		}
		now := time.Now()
		timer.Reset(m.host.Update(now))
		m.relay.metrics.update.Observe(time.Since(now).Seconds())
		status := m.host.Status()
		if status.Started && !started {
			started = true
			m.relay.metrics.matches.Inc()
			m.log.Info("match started", "game", m.entry.Game, "version", m.entry.Version, "players", status.Taken.Len(), "queued", m.matched)
		}
		// The host asks for an update at least ten times a second, so these need no case in the select.
		switch {
		case status.Done:
			return "every player has left"
		case m.relay.hosting.Err() != nil || !started && m.relay.accepting.Err() != nil:
			return "the relay is shutting down; start another match"
		case !started && now.After(m.startBy):
			return "the other players did not come in time; start another match"
		}
	}
}

func (m *room) admit(g *guest) bool {
	if g.returning() && !m.host.Holds(g.hello.Token) {
		return false
	}
	before := m.host.Status().Taken
	g.conn.Notify(m.wake)
	g.hello.Pass = "" // the host keeps the hello
	if m.host.Admit(g.conn, g.hello) && g.subject != "" {
		m.replay.AddPlayer(store.Player{Subject: g.subject, Slots: m.host.Status().Taken &^ before})
	}
	return true
}

func (m *room) onEnd(slots lockstep.Slots, end *protocol.End) {
	m.relay.metrics.ends.WithLabelValues(reasonLabel(end.Reason)).Inc()
	if slots != 0 && end.Reason != protocol.Finished && end.Reason != protocol.Left {
		m.log.Info("a player's part ended", "slots", uint64(slots), "why", end.Text)
	}
}

func (m *room) onDesync(d *replay.Desync, file []byte) {
	m.desyncs++
	e := m.entry
	e.ID, e.Desync = fmt.Sprintf("%s-desync%d", e.ID, m.desyncs), true
	m.relay.metrics.desyncs.Inc()
	m.log.Warn("desync", "tick", d.Tick, "file", e.ID)
	m.relay.playing.Go(func() {
		f := m.relay.spool.Create(e)
		_, _ = f.Write(file) // it never fails
		f.Close()
	})
}
