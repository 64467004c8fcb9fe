package netplay_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

// restart crashes a guest, and starts another process with its token.
func (m *match) restart(old *machine, game ledgerGame, change func(*netplay.Config)) *machine {
	old.paused = true
	old.link.Cut()
	token := eventsOf[netplay.Admitted](old)[0].Token
	return m.join(game, old.link.Conditions, with(func(c *netplay.Config) { c.Token = token }), with(change))
}

func TestARerunGoesAsFastAsTheFrameBudgetAllows(t *testing.T) {
	const played = 20_000
	game := withCallback(plainLedger)
	for _, c := range []struct{ cost, budget, most time.Duration }{
		{0, 0, 2500 * ms}, {200 * time.Microsecond, 0, 6500 * ms}, {200 * time.Microsecond, 100 * ms, 6500 * ms},
	} {
		m := newMatchApart(t, 1, game, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: played + 200}))
		old := m.join(game, far)
		m.run(played * frame)
		m.watch()
		back := m.restart(old, game, func(config *netplay.Config) { config.FrameBudget = c.budget })
		back.stepCost = c.cost
		m.finish(game, m.host(), back)
		allowed := max(c.budget, 40*ms)
		if t.Log(m.host().longestFreeze, back.longestFrame); m.host().longestFreeze > c.most || back.longestFrame > allowed*11/10 || c.cost > 0 && back.longestFrame < allowed*3/4 {
			t.Errorf("%+v: the host froze for %v, and the guest's longest frame took %v", c, m.host().longestFreeze, back.longestFrame)
		}
		if waits := eventsOf[netplay.Waiting](m.host()); c.cost > 0 && (len(waits) != 2 || waits[0].Slots != back.Slots()) {
			t.Errorf("the host was told %v", waits)
		}
		for _, p := range []*machine{m.host(), back} {
			told := eventsOf[netplay.CatchingUp](p)
			rises := slices.IsSortedFunc(told, func(a, b netplay.CatchingUp) int { return int(a.Tick - b.Tick) })
			if last := lastOf[netplay.CatchingUp](p); !rises || len(told) < 2+int(c.cost*played/time.Second) || last.Tick != last.Last || last.Slots != back.Slots() || last.Local != (p == back) {
				t.Errorf("the progress was %v", told)
			}
		}
	}
}

func TestARerunThatStraysIsCaughtAtItsTick(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Quorum: 1, Ticks: 3000}))
	m.untilTick(2500)
	stray := m.join(faultAt(plainLedger, 1234), far, with(func(c *netplay.Config) { c.Rerun = true }))
	m.finish(plainLedger, m.host())
	failsWith(t, stray.err, netplay.ErrDesync, "tick 1234")
	desync := parse(t, lastOf[netplay.DesyncFile](stray).Data).Desync
	if desync.Tick != 1234 || desync.Sides[1].State == nil {
		t.Errorf("the file has %+v", desync)
	}
}

func withBallast(size int, random bool) ledgerGame {
	game := plainLedger
	game.New = func(s lockstep.Setup) (*ledger, error) {
		l, err := plainLedger.New(s)
		if l.ballast = make([]byte, size); random {
			_, _ = rand.NewChaCha8([32]byte{}).Read(l.ballast)
		}
		return l, err
	}
	return game
}

func TestASnapshotIsCompressedAndGoesAtTheSpeedOfTheLink(t *testing.T) {
	for _, c := range []struct {
		size   int
		random bool
		link   memnet.Conditions
		most   time.Duration
	}{
		{4e6, false, memnet.Conditions{}, 500 * ms},
		{4e6, true, memnet.Conditions{}, 700 * ms},
		{4e6, true, memnet.Conditions{RTT: 100 * ms, Jitter: 4 * ms}, 2200 * ms},
		{1e6, true, memnet.Conditions{RTT: 100 * ms, Jitter: 20 * ms, Loss: 0.05}, 5 * time.Second},
		{2e6, true, memnet.Conditions{RTT: 60 * ms, Jitter: 4 * ms, Bandwidth: 500_000}, 5 * time.Second},
	} {
		game := withBallast(c.size, c.random)
		m := newMatchApart(t, 1, game, withPolicy(2, netplay.Policy{Quorum: 1}))
		m.untilTick(150)
		guest, start := m.join(game, c.link), m.network.Now()
		m.until("the snapshot", func() bool { return guest.Sim() != nil })
		took, bytes := m.network.Now().Sub(start), guest.Stats().BytesReceived
		if t.Log(took, bytes); took > c.most || !c.random && bytes > 10_000 || guest.Sim().Tick() < 100 {
			t.Errorf("%+v: %d bytes took %v", c, bytes, took)
		}
		if told := eventsOf[netplay.Downloading](guest); len(told) < int(took/time.Second) {
			t.Errorf("in %v the guest was told %v", took, told)
		}
	}
}

func TestADonorsInputsDoNotWaitBehindItsSnapshot(t *testing.T) {
	for _, bandwidth := range []int{125_000, 1_000_000} {
		t.Run(fmt.Sprint(bandwidth), func(t *testing.T) {
			game := withBallast(4*bandwidth, true)
			m := onServer(t, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Quorum: 1}), host.Config{})
			m.apart = true
			donor := m.join(game, memnet.Conditions{RTT: 60 * ms, Jitter: 4 * ms, Bandwidth: bandwidth})
			m.untilTick(150)
			m.watch()
			guest, start, worst := m.join(game, near), m.network.Now(), time.Duration(0)
			m.until("the snapshot", func() bool {
				worst = max(worst, donor.Stats().Ping)
				return guest.Sim() != nil
			})
			took := m.network.Now().Sub(start)
			if t.Log(took, worst); took > 6*time.Second || worst > donor.before.Ping+75*ms {
				t.Errorf("four seconds' worth took %v, and the ping rose from %v to %v", took, donor.before.Ping, worst)
			}
			m.expect(smooth, donor)
		})
	}
}

func TestSnapshotsPassBetweenReleases(t *testing.T) {
	game := withBallast(300_000, false)
	m := onServer(t, withPolicy(3, netplay.Policy{Quorum: 1, Ticks: 900}), host.Config{})
	m.join(game, near, atRevisionZero)
	m.untilTick(150)
	middle := m.join(game, near)
	m.untilTick(400)
	if err := m.host().Close(); err != nil {
		t.Fatal(err)
	}
	last := m.join(game, near, atRevisionZero)
	m.finish(game, middle, last)
	if lastOf[netplay.Started](middle).Tick == 0 || lastOf[netplay.Started](last).Tick == 0 {
		t.Errorf("a snapshot was not used: %v, %v", middle.events, last.events)
	}
}
