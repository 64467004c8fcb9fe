package netplay_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/transport"
)

// tap sees all that a guest sends, and returns what to send in its place, or nil.
type tap func(channel transport.Channel, data []byte) []byte

type tapped struct {
	transport.Dialer
	transport.Conn
	tap tap
}

func (t tapped) Dial() transport.Conn { return tapped{Conn: t.Dialer.Dial(), tap: t.tap} }

func (t tapped) Send(channel transport.Channel, data []byte) {
	if data = t.tap(channel, data); data != nil {
		t.Conn.Send(channel, data)
	}
}

func tapping(f tap) func(*netplay.Config, *transport.Dialer) {
	return func(_ *netplay.Config, d *transport.Dialer) { *d = tapped{Dialer: *d, tap: f} }
}

// altering lets f change or drop each message of one type that a guest sends.
func altering[M protocol.Message](f func(M) (send bool)) func(*netplay.Config, *transport.Dialer) {
	return tapping(func(channel transport.Channel, data []byte) []byte {
		var codec protocol.Codec
		if channel == transport.Reliable {
			if m, ok := must(codec.Decode(bytes.Clone(data))).(M); ok && f(m) {
				return codec.Encode(m)
			} else if ok {
				return nil
			}
		}
		return data
	})
}

func spectating(c *netplay.Config) { c.Spectate = true }

func startedAt(p *machine) int64 {
	starts := eventsOf[netplay.Started](p)
	return starts[len(starts)-1].Tick
}

func TestLateJoinsAndLeavesLandOnOneTickForAll(t *testing.T) {
	for name, c := range map[string]struct {
		game            ledgerGame
		rerun, snapshot bool
	}{"snapshot": {plainLedger, false, true}, "rerun": {plainLedger, true, false}, "callbacks": {withCallback(plainLedger), false, false}} {
		t.Run(name, func(t *testing.T) {
			bothModes(t, func(t *testing.T, mode netplay.Mode) {
				m := newMatch(t, 1, c.game, withPolicy(4, netplay.Policy{Mode: mode, Quorum: 2, Ticks: 1300}))
				leaver := m.join(c.game, near)
				m.untilTick(500)
				late := m.join(c.game, far, with(func(config *netplay.Config) { config.Seats, config.Rerun = 2, c.rerun }))
				watcher := m.join(c.game, far, with(spectating))
				m.untilTick(800)
				if err := leaver.Close(); err != nil {
					t.Fatal(err)
				}
				m.finish(c.game, m.host(), late, watcher)
				verified(t, c.game, leaver.record.Bytes())
				joins, leaves := eventsOf[netplay.Joined](m.host()), eventsOf[netplay.Left](m.host())
				if len(joins) != 1 || joins[0].Slots != lockstep.SlotsOf(2, 3) || joins[0].Tick > 650 || len(leaves) != 1 || leaves[0].Slots != leaver.Slots() {
					t.Errorf("the host saw %v and %v", joins, leaves)
				}
				if !slices.Equal(joins, eventsOf[netplay.Joined](late)) || !slices.Equal(leaves, eventsOf[netplay.Left](watcher)) {
					t.Errorf("the others saw %v and %v", late.events, watcher.events)
				}
				if (startedAt(late) > 0) != c.snapshot || watcher.Stats().Rollbacks > 0 {
					t.Errorf("the newcomer started at tick %d; the spectator: %+v", startedAt(late), watcher.Stats())
				}
				for e := range late.shown {
					if e.Tick < 490 {
						t.Fatalf("the newcomer was shown an effect of tick %d", e.Tick)
					}
				}
			})
		})
	}
}

func TestReconnectingWithAToken(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: 900}))
	first := m.join(plainLedger, far)
	m.untilTick(200)
	first.link.Cut()
	m.untilTick(400)
	if len(eventsOf[netplay.Interrupted](first)) != 1 || len(eventsOf[netplay.Resumed](first)) != 1 || len(eventsOf[netplay.Started](first)) != 1 {
		t.Errorf("after a cut: %v", first.events)
	}
	first.paused = true // its process has died
	token := eventsOf[netplay.Admitted](first)[0].Token
	forged := token
	forged[0]++
	intruder := m.join(plainLedger, near, with(func(c *netplay.Config) { c.Token = forged }))
	stranger := m.join(plainLedger, near)
	second := m.join(plainLedger, far, with(func(c *netplay.Config) { c.Token = token }))
	m.finish(plainLedger, m.host(), second)
	failsWith(t, intruder.err, netplay.ErrRefused, "no place for this token")
	failsWith(t, stranger.err, netplay.ErrRefused, "0 free slots")
	if second.Slots() != first.Slots() || len(eventsOf[netplay.Left](m.host())) > 0 || startedAt(second) == 0 {
		t.Errorf("the host saw %v, and the new process %v", m.host().events, second.events)
	}
}

func TestALostHostIsAnEventAndTheReplayIsKept(t *testing.T) {
	config := withPolicy(2, netplay.Policy{Mode: netplay.Rollback})
	config.Timeout = 10 * time.Second
	m := newMatch(t, 1, plainLedger, config)
	guest := m.join(plainLedger, far)
	m.untilTick(700)
	m.host().paused = true
	m.untilEnd()
	failsWith(t, guest.err, netplay.ErrHostLost, "10s")
	if ends := eventsOf[netplay.Ended](guest); len(ends) != 1 || len(eventsOf[netplay.Interrupted](guest)) != 1 {
		t.Errorf("the guest saw %v", guest.events)
	}
	if v := verified(t, plainLedger, guest.record.Bytes()); v.Tick < 700 || v.Checksum != guest.Sim().Checksum() {
		t.Errorf("the replay ends at tick %d, and the guest at %d", v.Tick, guest.Sim().Tick())
	}
}

func TestAHostThatClosesSaysSo(t *testing.T) {
	m := newMatch(t, 1, plainLedger, netplay.Config{})
	guest := m.join(plainLedger, far)
	m.untilTick(100)
	if err := m.host().Close(); err != nil {
		t.Fatal(err)
	}
	late := m.join(plainLedger, near)
	m.run(time.Second)
	failsWith(t, guest.err, netplay.ErrClosed, "the host has left")
	failsWith(t, late.err, netplay.ErrHostLost, "refused")
	verified(t, plainLedger, guest.record.Bytes())
	verified(t, plainLedger, m.host().record.Bytes())
}

func TestASilentPlayerLeavesAfterTheTimeout(t *testing.T) {
	config := withPolicy(2, netplay.Policy{Ticks: 300})
	config.Timeout = 5 * time.Second
	m := newMatch(t, 1, plainLedger, config)
	guest := m.join(plainLedger, far)
	m.untilTick(100)
	guest.paused = true
	if m.finish(plainLedger, m.host()); len(eventsOf[netplay.Left](m.host())) != 1 {
		t.Errorf("the host saw %v", m.host().events)
	}
}

// crowded is a dialer whose connections are refused as too many while full is set.
type crowded struct {
	transport.Dialer
	full *bool
}

func (c crowded) Dial() transport.Conn {
	if !*c.full {
		return c.Dialer.Dial()
	}
	near, far := pipe.Pair()
	host.Refuse(far, protocol.Endf(protocol.Full, "too many connections"))
	return near
}

func TestAPlayerWhoReconnectsOutwaitsAFullServer(t *testing.T) {
	config := withPolicy(3, netplay.Policy{Ticks: 300})
	config.Timeout = 10 * time.Second
	m, full, stillFull := newMatch(t, 1, plainLedger, config), false, false
	lucky := m.join(plainLedger, near, func(_ *netplay.Config, d *transport.Dialer) { *d = crowded{*d, &full} })
	unlucky := m.join(plainLedger, near, func(_ *netplay.Config, d *transport.Dialer) { *d = crowded{*d, &stillFull} })
	m.untilTick(100)
	full, stillFull = true, true
	lucky.link.Cut()
	unlucky.link.Cut()
	m.run(3 * time.Second)
	full = false
	m.finish(plainLedger, m.host(), lucky)
	failsWith(t, unlucky.err, netplay.ErrHostLost)
}

func TestAWaitThatEndsWhileAPlayerIsAwayIsSeenToEnd(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Ticks: 300}))
	slow, watcher := m.join(plainLedger, near), m.join(plainLedger, near, with(spectating))
	m.untilTick(100)
	slow.paused = true
	m.run(2 * time.Second)
	watcher.link.Cut()
	slow.paused = false
	m.finish(plainLedger, m.machines...)
	if got := eventsOf[netplay.Waiting](watcher); !slices.Equal(got, []netplay.Waiting{{Slots: slow.Slots()}, {}}) {
		t.Errorf("the spectator saw %v", got)
	}
}
