package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

func TestNobodyWaitsForAPlayerWhoIsAway(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, asleep := range []bool{false, true} {
			m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Ticks: 1500}))
			guest, given := m.join(plainLedger, memnet.Conditions{RTT: 150 * ms, Jitter: 4 * ms}), int64(0)
			guest.input = func(int) order { given++; return order{Cargo: []byte{1}} }
			m.untilTick(200)
			guest.SetAway(true)
			m.run(100 * ms)
			m.watch()
			guest.paused = asleep
			m.run(10 * time.Second)
			guest.paused = false
			m.run(time.Second)
			guest.SetAway(false)
			m.run(3 * time.Second)
			m.expect(showing{speed: 0.98, frozen: 0.03, longestFreeze: 150 * ms}, m.host())
			m.finish(plainLedger, m.machines...)
			if run := m.host().Sim().State().orders[1]; run != given || given > 860 || given < 800 || len(eventsOf[netplay.Missed](guest)) > 0 {
				t.Errorf("%d commands were given and %d run; the guest was told %v", given, run, guest.events)
			}
			if told := eventsOf[netplay.Away](m.host()); len(told) < 2 || told[0].Slots != guest.Slots() || told[len(told)-1].Slots != 0 {
				t.Errorf("the host was told %v", told)
			}
		}
	})
}

func TestAMatchStandsStillWhileAllAreAway(t *testing.T) {
	config := withPolicy(2, netplay.Policy{Ticks: 300})
	config.Timeout = 3 * time.Second
	m := newMatchApart(t, 1, plainLedger, config)
	guest := m.join(plainLedger, far)
	m.untilTick(100)
	guest.SetAway(true)
	m.host().SetAway(true)
	if m.run(20 * time.Second); guest.tick > 130 {
		t.Errorf("it went on to tick %d", guest.tick)
	}
	guest.SetAway(false)
	m.finish(plainLedger, m.machines...)
}

func TestAnOlderHostIsSentZerosForAPlayerWhoIsAway(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Ticks: 100}))
	guest := m.join(plainLedger, far, atRevisionZero, with(func(c *netplay.Config) { c.Policy.SpectatorDelay = time.Second }))
	guest.input = func(int) order { return order{Cargo: []byte{1}} }
	guest.SetAway(true)
	if m.finish(plainLedger, m.machines...); guest.Sim().State().orders[1] > 0 {
		t.Error("inputs were read")
	}
	failsWith(t, lastOf[netplay.Problem](guest).Err, nil, "older release", "SpectatorDelay")
}

func TestAPlayerWhoHasGoneIsReportedWithinTwoSeconds(t *testing.T) {
	for _, reconnect := range []time.Duration{0, 1500 * ms} {
		m := newMatchApart(t, 1, plainLedger, withPolicy(3, netplay.Policy{Reconnect: reconnect, Ticks: 600}))
		other, gone := m.join(plainLedger, far), m.join(plainLedger, far)
		m.untilTick(100)
		gone.paused = true
		m.run(2 * time.Second)
		for _, p := range []*machine{m.host(), other} {
			if told := eventsOf[netplay.Disconnected](p); len(told) == 0 || told[0].Slots != gone.Slots() || (lastOf[netplay.Left](p).Slots == gone.Slots()) != (reconnect > 0) {
				t.Errorf("with a Reconnect of %v, a machine was told %v", reconnect, p.events)
			}
		}
		back := m.restart(gone, plainLedger, func(*netplay.Config) {})
		m.finish(plainLedger, m.host(), other)
		if want := map[bool]error{false: netplay.ErrFinished, true: netplay.ErrRefused}[reconnect > 0]; lastOf[netplay.Disconnected](other).Slots != 0 {
			t.Errorf("the last word was %v", other.events)
		} else {
			failsWith(t, back.err, want)
		}
	}
}

func TestAHostWhoseProcessHasGoneIsLostWithinTwoSeconds(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{}))
	guest := m.join(plainLedger, far)
	m.untilTick(100)
	m.host().paused = true
	if err := m.network.Close(); err != nil {
		t.Fatal(err)
	}
	m.run(2 * time.Second)
	failsWith(t, guest.err, netplay.ErrHostLost, "process has ended")
	if !slices.Contains(guest.events, netplay.Event(netplay.Interrupted{})) || verified(t, plainLedger, guest.record.Bytes()).Tick < 90 {
		t.Errorf("the guest was told %v", guest.events)
	}
}

func TestAMatchFinishesPromptlyWithoutThoseWhoHaveGone(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(3, netplay.Policy{Deadline: 100 * ms, Ticks: 900}))
	stays, goes := m.join(plainLedger, near), m.join(plainLedger, near)
	watcher := m.join(plainLedger, near, with(func(c *netplay.Config) { c.Spectate = true }))
	m.run(2 * time.Second)
	goes.paused, watcher.paused = true, true
	m.run(15 * time.Second)
	failsWith(t, m.host().err, netplay.ErrFinished)
	failsWith(t, stays.err, netplay.ErrFinished)
}

func TestOneWhoHangsAsTheMatchEndsStopsOnItsLastTick(t *testing.T) {
	for _, mode := range []netplay.Mode{netplay.Lockstep, netplay.Rollback} {
		for _, hang := range []time.Duration{3 * time.Second, 6 * time.Second, 30 * time.Second} {
			m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Deadline: 100 * ms, Ticks: 240}))
			guest := m.join(plainLedger, near)
			m.run(2 * time.Second)
			guest.paused = true
			m.run(hang)
			guest.paused = false
			m.run(10 * time.Second)
			failsWith(t, guest.err, netplay.ErrFinished)
			if got, want := guest.Sim(), m.host().Sim(); got.Tick() != 240 || got.Checksum() != want.Checksum() {
				t.Errorf("in mode %v, after a hang of %v, it stops at tick %d", mode, hang, got.Tick())
			}
		}
	}
}

func TestAMatchIsNotCalledFinishedToOneWhoCannotGetItsEnd(t *testing.T) {
	// So many frames pile up that the connection of a machine which reads nothing cannot take them.
	config := withPolicy(2, netplay.Policy{Deadline: 100 * ms, Ticks: 20_000})
	config.Timeout = time.Hour
	m := newMatch(t, 1, plainLedger, config)
	guest := m.join(plainLedger, near, with(func(c *netplay.Config) { c.Timeout = time.Hour }))
	m.run(2 * time.Second)
	guest.paused = true
	m.run(6 * time.Minute)
	guest.paused = false
	m.run(30 * time.Second)
	failsWith(t, guest.err, netplay.ErrRemoved, "finished at tick 20000 while this player was out of reach")
}

func TestASeatIsGivenUpBeforeTheStartToo(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(3, netplay.Policy{Reconnect: 2 * time.Second}))
	gone := m.join(plainLedger, near)
	m.run(time.Second)
	gone.paused = true
	m.run(5 * time.Second)
	m.join(plainLedger, near)
	if m.run(2 * time.Second); m.host().Sim() != nil {
		t.Error("the match started with a player who had gone")
	}
}
