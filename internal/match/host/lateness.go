package host

import "time"

// lateness follows by how much a member's inputs come late, in seconds, at about the 75th percentile.
// Each packet moves it by a small step, so that losses and single hitches count for little.
type lateness struct {
	seconds float64
	notedAt time.Duration // 0 before the first
}

const (
	// latenessRise is how fast it can rise, in seconds a second. It falls at a third of that, or at once to what is far earlier.
	latenessRise = 0.18
	latenessSpan = 0.05
	staleAfter   = 500 * time.Millisecond
)

func (l *lateness) note(seconds float64, now time.Duration) {
	step := latenessRise * min(now-l.notedAt, 50*time.Millisecond).Seconds()
	switch {
	case l.notedAt == 0 || now-l.notedAt > staleAfter:
		l.seconds = min(seconds, l.seconds, 0)
	case seconds > l.seconds:
		l.seconds = min(seconds, l.seconds+step)
	default:
		l.seconds = min(max(seconds, l.seconds-step/3), seconds+latenessSpan)
	}
	l.notedAt = now
}

// usual reports false for a member whose inputs are not coming, or not counting.
func (l *lateness) usual(now time.Duration) (seconds float64, ok bool) {
	return l.seconds, l.notedAt != 0 && now-l.notedAt <= staleAfter
}

// chase follows a member that is behind a match which goes on without it. A machine that is only just fast enough
// would never catch up, and so would lose all its inputs for good.
type chase struct {
	since time.Duration
	from  int64
	help  bool
}

const (
	// Checksums come in batches, so a shorter period would say little of its speed.
	chasePeriod = 2 * time.Second
	// A member is helped if it would catch up within longestHelp, and alone would take more than shortChase.
	shortChase  = 4 * time.Second
	longestHelp = 2 * time.Minute
)

// needsHelp reports whether slowing the match mildly would let a member catch up that has reached a tick.
func (c *chase) needsHelp(reached, confirmed int64, rate tickRate, now time.Duration) bool {
	took := now - c.since
	if took < chasePeriod {
		return c.help
	}
	speed, behind := float64(reached-c.from)/rate.ticksIn(took), float64(confirmed-reached)
	alone, helped := (speed-1)*rate.ticksIn(shortChase), (speed-1+mildSlowdown)*rate.ticksIn(longestHelp)
	c.help = took < 2*chasePeriod && (c.help || behind > alone) && behind < helped
	c.since, c.from = now, reached
	return c.help
}
