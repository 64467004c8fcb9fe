package host

import (
	"math"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// governed is a match of two, whose second player may be slow. Its lateness reaches the governor after 100 ms.
type governed struct {
	governor
	members []*member
	now     time.Duration
	late    []float64
}

const early = -0.02

func newGoverned(hasDeadline bool) *governed {
	return &governed{governor: newGovernor(testRate, hasDeadline), members: players(2), late: make([]float64, 10)}
}

// run returns the least and the greatest slowdown of a time in which the second player can do a share of the full speed.
func (g *governed) run(length time.Duration, speed float64) (least, most float64) {
	least = 1
	for range length / testTick {
		g.now += testTick
		g.late = append(g.late[1:], max(early, g.late[len(g.late)-1]+(1-g.slowdown-speed)*testTick.Seconds()))
		g.members[0].lateness.note(early, g.now)
		g.members[1].lateness.note(g.late[0], g.now)
		g.update(g.members, 0, g.now, testTick)
		least, most = min(least, g.slowdown), max(most, g.slowdown)
	}
	return least, most
}

func TestHealthyPlayersGetFullSpeed(t *testing.T) {
	g := newGoverned(false)
	if _, most := g.run(10*time.Second, 2); most != 0 || g.slow != 0 {
		t.Errorf("the slowdown reaches %.3f, and %v is blamed", most, g.slow)
	}
}

func TestTheMatchSettlesAtASlowPlayersSpeedAndRecovers(t *testing.T) {
	for _, speed := range []float64{0.92, 0.7, 0.5} {
		g := newGoverned(false)
		g.run(30*time.Second, speed)
		if least, most := g.run(10*time.Second, speed); math.Abs(1-least-speed) > 0.03 || math.Abs(1-most-speed) > 0.03 || g.slow != lockstep.SlotsOf(1) {
			t.Errorf("for speed %.2f, the slowdown is from %.3f to %.3f, and %v is blamed", speed, least, most, g.slow)
		}
		if late := g.late[0]; late > 0.04 {
			t.Errorf("at speed %.2f, its inputs stay %.3f s late", speed, late)
		}
		if g.run(30*time.Second, 2); g.slowdown > 0.005 || g.slow != 0 {
			t.Errorf("after speed %.2f, the slowdown stays at %.3f, and %v is blamed", speed, g.slowdown, g.slow)
		}
	}
}

func TestTheClockNeverStopsAndADeadlineKeepsItFaster(t *testing.T) {
	_, without := newGoverned(false).run(time.Minute, 0)
	_, with := newGoverned(true).run(time.Minute, 0)
	if with <= 0 || with > mildSlowdown || without <= with || without >= 1 {
		t.Errorf("the slowdown reaches %.2f with a deadline, and %.2f without", with, without)
	}
}

func TestOnlyThoseWhoPlaySlowTheMatch(t *testing.T) {
	for name, change := range map[string]func(*member){
		"away":        func(m *member) { m.away = true },
		"a spectator": func(m *member) { m.slots = 0 },
		"ended":       func(m *member) { m.end = new(protocol.End) },
	} {
		g := newGoverned(false)
		change(g.members[1])
		if _, most := g.run(10*time.Second, 0.5); most != 0 {
			t.Errorf("one who is %s slows it by %.2f", name, most)
		}
	}
}

func TestAStragglerIsHelpedMildlyAndNamed(t *testing.T) {
	g, members := newGovernor(testRate, true), players(2)
	for tick := range int64(10 * testRate) {
		now := time.Duration(tick+1) * testTick
		members[0].lateness.note(early, now)
		members[1].checked = tick
		g.update(members, tick+2*int64(testRate), now, testTick)
	}
	if g.slowdown < mildSlowdown/2 || g.slowdown > mildSlowdown || g.slow != lockstep.SlotsOf(1) {
		t.Errorf("the slowdown is %.2f, and %v is blamed", g.slowdown, g.slow)
	}
}
