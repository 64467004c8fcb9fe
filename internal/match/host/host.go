// Package host orders the inputs of one match, and compares its checksums. It knows nothing of the game.
//
// It has no sockets, goroutines or clocks: connections that never block and the time go in.
// A Host is not safe for concurrent use.
package host

import (
	"cmp"
	"io"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

// DefaultTimeout outlasts a minute in a debugger or a background tab.
const DefaultTimeout = 90 * time.Second

// Config is how a match is hosted. The first player to be admitted decides the game and the setup.
type Config struct {
	Policy protocol.Policy
	Seed   uint64
	Room   string // told to the players
	// Lobby says that the match is a lobby's, which seats its members and has the Level at hand.
	Lobby bool
	Level []byte

	Timeout       time.Duration // for a player who is silent, or holds the match up; 0 means DefaultTimeout
	MaxSpectators int           // 0 means 16, and less means none
	MaxLogSize    int           // the match ends when its log has this many bytes; 0 means the protocol's limit
	MaxStateSize  int           // of a level, snapshot or capture; 0 means the protocol's limit

	// Record gets the replay of every verified tick, a second at a time. Its Write must not block.
	Record io.Writer
	// FrameDisk and SumDisk keep the older frames and agreed checksums. Without both, all stay in memory.
	FrameDisk, SumDisk protocol.Disk
	// OnDesync gets each desync file.
	OnDesync func(desync *replay.Desync, file []byte)
	// OnEnd is told why each connection was refused, and each member's part ended. Slots is empty if it had none.
	OnEnd func(slots lockstep.Slots, end *protocol.End)
}

// Host runs one match. Its parts own their fields and know nothing of it: it passes each what it needs from the others.
type Host struct {
	config Config
	rate   tickRate // 0 until somebody is admitted

	now     time.Duration // leaves out the host's own pauses
	updated time.Time

	pending   pendingConns
	admission admission
	transfers transfers
	level     levelFetch
	sequencer sequencer
	clock     clock
	verifier  verifier
	snapshots snapshots
	desyncs   desyncs
	recording recording
	sender    sender
	governor  governor
	pair      pair
	presence  presence
	feed      feed

	// progressed is when the match last got anywhere.
	progressed  time.Duration
	confirmedAt time.Duration
	waiting     lockstep.Slots

	ownerToken protocol.Token // zero without a lobby
	awaited    lockstep.Slots

	codec   protocol.Codec
	diskErr error
}

// New returns a host that waits for players.
func New(config Config) *Host {
	config.Timeout, config.MaxSpectators = cmp.Or(config.Timeout, DefaultTimeout), cmp.Or(config.MaxSpectators, 16)
	config.MaxLogSize = min(cmp.Or(config.MaxLogSize, protocol.MaxLogSize), protocol.MaxLogSize)
	config.MaxStateSize = min(cmp.Or(config.MaxStateSize, protocol.MaxStateSize), protocol.MaxStateSize)
	h := &Host{
		config:    config,
		admission: admission{maxSpectators: config.MaxSpectators},
		transfers: transfers{maxSize: config.MaxStateSize},
		recording: recording{to: config.Record},
	}
	h.sender = sender{
		rollback: config.Policy.Rollback, sendEvery: config.Policy.SendEvery, hasDeadline: config.Policy.Deadline > 0,
		seq: &h.sequencer, clock: &h.clock, pair: &h.pair, feed: &h.feed,
	}
	return h
}

// open sets up the parts that depend on the match's terms.
func (h *Host) open(terms protocol.Terms) {
	policy := h.config.Policy
	h.rate = tickRate(terms.TickRate)
	h.level = newLevelFetch(terms.Level)
	if h.config.Lobby {
		h.level.data, h.level.complete = h.config.Level, true
	}
	h.sequencer = newSequencer(terms.Players, h.rate, policy.Ticks, h.config.MaxLogSize)
	h.sequencer.bots.allowed = policy.Bots
	h.clock = clock{rate: h.rate, rollback: policy.Rollback, deadline: policy.Deadline}
	h.verifier = verifier{rate: h.rate, hasDeadline: policy.Deadline > 0}
	h.snapshots = snapshots{rate: h.rate, feed: &h.feed}
	h.sender.rate = h.rate
	h.governor = newGovernor(h.rate, policy.Deadline > 0)
	h.pair = pair{allowed: policy.Rollback == 0 && policy.Deadline == 0}
	h.presence = presence{rate: h.rate, delayed: policy.SpectatorDelay > 0}
	h.feed = newFeed(h.rate, policy)
}

// Update reads all connections, confirms what it can and sends what is due.
// It returns how soon to call it again if nothing arrives before then.
func (h *Host) Update(now time.Time) (next time.Duration) {
	defer h.catchDiskError()
	h.spill()
	var elapsed time.Duration
	if !h.updated.IsZero() {
		elapsed = max(0, now.Sub(h.updated))
	}
	h.updated, h.now = now, h.now+min(elapsed, protocol.MaxStep)
	h.pending.poll(h.now, func(conn transport.Conn, hello *protocol.Hello) { h.Admit(conn, hello) }, h.refuse)
	for _, m := range h.admission.members {
		h.receive(m, elapsed)
		m.silent = h.now-m.heard > disconnectedAfter
	}
	if h.sequencer.started() {
		h.play(elapsed)
	} else {
		h.tryStart()
	}
	h.expire()
	h.admission.forget(h.sequencer.present())
	h.pair.update(h.admission.members, &h.sequencer, h.now)
	h.presence.noteBots(&h.sequencer.bots)
	h.presence.update(h.admission.members, h.sequencer.confirmed(), h.governor.slow, h.now)
	return h.sender.transmit(h.admission.members, h.desyncs.collecting(), h.now)
}

// Status is how far a match is.
type Status struct {
	Started             bool
	Done                bool // all who were admitted have gone
	Confirmed, Verified int64
	Taken               lockstep.Slots
	Spectators          int
	Desyncs             int
	Pause               protocol.Pause
	Over                bool  // its last tick is confirmed
	DiskErr             error // the match cannot go on, and must be closed
}

// Status returns how far the match is.
func (h *Host) Status() Status {
	return Status{
		Started: h.sequencer.started(), Done: h.admission.done(), Confirmed: h.sequencer.confirmed(), Verified: h.verifier.last(),
		Taken: h.admission.taken(), Spectators: h.admission.spectators(), Desyncs: h.desyncs.count, DiskErr: h.diskErr,
		Pause: h.sequencer.pause, Over: h.sequencer.started() && h.sequencer.over(),
	}
}

// Close ends the match for everybody, with a text that says why, and finishes the recording.
// It returns the recording's error, and a channel for each connection that closes when that has.
func (h *Host) Close(why string) (closing []<-chan struct{}, err error) {
	if h.admission.closed {
		return nil, h.recording.err
	}
	if h.sequencer.started() {
		h.unlessDiskFails(func() {
			h.verify(true)
			h.publishDesyncReport()
		})
	}
	closing = h.pending.close()
	for _, m := range h.admission.close() {
		h.release(m, protocol.Endf(protocol.HostClosed, "%s", why))
		if m.conn != nil {
			h.unlessDiskFails(func() { h.sender.sendRest(m) })
			m.send(h.lastWord(m))
			closing = append(closing, m.conn.Close())
		}
	}
	return closing, h.recording.finish()
}
