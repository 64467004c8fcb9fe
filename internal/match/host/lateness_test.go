package host

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

const testTick = time.Second / time.Duration(testRate)

// follow notes a packet a tick for a while, and returns the usual lateness after that.
func follow(l *lateness, length time.Duration, seconds func() float64) float64 {
	for range length / testTick {
		l.note(seconds(), l.notedAt+testTick)
	}
	usual, _ := l.usual(l.notedAt)
	return usual
}

func always(seconds float64) func() float64 { return func() float64 { return seconds } }

func TestLatenessSettlesAmongTheLaterPackets(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	if usual := follow(new(lateness), 10*time.Second, func() float64 { return 0.04 * r.Float64() }); usual < 0.021 || usual > 0.039 {
		t.Errorf("inputs that are 0 to 40 ms late are usually %.3f s late", usual)
	}
}

func TestLatenessIgnoresAHitchAndFollowsALastingChange(t *testing.T) {
	var l lateness
	follow(&l, time.Second, always(-0.02))
	if usual := follow(&l, 3*testTick, always(0.4)); usual > 0 {
		t.Errorf("three late packets make it %.3f", usual)
	}
	if usual := follow(&l, 10*time.Second, always(0.4)); math.Abs(usual-0.4) > 0.01 {
		t.Errorf("ten seconds of them make it %.3f", usual)
	}
	if usual := follow(&l, 5*testTick, always(0)); usual > 0.2 {
		t.Errorf("after it has caught up, it is still %.3f", usual)
	}
}

func TestLatenessIsForgottenInASilence(t *testing.T) {
	var l lateness
	if _, ok := l.usual(testTick); ok {
		t.Error("it is known before any packet")
	}
	follow(&l, 5*time.Second, always(0.2))
	later := l.notedAt + 2*staleAfter
	if _, ok := l.usual(later); ok {
		t.Error("it is known after a silence")
	}
	l.note(3, later)
	if usual, ok := l.usual(later); !ok || usual > 0 {
		t.Errorf("the first packet after an outage makes it %.3f, %t", usual, ok)
	}
}

func TestAChaseIsHelpedOnlyWhereThatMakesTheDifference(t *testing.T) {
	for name, c := range map[string]struct {
		speed, behind float64 // as a multiple of the match's, and in seconds
		want          bool
	}{
		"only just keeping up": {1, 2, true},
		"catching up alone":    {5, 2, false},
		"hopelessly slow":      {0.3, 2, false},
		"hopelessly far back":  {1, 3600, false},
	} {
		var chase chase
		for now := time.Duration(0); now < 3*chasePeriod; now += testTick {
			reached := int64(c.speed * testRate.ticksIn(now))
			if got := chase.needsHelp(reached, reached+int64(c.behind*float64(testRate)), testRate, now); now >= chasePeriod && got != c.want {
				t.Fatalf("%s: at %v, help is %t", name, now, got)
			}
		}
	}
}

func TestAnOldMeasureStartsNoHelp(t *testing.T) {
	reached := int64(testRate.ticksIn(time.Hour))
	if new(chase).needsHelp(reached, reached+200, testRate, time.Hour) {
		t.Error("it is helped for its speed over the last hour")
	}
}
