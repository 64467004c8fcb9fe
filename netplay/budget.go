package netplay

import "time"

// budget works out how many Steps fit in a frame. It reads no clock: the time from one Update to the next shows what
// the last one's Steps cost, and a match on a simulated clock stays repeatable.
type budget struct {
	limit time.Duration
	usual float64 // the quota while nothing speaks against it

	quota float64       // Steps in this Update
	steps int           // that it has run
	depth float64       // how many ticks one frame can run again
	base  time.Duration // a frame with no extra Steps, which is what drawing costs
	// strain counts the frames that extra Steps made too long, and fades by one a second. A single hitch proves nothing.
	strain  float64
	updated time.Time
}

const (
	// maxQuota bounds a frame whose caller passes a time that does not follow the wall clock.
	maxQuota = 1 << 13
	maxDepth = 120
)

func newBudget(limit time.Duration, tickRate int) budget {
	usual := float64(max(4, tickRate/4))
	return budget{limit: limit, usual: usual, quota: usual, depth: maxDepth}
}

// begin starts a frame.
func (b *budget) begin(now time.Time) {
	elapsed, steps, first := now.Sub(b.updated), float64(b.steps), b.updated.IsZero()
	b.updated, b.steps = now, 0
	if first || elapsed <= 0 {
		return
	}
	if steps <= 1 {
		b.base += (min(elapsed, 4*max(b.base, b.limit)) - b.base) / 4
	}
	allowed, seconds := max(b.limit, b.base*11/5), min(elapsed.Seconds(), 1)
	fits := steps * float64(allowed) / float64(elapsed)
	b.strain, b.depth = max(0, b.strain-seconds), min(b.depth+seconds/2, maxDepth)
	if elapsed <= allowed || steps <= 1 {
		b.quota = max(min(b.quota+seconds, b.usual), min(fits, 2*steps, maxQuota))
		b.depth = max(b.depth, fits-1)
		return
	}
	b.quota, b.strain = max(1, fits, min(b.quota, steps)/2), b.strain+1
	if b.strain > 2.5 {
		b.depth = min(b.depth, max(0, fits-1))
	}
}

// spent reports whether this frame has no time for another Step.
func (b *budget) spent() bool { return float64(b.steps+1) > b.quota }
