package netplay_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/transport"
)

func TestAFixedDelayThatIsTooShortLosesNoInputToTheDeadline(t *testing.T) {
	for _, c := range []struct {
		mode  netplay.Mode
		delay int
		rtt   time.Duration
	}{{netplay.Rollback, 2, 250 * ms}, {netplay.Rollback, netplay.NoDelay, 400 * ms}, {netplay.Lockstep, 6, 150 * ms}, {netplay.Lockstep, 2, 300 * ms}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: c.mode, Deadline: 500 * ms}))
			guest := m.join(plainLedger, memnet.Conditions{RTT: c.rtt, Jitter: 4 * ms}, with(func(config *netplay.Config) { config.Delay = c.delay }))
			for range 2 {
				m.run(5 * time.Second)
				m.watch()
				m.run(20 * time.Second)
				m.expect(smooth, m.machines...)
				guest.link.Down = true
				m.run(3 * time.Second)
				guest.link.Down = false
			}
			if missed := eventsOf[netplay.Missed](guest); len(missed) < 2 || len(missed) > 5 {
				t.Errorf("of an outage of three seconds, the guest was told %v", missed)
			}
		})
	}
}

func TestAFixedDelayThatWorksIsNotRaised(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Deadline: 500 * ms}))
	guest := m.join(plainLedger, memnet.Conditions{RTT: 180 * ms}, with(func(config *netplay.Config) { config.Delay = 2 }))
	if m.run(10 * time.Second); guest.Stats().Delay != 2 || guest.Stats().Missed > 0 {
		t.Errorf("%+v", guest.Stats())
	}
}

func TestNoCommandIsTakenForATickThatIsGone(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Deadline: 100 * ms, Ticks: 900}))
		guest, given := m.join(plainLedger, far), int64(0)
		m.untilTick(200)
		guest.paused = true
		m.run(4 * time.Second)
		guest.paused, guest.input = false, func(int) order { given++; return order{Cargo: []byte{1}} }
		if m.finish(plainLedger, m.machines...); given < 400 || m.host().Sim().State().orders[1] != given {
			t.Errorf("%d commands were given after the pause, and %d run", given, m.host().Sim().State().orders[1])
		}
	})
}

func TestOneSlowMachineSlowsEverybodySmoothly(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, c := range []struct {
			who  int
			cost time.Duration
		}{{2, 18 * ms}, {2, 25 * ms}, {0, 18 * ms}} {
			m := newMatchApart(t, 1, plainLedger, withPolicy(3, netplay.Policy{Mode: mode}))
			good := m.join(plainLedger, memnet.Conditions{RTT: 40 * ms})
			m.join(plainLedger, memnet.Conditions{RTT: 40 * ms})
			slow := m.machines[c.who]
			m.run(2 * time.Second)
			slow.stepCost = c.cost
			m.run(6 * time.Second)
			m.watch()
			m.run(30 * time.Second)
			able := float64(frame) / float64(c.cost)
			m.expect(showing{speed: 0.96 * able, frozen: 1.04 - able, longestFreeze: 70 * ms}, good)
			if told := eventsOf[netplay.Slow](good); len(told) != 1 || told[0].Slots != slow.Slots() || good.Stats().Speed > able+0.05 {
				t.Errorf("at %v a Step, the others were told %v, and a speed of %.2f", c.cost, told, good.Stats().Speed)
			}
			slow.stepCost = 0
			m.run(15 * time.Second)
			m.watch()
			m.run(10 * time.Second)
			if m.expect(smooth, m.machines...); lastOf[netplay.Slow](good).Slots != 0 {
				t.Error("the machine is fast again, and still called slow")
			}
		}
	})
}

func TestAMachineThatCanOnlyJustKeepUpIsHelpedBackAfterAnOutage(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Deadline: 200 * ms}))
	slow := m.join(plainLedger, far)
	slow.stepCost = 17 * ms
	m.run(5 * time.Second)
	slow.link.Down = true
	m.run(2 * time.Second)
	slow.link.Down = false
	m.run(25 * time.Second)
	m.watch()
	m.run(10 * time.Second)
	m.expect(showing{speed: 0.95, frozen: 0.05, longestFreeze: 50 * ms}, m.machines...)
}

func TestAMachineThatCannotAffordItsRollbacksPredictsLess(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(3, netplay.Policy{Mode: netplay.Rollback}))
	good, weak := m.join(plainLedger, far), m.join(plainLedger, memnet.Conditions{RTT: 150 * ms})
	weak.stepCost = 12 * ms
	m.run(8 * time.Second)
	m.watch()
	m.run(30 * time.Second)
	if m.expect(smooth, good); weak.longestFrame > 100*ms {
		t.Errorf("a frame took %v", weak.longestFrame)
	}
}

func TestALowFrameRateOrAHitchSlowsNobody(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		m := newMatchApart(t, 1, plainLedger, withPolicy(3, netplay.Policy{Mode: mode}))
		good, other := m.join(plainLedger, far), m.join(plainLedger, far)
		m.run(3 * time.Second)
		other.period = time.Second / 15
		m.run(4 * time.Second)
		m.watch()
		m.run(10 * time.Second)
		m.expect(smooth, good)
		other.period = frame
		for range 10 {
			other.next = other.next.Add(300 * ms)
			m.run(2 * time.Second)
		}
		if told := eventsOf[netplay.Slow](good); len(told) > 0 || m.showing(good).speed < 0.98 {
			t.Errorf("%v, and it was told %v", m.showing(good), told)
		}
	})
}

// waits returns the mean time from reading an input to seeing its tick, for each machine.
func (m *match) waits(d time.Duration) (means []time.Duration) {
	readAt, total := make([][]time.Time, len(m.machines)), make([]time.Duration, len(m.machines))
	for i, p := range m.machines {
		p.input = func(int) order {
			readAt[i] = append(readAt[i], m.network.Now())
			return order{Cargo: []byte{1}}
		}
		shown := 0
		p.AfterTick(func(l *ledger) {
			for slot := range p.Slots().All() {
				for ; int64(shown) < l.orders[slot]; shown++ {
					total[i] += m.network.Now().Sub(readAt[i][shown])
				}
			}
		})
	}
	m.run(d)
	for i, p := range m.machines {
		for slot := range p.Slots().All() {
			means = append(means, total[i]/time.Duration(p.Sim().State().orders[slot]))
		}
	}
	return means
}

func TestTwoPlayersInLockstepShareTheRoundTrip(t *testing.T) {
	for seed := range uint64(6) {
		m := newMatchApart(t, seed, plainLedger, withPolicy(2, netplay.Policy{}))
		guest := m.join(plainLedger, memnet.Conditions{RTT: 200 * ms, Jitter: time.Duration(seed%3) * 4 * ms, Loss: float64(seed/3) / 100})
		m.run(10 * time.Second)
		m.watch()
		waits := m.waits(20 * time.Second)
		t.Log(waits, m.host().Stats().Delay, guest.Stats().Delay)
		if max(waits[0], waits[1]) > 167*ms || (waits[0]-waits[1]).Abs() > 2*frame || guest.Stats().Rollbacks+m.host().Stats().Rollbacks > 0 {
			t.Errorf("they wait %v\n%+v\n%+v", waits, m.host().Stats(), guest.Stats())
		}
		m.expect(smooth, m.machines...)
	}
}

func TestAThirdPlayerJoinsTwoInLockstepAndNoTickIsRunTwice(t *testing.T) {
	for seed := range uint64(10) {
		m := newMatchApart(t, seed, plainLedger, withPolicy(3, netplay.Policy{Quorum: 2, Ticks: 600}))
		m.join(plainLedger, memnet.Conditions{RTT: 250 * ms, Jitter: 10 * ms, Loss: 0.03})
		m.untilTick(200 + int64(seed))
		m.join(plainLedger, memnet.Conditions{RTT: time.Duration(seed) * 20 * ms})
		m.finish(plainLedger, m.machines...)
		for i, p := range m.machines {
			if p.Stats().Rollbacks > 0 || p.Sim().Present().Len() != 3 {
				t.Errorf("machine %d has %v, and %+v", i, p.Sim().Present(), p.Stats())
			}
		}
	}
}

func TestSendingEverySecondTickHalvesThePackets(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		var packets [3]int
		for _, every := range []int{1, 2} {
			m := newMatchApart(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, SendEvery: every}))
			m.join(plainLedger, memnet.Conditions{RTT: 80 * ms, Jitter: 4 * ms, Loss: 0.01}, counting(&packets[every]), tapping(func(channel transport.Channel, data []byte) []byte {
				if channel == transport.Datagram {
					packets[every]++
				}
				return data
			}))
			m.run(5 * time.Second)
			m.watch()
			packets[every] = 0
			m.run(20 * time.Second)
			m.expect(smooth, m.machines...)
		}
		if t.Log(packets); packets[2] > packets[1]*55/100 {
			t.Errorf("%d datagrams became %d", packets[1], packets[2])
		}
	})
}

func TestAFreshSeedIsOnlyForThoseWhoAsk(t *testing.T) {
	seed := func(fresh bool) uint64 {
		m := newMatch(t, 7, plainLedger, netplay.Config{FreshSeed: fresh, Policy: netplay.Policy{Ticks: 5}})
		guest := m.join(plainLedger, near)
		m.finish(plainLedger, m.machines...)
		return guest.Sim().Setup().Seed
	}
	if a, b := seed(true), seed(true); a == b || seed(false) != 7 {
		t.Errorf("the seeds are %d, %d and %d", a, b, seed(false))
	}
}

func TestANewcomerWithLessDelayThanTheOthersGetsItsSeat(t *testing.T) {
	config := withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Quorum: 1})
	config.Delay = 9
	m := newMatchApart(t, 1, plainLedger, config)
	m.run(3 * time.Second)
	m.join(plainLedger, near, with(func(c *netplay.Config) { c.Delay = netplay.NoDelay }))
	m.run(2 * time.Second)
	if present := m.host().Sim().Present(); present.Len() != 2 {
		t.Errorf("%v are present", present)
	}
}

func TestALargeInputIsSentAgainWhenTheMatchHasStoppedForIt(t *testing.T) {
	m := newMatchApart(t, 1, plainLedger, withPolicy(3, netplay.Policy{}))
	m.join(plainLedger, near)
	guest := m.join(plainLedger, memnet.Conditions{RTT: 300 * ms}, with(func(c *netplay.Config) { c.Delay = 20 }))
	m.run(3 * time.Second)
	steer, left := m.noise(20), 1
	guest.input = func(slot int) order {
		if left--; left == 0 {
			return order{Cargo: bytes.Repeat([]byte{1}, 970)}
		}
		return steer(slot)
	}
	guest.link.Loss = 1
	m.run(90 * ms)
	guest.link.Loss = 0
	m.run(5 * time.Second)
	m.watch()
	m.run(time.Second)
	m.expect(showing{speed: 0.5, frozen: 0.5, longestFreeze: 500 * ms}, guest)
}

func TestNeitherTheStartNorTheHostsPauseCostsAnInput(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Deadline: 50 * ms}))
	guest := m.join(plainLedger, memnet.Conditions{RTT: 250 * ms})
	m.run(5 * time.Second)
	m.host().paused = true
	m.run(2 * time.Second)
	m.host().paused = false
	m.run(3 * time.Second)
	if own, its := m.host().Stats().Missed, guest.Stats().Missed; own > 0 || its > 0 {
		t.Errorf("the host missed %d inputs, and the guest %d: %v", own, its, guest.events)
	}
}
