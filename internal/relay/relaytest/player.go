package relaytest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/replay"
)

// Plan is what a player sets out to do.
type Plan struct {
	netplay.Config
	Game *lockstep.Game[Tally, uint8] // nil for [Game]
}

// Match returns the Plan of a match that finishes after some ticks, or with 0 goes on until it is left.
func Match(ticks int64) Plan {
	return Plan{Config: netplay.Config{Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: ticks}}}
}

// Player runs a game's loop on a goroutine of its own.
type Player struct {
	t testing.TB

	mu      sync.Mutex
	ticket  *relay.Ticket[Tally, uint8]
	session *netplay.Session[Tally, uint8]
	record  bytes.Buffer
	events  []netplay.Event
	paused  bool
	err     error
}

// Create starts a player who opens a room.
func (plan Plan) Create(t testing.TB, address string) *Player {
	p, game := plan.prepare(t)
	return p.start(Must(relay.Create(game, plan.Config, address)))
}

// Join starts a player who enters a room.
func (plan Plan) Join(t testing.TB, address, code string) *Player {
	p, game := plan.prepare(t)
	return p.start(Must(relay.Join(game, plan.Config, address, code)))
}

// Queue starts a player who waits in a queue.
func (plan Plan) Queue(t testing.TB, address, queue string) *Player {
	p, game := plan.prepare(t)
	return p.start(Must(relay.Queue(game, plan.Config, address, queue)))
}

func (plan *Plan) prepare(t testing.TB) (*Player, lockstep.Game[Tally, uint8]) {
	p := &Player{t: t}
	if plan.Record = &p.record; plan.Game == nil {
		return p, Game
	}
	return p, *plan.Game
}

func (p *Player) start(ticket *relay.Ticket[Tally, uint8]) *Player {
	p.ticket = ticket
	p.t.Cleanup(p.Leave)
	go func() {
		for read(p, p.frame) == nil {
			time.Sleep(time.Second / 60)
		}
	}()
	return p
}

func (p *Player) frame() error {
	switch {
	case p.paused || p.err != nil:
	case p.session == nil:
		p.session, p.err = p.ticket.Poll(time.Now())
	default:
		p.err = p.session.Update(time.Now(), func(int) uint8 { return rand.N[uint8](4) })
		p.events = p.session.Events(p.events)
	}
	return p.err
}

func read[T any](p *Player, get func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return get()
}

// Pause stops or restarts the loop, as hiding a browser's tab does.
func (p *Player) Pause(paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paused = paused
}

// Leave cancels the ticket, or closes the session.
func (p *Player) Leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ticket.Cancel(); p.session != nil {
		_ = p.session.Close() // a buffer takes any recording
	}
	p.paused = false
}

// Err returns why the player has stopped, or nil.
func (p *Player) Err() error { return read(p, func() error { return p.err }) }

// Events returns all events so far.
func (p *Player) Events() []netplay.Event { return read(p, func() []netplay.Event { return p.events }) }

// Replay returns the player's own recording.
func (p *Player) Replay() []byte {
	return read(p, func() []byte { return bytes.Clone(p.record.Bytes()) })
}

// Tick returns the last verified tick, or -1.
func (p *Player) Tick() int64 {
	return read(p, func() int64 {
		if p.session == nil {
			return -1
		}
		return p.session.Stats().Verified
	})
}

func (p *Player) until(what string, done func() bool) {
	p.t.Helper()
	Until(p.t, what, func() bool { return done() || p.Err() != nil })
	if !done() {
		p.t.Fatalf("the player stopped before %s: %v", what, p.Err())
	}
}

// Code waits until the player is in a room.
func (p *Player) Code() string {
	p.t.Helper()
	p.until("a room", func() bool { return read(p, p.ticket.Code) != "" })
	return read(p, p.ticket.Code)
}

// Play waits until some more ticks are verified.
func (p *Player) Play(ticks int64) {
	p.t.Helper()
	goal := max(0, p.Tick()) + ticks
	p.until("more ticks", func() bool { return p.Tick() >= goal })
}

// Ends waits for the player to stop, and fails the test unless the error is of a kind and has some text.
func (p *Player) Ends(kind error, text string) {
	p.t.Helper()
	Until(p.t, "the player's end", func() bool { return p.Err() != nil })
	if err := p.Err(); !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		p.t.Fatalf("the player ended with %q, and not with %q and %q", err, kind, text)
	}
}

// Finish waits for the players to finish one match, re-runs their replays, and returns the checksum that all end on.
func Finish(t testing.TB, players ...*Player) (checksum uint64) {
	t.Helper()
	for i, p := range players {
		p.Ends(netplay.ErrFinished, "")
		got := Verify(t, p.Replay(), replay.Verified).Checksum
		if i > 0 && got != checksum {
			t.Fatalf("player %d ends on %x, and the one before on %x", i, got, checksum)
		}
		checksum = got
	}
	return checksum
}
