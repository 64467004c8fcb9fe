// Package host orders the inputs of one match, and compares its checksums. It knows nothing of the game.
//
// It has no sockets, goroutines or clocks: connections that never block and the time go in.
// A Host is not safe for concurrent use.
package host

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// DefaultTimeout outlasts a minute in a debugger or a background tab.
const DefaultTimeout = 90 * time.Second

// Config is how a match is hosted. The first player to be admitted decides the game and the setup.
type Config struct {
	Policy protocol.Policy
	Seed   uint64
	Room   string // told to the players

	Timeout       time.Duration // for a player who is silent, or holds the match up; 0 means DefaultTimeout
	MaxSpectators int           // 0 means 16, and less means none
	MaxLogSize    int           // the match ends when its log has this many bytes; 0 means the protocol's limit
	MaxStateSize  int           // of a level, snapshot or capture; 0 means the protocol's limit

	// Record gets the replay of every verified tick, a second at a time. Its Write must not block.
	Record io.Writer
	// OnDesync gets each desync file.
	OnDesync func(desync *replay.Desync, file []byte)
	// OnEnd is told why each connection was refused, and each member's part ended. Slots is empty if it had none.
	OnEnd func(slots lockstep.Slots, end *protocol.End)
}

// Host runs one match.
type Host struct {
	config Config
	first  *protocol.Hello // nil until somebody is admitted
	level  []byte
	// hasLevel is set once level is the one that the terms name.
	hasLevel bool

	now     time.Duration // leaves out the host's own pauses
	updated time.Time

	strangers []stranger
	members   []*member // in the order of admission
	closed    bool

	start  protocol.Start
	log    *protocol.Log // nil until the match starts
	tracks []protocol.Track
	clock  clock
	agreed protocol.Sums // from tick 0
	// progressed is when the match last got anywhere.
	progressed time.Duration
	waiting    lockstep.Slots

	errands     int // how many there have been, which numbers them
	levelErrand *errand
	donation    *donation
	inquest     *inquest
	desyncs     int
	inquests    int
	recording   recording

	codec  protocol.Codec
	frame  lockstep.Frame[[]byte]
	hints  []byte
	packet []byte
	notice protocol.Verified
}

// New returns a host that waits for players.
func New(config Config) *Host {
	config.Timeout, config.MaxSpectators = cmp.Or(config.Timeout, DefaultTimeout), cmp.Or(config.MaxSpectators, 16)
	config.MaxLogSize = min(cmp.Or(config.MaxLogSize, protocol.MaxLogSize), protocol.MaxLogSize)
	config.MaxStateSize = min(cmp.Or(config.MaxStateSize, protocol.MaxStateSize), protocol.MaxStateSize)
	return &Host{config: config}
}

// Update reads all connections, confirms what it can and sends what is due.
// It returns how soon to call it again if nothing arrives before then.
func (h *Host) Update(now time.Time) (next time.Duration) {
	var elapsed time.Duration
	if !h.updated.IsZero() {
		elapsed = max(0, now.Sub(h.updated))
	}
	h.updated, h.now = now, h.now+min(elapsed, protocol.MaxStep)
	h.greetStrangers()
	for _, m := range h.members {
		h.receive(m, elapsed)
	}
	if h.log == nil {
		h.tryStart()
	} else {
		h.advanceClock(elapsed)
		h.confirm()
		h.verify(false)
		h.pursueInquest()
		h.serveLoads()
	}
	h.expire()
	h.members = slices.DeleteFunc(h.members, h.forgettable)
	return h.transmit()
}

// Status is how far a match is.
type Status struct {
	Started             bool
	Done                bool // all who were admitted have gone
	Confirmed, Verified int64
	Taken               lockstep.Slots
	Spectators          int
	Desyncs             int
}

// Status returns how far the match is.
func (h *Host) Status() Status {
	s := Status{Started: h.log != nil, Done: h.first != nil || h.closed, Verified: h.verified(), Desyncs: h.desyncs}
	if s.Started {
		s.Confirmed = h.log.Last()
	}
	for _, m := range h.members {
		if s.Taken, s.Done = s.Taken|m.slots, s.Done && m.gone; m.hello.Seats == 0 && !m.gone {
			s.Spectators++
		}
	}
	return s
}

// Close ends the match for everybody, with a text that says why, and finishes the recording.
// It returns the recording's error, and a channel for each connection that closes when that has.
func (h *Host) Close(why string) (closing []<-chan struct{}, err error) {
	if h.closed {
		return nil, h.recording.err
	}
	h.closed = true
	if h.log != nil {
		h.verify(true)
		h.concludeInquest()
	}
	for _, s := range h.strangers {
		closing = append(closing, s.conn.Close())
	}
	for _, m := range h.members {
		if h.dismiss(m, protocol.Endf(protocol.HostClosed, "%s", why)); m.conn != nil {
			h.send(m, m.farewell)
			closing = append(closing, m.conn.Close())
		}
	}
	h.strangers, h.members = nil, nil
	return closing, h.recording.finish()
}

func (h *Host) tickRate() int { return h.first.Terms.TickRate }

func (h *Host) ticksIn(d time.Duration) float64 { return d.Seconds() * float64(h.tickRate()) }

// verified returns the last tick with an agreed checksum, or -1.
func (h *Host) verified() int64 { return h.agreed.Len() - 1 }
