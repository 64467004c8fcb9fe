package netplay_test

import (
	"errors"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

func bothModes(t *testing.T, test func(*testing.T, netplay.Mode)) {
	t.Run("lockstep", func(t *testing.T) { test(t, netplay.Lockstep) })
	t.Run("rollback", func(t *testing.T) { test(t, netplay.Rollback) })
}

func TestAMatchKeepsTimeOnALossyLink(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, rtt := range []time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond} {
			m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Ticks: 1800}))
			guest := m.join(plainLedger, memnet.Conditions{RTT: rtt, Jitter: 10 * time.Millisecond, Loss: 0.05})
			m.untilTick(300)
			before := guest.Stats()
			m.run(20 * time.Second)
			s := guest.Stats()
			t.Logf("%v: %+v", rtt, s)
			if ran := s.Confirmed - before.Confirmed; ran < 1190 || ran > 1210 || s.Stalls-before.Stalls > 12 {
				t.Errorf("at %v, 20 seconds ran %d ticks with %d stalls", rtt, ran, s.Stalls-before.Stalls)
			}
			if s.Ping < rtt || s.Ping > rtt+3*frame || s.Loss < 0.01 || s.Loss > 0.12 {
				t.Errorf("at %v and 5%% loss, the ping is %v and the loss %.2f", rtt, s.Ping, s.Loss)
			}
			if (s.Rollbacks > 0) != (mode == netplay.Rollback) || s.DeepestRollback > 12 {
				t.Errorf("at %v there were %d rollbacks, up to %d deep", rtt, s.Rollbacks, s.DeepestRollback)
			}
			m.finish(plainLedger, m.machines...)
		}
	})
}

// The guest's clock runs 2% fast. Unsteered, it would gain a tick a second and take every rollback.
func TestNoPlayerTakesMostOfTheRollbacks(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback}))
	host, guest := m.host(), m.join(plainLedger, far)
	for start := m.network.Now(); host.Stats().Confirmed < 3600; {
		now := m.network.Advance(frame)
		if err := errors.Join(host.Update(now, host.input), guest.Update(now.Add(now.Sub(start)/50), guest.input)); err != nil {
			t.Fatal(err)
		}
	}
	a, b := host.Stats().RollbackTicks, guest.Stats().RollbackTicks
	if t.Log(a, b); a > 2*b || b > 2*a || a == 0 || host.Sim().Tick()-guest.Sim().Tick() > 2 || guest.Sim().Tick()-host.Sim().Tick() > 2 {
		t.Errorf("they ran %d and %d ticks again, and stand at %d and %d", a, b, host.Sim().Tick(), guest.Sim().Tick())
	}
}

func TestAFixedDelayIsExact(t *testing.T) {
	for delay, want := range map[int]int64{netplay.NoDelay: 0, 3: 3} {
		config := withPolicy(1, netplay.Policy{Mode: netplay.Rollback, Ticks: 200})
		config.Delay = delay
		m := newMatch(t, 1, plainLedger, config)
		m.host().input = func(int) order { return order{Stick: uint8(m.host().Sim().Tick() + 1)} }
		m.finish(plainLedger, m.host())
		tick := int64(0)
		for f := range framesOf(t, m.host()) {
			if tick++; tick > 20 && int64(f.Inputs[0][0]) != tick-want {
				t.Fatalf("with a delay of %d, tick %d has the input read for tick %d", want, tick, f.Inputs[0][0])
			}
		}
	}
}

func TestEveryCommandRunsOnceAtAnyFrameRate(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, fps := range []time.Duration{20, 240} {
			m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Ticks: 400}))
			guest, given := m.join(plainLedger, far), 0
			guest.input = func(int) order { given++; return order{Cargo: fmt.Append(nil, given)} }
			for i := 0; guest.err == nil && i < 10_000; i++ {
				guest.link.RTT = time.Duration(i/int(fps)%3) * 120 * time.Millisecond // so the delay moves both ways
				m.frame(time.Second / fps)
			}
			if m.finish(plainLedger, m.machines...); given != 400 || m.host().Sim().State().orders[1] != 400 {
				t.Errorf("%d commands were given and %d run", given, m.host().Sim().State().orders[1])
			}
		}
	})
}

func TestEffectsEndUpAsThoseOfTheConfirmedMatch(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: 600}))
	guest := m.join(plainLedger, far)
	m.finish(plainLedger, m.machines...)
	want, tick := map[lockstep.Effect]int{}, int64(0)
	for f := range framesOf(t, guest) {
		tick++
		for slot, in := range f.Inputs {
			if len(in) > 0 && in[0] == 3 {
				want[lockstep.Effect{Tick: tick, Value: stir{slot}}] = 1
			}
		}
	}
	for _, p := range m.machines {
		all := len(p.shown)
		if maps.DeleteFunc(p.shown, func(_ lockstep.Effect, n int) bool { return n == 0 }); !maps.Equal(p.shown, want) || all == len(want) {
			t.Errorf("%d effects stand and %d were withdrawn; want %d, and some", len(p.shown), all-len(p.shown), len(want))
		}
	}
}

func TestAPauseOfAMinuteIsSurvived(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		for _, deadline := range []time.Duration{0, 100 * time.Millisecond} {
			for who := range 2 {
				m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: mode, Deadline: deadline, Ticks: 4800}))
				guest := m.join(plainLedger, far)
				m.untilTick(100)
				m.machines[who].paused = true
				m.run(time.Minute)
				m.machines[who].paused = false
				m.run(8 * time.Second)
				before := guest.Stats()
				m.run(5 * time.Second)
				if s := guest.Stats(); s.Confirmed-before.Confirmed < 290 || s.Confirmed-before.Confirmed > 310 || s.Missed > before.Missed || s.Ping > 150*time.Millisecond {
					t.Errorf("after machine %d paused with a deadline of %v:\n%+v\n%+v", who, deadline, before, s)
				}
				if waits := eventsOf[netplay.Waiting](m.host()); who == 1 && deadline == 0 && (len(waits) != 2 || waits[0].Slots != guest.Slots() || waits[1].Slots != 0) {
					t.Errorf("the host was told %v", waits)
				}
				if who == 0 && len(eventsOf[netplay.Interrupted](guest))*len(eventsOf[netplay.Resumed](guest)) == 0 {
					t.Errorf("the guest was told %v", guest.events)
				}
				m.finish(plainLedger, m.machines...)
			}
		}
	})
}

func TestWithADeadlineOneBadLinkStallsNobody(t *testing.T) {
	bothModes(t, func(t *testing.T, mode netplay.Mode) {
		m := newMatch(t, 1, plainLedger, withPolicy(3, netplay.Policy{Mode: mode, Deadline: 50 * time.Millisecond, Ticks: 1500}))
		good, bad := m.join(plainLedger, far), m.join(plainLedger, far)
		m.untilTick(200)
		before := good.Stats()
		bad.link.Down = true
		m.run(10 * time.Second)
		if s := good.Stats(); s.Confirmed-before.Confirmed < 590 || s.Stalls-before.Stalls > 3 || s.Missed > 0 {
			t.Errorf("the good link went from\n%+v to\n%+v", before, s)
		}
		bad.link.Down = false
		if m.finish(plainLedger, m.machines...); bad.Stats().Missed < 580 || bad.Stats().Missed > 800 {
			t.Errorf("the bad link missed %d ticks", bad.Stats().Missed)
		}
	})
}
