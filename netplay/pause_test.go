package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
)

func TestAPauseStopsAllAfterOneTickAndCostsNoInput(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for seed := range uint64(12) {
			players, deadline := 2+int(seed%2), time.Duration(seed/2%2)*300*ms
			m := newMatchApart(t, seed, plainLedger, withPolicy(players, netplay.Policy{Mode: mode, Ticks: 900, Deadline: deadline, Pausing: netplay.PlayersPause}))
			for range players - 1 {
				m.join(plainLedger, memnet.Conditions{RTT: time.Duration(20+20*seed) * ms, Loss: 0.1})
			}
			m.join(plainLedger, far, with(func(c *netplay.Config) { c.Spectate = true }))
			m.untilTick(200)
			m.machines[1].SetPaused(true)
			m.run(100 * time.Second) // longer than any time-out
			pause := lastOf[netplay.Paused](m.host())
			for i, p := range m.machines {
				if p.Sim().Tick() != pause.Tick || lastOf[netplay.Paused](p) != pause || pause.By != m.machines[1].Slots() || p.err != nil || lastOf[netplay.Waiting](p).Slots != 0 {
					t.Fatalf("seed %d: machine %d stands at tick %d in %+v: %v", seed, i, p.Sim().Tick(), pause, p.events)
				}
			}
			m.watch()
			m.host().SetPaused(false)
			m.run(2 * time.Second)
			for i, p := range m.machines {
				if got := m.showing(p); got.speed < 0.6 || got.speed > 1.02 || got.missed > 0 || len(eventsOf[netplay.Unpaused](p)) != 1 {
					t.Errorf("seed %d: machine %d goes on with %v", seed, i, got)
				}
			}
			m.finish(plainLedger, m.machines...)
		}
	})
}

func TestTicksGuessedBeforeTheNewsOfAPauseAreTakenBack(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: 400, Pausing: netplay.OwnerPauses}))
	slow := new(slowMessages)
	guest := m.join(plainLedger, near, func(_ *netplay.Config, d *transport.Dialer) { slow.dialer, *d = *d, slow })
	m.untilTick(100)
	slow.holding = true
	m.host().SetPaused(true)
	m.run(900 * ms)
	pause := lastOf[netplay.Paused](m.host())
	if guest.Sim().Tick() <= pause.Tick {
		t.Fatalf("the guest has guessed only to tick %d of %d", guest.Sim().Tick(), pause.Tick)
	}
	slow.holding = false
	if m.run(100 * ms); guest.Sim().Tick() != pause.Tick || guest.Sim().Checksum() != m.host().Sim().Checksum() {
		t.Errorf("the guest stands at tick %d of %d", guest.Sim().Tick(), pause.Tick)
	}
	m.host().SetPaused(false)
	m.finish(plainLedger, m.machines...)
}

// slowMessages is a connection whose reliable messages can be held up, while its datagrams pass.
type slowMessages struct {
	transport.Conn
	dialer  transport.Dialer
	holding bool
	held    [][]byte
}

func (c *slowMessages) Dial() transport.Conn {
	c.Conn = c.dialer.Dial()
	return c
}

func (c *slowMessages) Receive() (transport.Channel, []byte, error) {
	for c.holding || len(c.held) == 0 {
		channel, data, err := c.Conn.Receive()
		if data == nil || channel == transport.Datagram {
			return channel, data, err
		}
		c.held = append(c.held, slices.Clone(data))
	}
	data := c.held[0]
	c.held = c.held[1:]
	return transport.Reliable, data, nil
}

func TestOnlyThoseWhomThePolicyNamesMayPause(t *testing.T) {
	for pausing, may := range map[netplay.Pausing][3]bool{
		netplay.NobodyPauses: {}, netplay.OwnerPauses: {true}, netplay.PlayersPause: {true, true},
	} {
		m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Pausing: pausing}))
		m.join(plainLedger, near)
		m.join(plainLedger, near, with(func(c *netplay.Config) { c.Spectate = true }))
		m.untilTick(10)
		for i, p := range m.machines {
			before := len(eventsOf[netplay.Paused](m.host()))
			p.SetPaused(true)
			m.run(time.Second)
			if paused := len(eventsOf[netplay.Paused](m.host())) > before; paused != may[i] || paused != (lastProblem(p.events) == nil) {
				t.Errorf("under policy %d, machine %d paused: %v, with %v", pausing, i, paused, lastProblem(p.events))
			}
			p.SetPaused(false)
			m.run(time.Second)
		}
	}
}

func TestAnOlderBuildIsToldWhyItCannotJoinAMatchWithPauses(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Pausing: netplay.OwnerPauses}))
	older := m.join(plainLedger, near, atRevisionZero)
	m.run(time.Second)
	failsWith(t, older.err, netplay.ErrRefused, "too old", "update the game")
}

func TestAPausedMatchOfALobbyCanBeFinished(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		e := newEvening(t, 1, far)
		all := e.gather(2, netplay.Policy{Mode: mode, Pausing: netplay.OwnerPauses})
		all[1].Session().SetPaused(true)
		all[0].Session().SetPaused(true)
		e.run(2 * time.Second)
		failsWith(t, lastProblem(all[1].matchEvents), nil, "only the match's owner")
		e.finish(all...)
	})
}
