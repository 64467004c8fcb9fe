package netplay_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

const ms = time.Millisecond

// screen is a machine's own frames, and what a player would see in them.
type screen struct {
	period   time.Duration // 0 for 60 a second
	stepCost time.Duration // a frame lasts its period, or this for each Step if that is longer
	next     time.Time

	tick    int64
	movedAt time.Time
	seen
}

// seen counts from the last call of watch.
type seen struct {
	since          time.Time
	before         netplay.Stats
	firstTick      int64
	frames, frozen int
	longestFreeze  time.Duration
	longestFrame   time.Duration
}

func newMatchApart(t testing.TB, seed uint64, game ledgerGame, config netplay.Config) *match {
	m := newMatch(t, seed, game, config)
	m.apart = true
	return m
}

// framesApart runs every frame that begins within some time.
func (m *match) framesApart(length time.Duration) {
	for end := m.network.Now().Add(length); ; {
		var first *machine
		for _, p := range m.machines {
			if p.next.IsZero() {
				p.next = m.network.Now().Add(time.Duration(m.random.Int64N(int64(frame))))
			}
			if !p.paused && (first == nil || p.next.Before(first.next)) {
				first = p
			}
		}
		if first == nil || first.next.After(end) {
			m.serve(m.network.Advance(end.Sub(m.network.Now())))
			return
		}
		now := m.network.Advance(max(0, first.next.Sub(m.network.Now())))
		m.serve(now)
		first.draw(now)
		m.serve(now)
	}
}

func (p *machine) draw(now time.Time) {
	sim, rerun, before := p.Sim(), p.Stats().RollbackTicks, p.tick
	p.update(now)
	if p.Sim() != nil {
		p.tick = p.Sim().Tick()
	}
	steps := p.Stats().RollbackTicks - rerun
	if p.Sim() == sim {
		steps += max(0, p.tick-before)
	}
	length := max(cmp.Or(p.period, frame), time.Duration(steps)*p.stepCost)
	p.next, p.longestFrame = now.Add(length), max(p.longestFrame, length)
	p.frames++
	if p.tick == before && p.tick > 0 && p.err == nil {
		p.frozen++
		p.longestFreeze = max(p.longestFreeze, now.Sub(p.movedAt))
	} else {
		p.movedAt = now
	}
}

// watch starts to count what each machine shows.
func (m *match) watch() {
	for _, p := range m.machines {
		p.seen, p.movedAt = seen{since: m.network.Now(), before: p.Stats(), firstTick: p.tick}, m.network.Now()
	}
}

// A showing sums up what a machine has shown since watch.
type showing struct {
	speed, frozen, missed float64 // as shares
	longestFreeze         time.Duration
}

func (s showing) String() string {
	return fmt.Sprintf("speed %.2f, %.1f%% of frames frozen, for up to %v, and %.1f%% of inputs missed", s.speed, 100*s.frozen, s.longestFreeze.Round(ms), 100*s.missed)
}

func (m *match) showing(p *machine) showing {
	ticks := float64(p.tick - p.firstTick)
	return showing{
		speed: ticks / 60 / m.network.Now().Sub(p.since).Seconds(), frozen: float64(p.frozen) / float64(max(1, p.frames)),
		missed: float64(p.Stats().Missed-p.before.Missed) / max(1, ticks), longestFreeze: p.longestFreeze,
	}
}

// expect fails the test unless each machine has shown at least the speed of want, and no more than the rest of it.
func (m *match) expect(want showing, machines ...*machine) {
	m.t.Helper()
	for i, p := range machines {
		got := m.showing(p)
		if got.speed < want.speed || got.frozen > want.frozen || got.missed > want.missed || got.longestFreeze > want.longestFreeze {
			m.t.Errorf("machine %d has %v; the bounds are %v\n%v %+v", i, got, want, p.err, p.Stats())
		} else if i == 0 {
			m.t.Logf("machine %d has %v", i, got)
		}
	}
}

var smooth = showing{speed: 0.99, frozen: 0.02, longestFreeze: 100 * ms}

// sticks returns the inputs of a player who moves two analog sticks all the time, with some bits of noise in each axis.
func (m *match) sticks(noise int) func(int) order {
	at, pace := m.random.Float64()*9, 0.01+0.05*m.random.Float64()
	return func(int) (in order) {
		at += pace
		for axis := range 4 {
			value := int(30000*math.Sin(at*float64(axis+2)/4)) + m.random.IntN(1<<noise)
			in.Cargo = binary.LittleEndian.AppendUint16(in.Cargo, uint16(value))
		}
		return in
	}
}

// atRevisionZero makes a guest pass for one of the first release, so that both ends fall back to what that speaks.
func atRevisionZero(c *netplay.Config, d *transport.Dialer) {
	altering(func(h *protocol.Hello) bool {
		h.Revision = 0
		return true
	})(c, d)
}

func lastOf[E netplay.Event](p *machine) (last E) {
	if list := eventsOf[E](p); len(list) > 0 {
		return list[len(list)-1]
	}
	return last
}

// overheard is a connection that shows a test all that a guest receives.
type overheard struct {
	transport.Conn
	dialer transport.Dialer
	hear   func(transport.Channel, []byte)
}

func hearing(f func(transport.Channel, []byte)) func(*netplay.Config, *transport.Dialer) {
	return func(_ *netplay.Config, d *transport.Dialer) { *d = overheard{dialer: *d, hear: f} }
}

func (c overheard) Dial() transport.Conn {
	c.Conn = c.dialer.Dial()
	return c
}

func (c overheard) Receive() (transport.Channel, []byte, error) {
	channel, data, err := c.Conn.Receive()
	if data != nil {
		c.hear(channel, data)
	}
	return channel, data, err
}

// counting counts the datagrams that a guest receives.
func counting(datagrams *int) func(*netplay.Config, *transport.Dialer) {
	return hearing(func(channel transport.Channel, _ []byte) {
		if channel == transport.Datagram {
			*datagrams++
		}
	})
}
