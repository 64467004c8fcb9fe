package explore

import "math/rand/v2"

// choice picks among a few ways to play, and favours those that have found most for their ticks. None is ever given up.
type choice struct {
	gains, costs, picks [8]float64
	last                int
}

const (
	leastShare = 0.12 // of the best way's
	// Past this many ticks, what a way did long ago counts for less.
	memoryTicks = 50_000
)

func (c *choice) pick(r *rand.Rand, ways int) int {
	var rates [len(c.gains)]float64
	best, total := 0.0, 0.0
	for i := range ways {
		rates[i] = (c.gains[i] + 1) / (c.costs[i] + 2000)
		best = max(best, rates[i])
	}
	for i := range ways {
		// The shares are of ticks, and not of picks, so that a way with long runs does not take more than its own.
		rates[i] = max(leastShare, rates[i]/best*rates[i]/best) * (c.picks[i] + 1) / (c.costs[i] + 32)
		total += rates[i]
	}
	luck := r.Float64() * total
	for c.last = 0; c.last < ways-1 && luck >= rates[c.last]; c.last++ {
		luck -= rates[c.last]
	}
	return c.last
}

// reward is for the last pick.
func (c *choice) reward(gain float64, ticks int) {
	const overhead = 12 // of a run, in ticks
	c.gains[c.last], c.picks[c.last] = c.gains[c.last]+gain, c.picks[c.last]+1
	if c.costs[c.last] += float64(ticks + overhead); c.costs[c.last] > memoryTicks {
		for i := range c.gains {
			c.gains[i], c.costs[i], c.picks[i] = c.gains[i]/2, c.costs[i]/2, c.picks[i]/2
		}
	}
}
