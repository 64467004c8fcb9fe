package relay

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/hostloop"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/spool"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/replay"
)

// room is one match. All but offer runs on its own goroutine.
type room struct {
	relay *Relay
	code  wire.Code // a secret, so the log has the entry's ID in its place
	entry store.Entry
	log   *slog.Logger

	host         *host.Host
	replay       *spool.File
	frames, sums scratch
	desyncs      int
	matched      bool // it was opened for a queue
	started      bool
	startBy      time.Time

	arrivals chan *guest
	taken    chan bool
	closed   chan struct{}
}

func newRoom(relay *Relay, code wire.Code, hello *protocol.Hello, matched bool) *room {
	r := &room{
		relay: relay, code: code, matched: matched, startBy: time.Now().Add(relay.config.Limits.Wait),
		entry:    store.Entry{ID: store.Digest(rand.Text()), Game: hello.Terms.Game, Version: hello.Terms.Version},
		arrivals: make(chan *guest), taken: make(chan bool), closed: make(chan struct{}),
	}
	r.log, r.replay = relay.log.With("match", r.entry.ID), relay.spool.Create(r.entry)
	r.frames.path = filepath.Join(relay.config.Data, scratchDir, r.entry.ID+".frames")
	r.sums.path = filepath.Join(relay.config.Data, scratchDir, r.entry.ID+".sums")
	limits, policy := relay.config.Limits, hello.Wishes
	if matched {
		policy.Quorum, r.startBy = 0, time.Now().Add(limits.JoinTimeout)
	}
	r.host = host.New(host.Config{
		Policy: policy, Seed: mathrand.Uint64(), Room: string(code), Timeout: limits.Timeout,
		MaxLogSize: limits.MatchBytes, MaxStateSize: limits.StateBytes,
		FrameDisk: &r.frames, SumDisk: &r.sums, Record: r.replay, OnDesync: r.onDesync, OnEnd: r.onEnd,
	})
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
	defer r.frames.remove()
	defer r.sums.remove()
	defer r.replay.Close()
	defer close(r.closed)
	// A fault that one match's bytes bring out must not end the others. Its players dial again, and hear that it is over.
	defer func() {
		if fault := recover(); fault != nil {
			r.relay.metrics.panics.Inc()
			r.log.Error("a match has panicked", "panic", fmt.Sprint(fault), "stack", string(debug.Stack()))
		}
	}()
	var why string
	hostloop.Run(r.host, r.arrivals, func(g *guest, wake chan<- struct{}) { r.taken <- r.admit(g, wake) }, func(status host.Status, took time.Duration) bool {
		r.observe(status, took)
		why = r.whyOver(status)
		return why == ""
	})
	_, err := r.host.Close(why)
	if err != nil {
		r.log.Error("the replay is cut short", "error", err)
	}
	status := r.host.Status()
	if status.DiskErr != nil {
		r.log.Error("the disk has failed a match's log; free some space in --data, or mend the disk", "error", status.DiskErr)
	}
	if status.Started {
		r.log.Info("match ended", "ticks", status.Verified, "desyncs", status.Desyncs, "why", why)
	}
}

func (r *room) observe(status host.Status, took time.Duration) {
	r.relay.metrics.update.Observe(took.Seconds())
	if status.Started && !r.started {
		r.started = true
		r.relay.metrics.matches.Inc()
		r.log.Info("match started", "game", r.entry.Game, "version", r.entry.Version, "players", status.Taken.Len(), "queued", r.matched)
	}
}

// whyOver returns "" while the room goes on.
func (r *room) whyOver(status host.Status) string {
	switch {
	case status.DiskErr != nil: // which names a path, and so is not for players
		return "the relay's disk has failed or is full, so the match cannot go on; start another, and tell the relay's operator"
	case status.Done:
		return "every player has left"
	case r.relay.hosting.Err() != nil || !r.started && r.relay.accepting.Err() != nil:
		return "the relay is shutting down; start another match"
	case !r.started && time.Now().After(r.startBy):
		return "the other players did not come in time; start another match"
	}
	return ""
}

func (r *room) admit(g *guest, wake chan<- struct{}) bool {
	if g.returning() && !r.host.Holds(g.hello.Token) {
		return false
	}
	before := r.host.Status().Taken
	g.conn.Notify(wake)
	g.hello.Pass = "" // the host keeps the hello
	if r.host.Admit(g.conn, g.hello) && g.subject != "" {
		r.replay.AddPlayer(store.Player{Subject: g.subject, Slots: r.host.Status().Taken &^ before})
	}
	return true
}

func (r *room) onEnd(slots lockstep.Slots, end *protocol.End) {
	r.relay.metrics.ends.WithLabelValues(reasonLabel(end.Reason)).Inc()
	if slots != 0 && end.Reason != protocol.Finished && end.Reason != protocol.Left {
		r.log.Info("a player's part ended", "slots", uint64(slots), "why", end.Text)
	}
}

func (r *room) onDesync(d *replay.Desync, file []byte) {
	r.desyncs++
	e := r.entry
	e.ID, e.Desync = fmt.Sprintf("%s-desync%d", e.ID, r.desyncs), true
	r.relay.metrics.desyncs.Inc()
	r.log.Warn("desync", "tick", d.Tick, "file", e.ID)
	r.relay.playing.Go(func() {
		f := r.relay.spool.Create(e)
		_, _ = f.Write(file) // it never fails
		f.Close()
	})
}
