package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func TestTheClockStartsWhenTickZeroIsVerified(t *testing.T) {
	c := clock{rate: testRate}
	c.advance(time.Hour, time.Second, 0, -1)
	if !c.stopped() || c.mayConfirm(1) {
		t.Fatal("it runs before that")
	}
	c.advance(time.Hour, time.Second, 0, 0)
	if c.stopped() || c.ticks != 0 || !c.mayConfirm(protocol.MaxDelay) || c.mayConfirm(protocol.MaxDelay+1) {
		t.Errorf("%+v", c)
	}
}

func TestWithADeadlineTheClockStartsAfterAGrace(t *testing.T) {
	for wait, stopped := range map[time.Duration]bool{startGrace: true, startGrace + 1: false} {
		c := clock{rate: testRate, deadline: time.Second}
		c.begin(time.Minute)
		c.advance(time.Minute+wait, 0, 0, -1)
		if c.stopped() != stopped {
			t.Errorf("after %v: %+v", wait, c)
		}
	}
}

func TestAStuckClockGoesBackAndHolds(t *testing.T) {
	c := clock{rate: testRate, rollback: 8, running: true}
	for i, want := range []float64{25, 50, 6, 6} {
		c.advance(0, time.Hour, 0, 0) // a pause of the host counts as MaxStep
		if c.ticks != want || c.stopped() != (i >= 2) {
			t.Fatalf("step %d: %+v", i, c)
		}
	}
	if c.waitsForJoiner(1) {
		t.Error("a held clock would wait for a newcomer for ever")
	}
	c.resume()
	c.advance(0, protocol.MaxStep, 0, 0)
	if c.steps() != 31*protocol.ClockSteps {
		t.Errorf("it went on to %v", c.ticks)
	}
}

func TestAnInputIsMissedAfterHalfTheWindowAndTheDeadline(t *testing.T) {
	for _, c := range []struct {
		deadline time.Duration
		ticks    float64
		missed   bool
	}{{time.Second, 113.9, false}, {time.Second, 114, true}, {0, 1e6, false}} {
		at := clock{rate: testRate, rollback: 8, deadline: c.deadline, ticks: c.ticks}
		if at.pastDeadline(10) != c.missed {
			t.Errorf("wrong for %+v", c)
		}
	}
}
