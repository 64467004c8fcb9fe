package quic

import (
	"testing"
	"time"
)

// bottleneck is a link with an endless buffer, on a made-up clock.
type bottleneck struct {
	rate      float64
	roundTrip time.Duration

	now, free time.Time
	flying    [][2]time.Time // when each write was sent, and will be acknowledged
	measured  time.Duration
}

// run paces a transfer for a time, and returns the share of the link that it used and the longest queue that it met.
func (b *bottleneck) run(p *pacer, length time.Duration) (used float64, longest time.Duration) {
	for end := b.now.Add(length); b.now.Before(end); {
		for ; len(b.flying) > 0 && !b.flying[0][1].After(b.now); b.flying = b.flying[1:] {
			b.measured = b.flying[0][1].Sub(b.flying[0][0])
		}
		n, wait := p.next(16<<10, b.measured, b.now)
		if n == 0 {
			b.now = b.now.Add(wait)
			continue
		}
		queue := max(0, b.free.Sub(b.now))
		b.free = b.now.Add(queue + time.Duration(float64(n)/b.rate*float64(time.Second)))
		b.flying = append(b.flying, [2]time.Time{b.now, b.now.Add(queue + b.roundTrip)})
		used, longest = used+float64(n)/b.rate/length.Seconds(), max(longest, queue)
	}
	return used, longest
}

func TestATransferFillsTheLinkButNotItsBuffer(t *testing.T) {
	for _, megabits := range []float64{5, 20, 100} {
		for _, ms := range []time.Duration{2, 40, 150} {
			roundTrip := ms * time.Millisecond
			b, p := &bottleneck{rate: megabits * 1e6 / 8, roundTrip: roundTrip, measured: roundTrip, now: time.Unix(1e9, 0)}, new(pacer)
			check := func(what string, length time.Duration, leastUse float64, longest time.Duration) {
				used, queue := b.run(p, length)
				if used < leastUse || queue > longest {
					t.Errorf("%v Mbit/s and %v, %s: %.2f of the link is used, with a queue of up to %v", megabits, roundTrip, what, used, queue)
				}
			}
			check("starting", 3*time.Second, 0.4, 4*queueTarget+roundTrip/2)
			check("steady", 3*time.Second, 0.95, 3*queueTarget)
			b.rate /= 2
			b.run(p, 2*time.Second)
			check("on half the link", 3*time.Second, 0.9, 4*queueTarget)
			b.rate, b.now, b.roundTrip, b.measured, b.flying = 2*b.rate, b.now.Add(time.Minute), roundTrip+2*queueTarget, roundTrip+2*queueTarget, nil
			b.run(p, 4*time.Second)
			check("later, on a longer route", 3*time.Second, 0.9, 3*queueTarget)
		}
	}
}
