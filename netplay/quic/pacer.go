package quic

import "time"

const (
	// queueTarget is how much a transfer may add to the round trip. Less would take a wireless link's jitter for a queue.
	queueTarget = 20 * time.Millisecond
	// minWindow keeps a transfer moving while somebody else fills the queue.
	minWindow = 16 << 10
	// startGain is the growth in a round trip until a queue shows. That news is a round trip old, so more would overshoot more.
	startGain = 1.6
	// minRoundTrip keeps the window from growing many times over before the first acknowledgement on a near, slow link.
	minRoundTrip = 10 * time.Millisecond
	// restTime without large messages ends a transfer, and the next one measures the link anew.
	restTime = time.Second
	// oversleep is how late a timer may be without slowing a transfer.
	oversleep = 4 * time.Millisecond
)

// pacer holds a transfer to the speed at which it builds no long queue in the network, where inputs would wait behind it.
// QUIC's own congestion control slows down only on loss, which comes when a router's buffer is full.
//
// If a write took a round trip r with f bytes on their way, the link carries at least f/r. So the window that
// leaves just the target in the queue is
//
//	f/r · (base + queueTarget)
//
// The zero pacer is ready.
type pacer struct {
	window  int
	base    time.Duration // the round trip without the transfer
	crowded bool          // a queue has shown

	writes []pacedWrite // of the last round trip, which are taken to be on their way, since quic-go does not tell
	flying int          // their bytes
	due    time.Time    // spreads a window over the round trip
}

type pacedWrite struct {
	at           time.Time
	size, flying int
}

// next returns how many of size bytes to write now. If none, it returns when to ask again.
func (p *pacer) next(size int, roundTrip time.Duration, now time.Time) (n int, wait time.Duration) {
	roundTrip = max(roundTrip, minRoundTrip)
	if now.Sub(p.due) > restTime+roundTrip {
		*p = pacer{window: minWindow, base: roundTrip}
	}
	p.base = min(p.base, roundTrip)
	for ; len(p.writes) > 0 && now.Sub(p.writes[0].at) >= roundTrip; p.writes = p.writes[1:] {
		p.arrived(p.writes[0], roundTrip)
	}
	switch {
	case now.Before(p.due):
		return 0, p.due.Sub(now)
	case p.flying >= p.window:
		return 0, min(p.writes[0].at.Add(roundTrip).Sub(now), queueTarget) // the round trip may shrink meanwhile
	}
	if late := now.Add(-oversleep); p.due.Before(late) {
		p.due = late
	}
	n = min(size, p.window/8)
	p.flying += n
	p.writes = append(p.writes, pacedWrite{now, n, p.flying})
	p.due = p.due.Add(roundTrip * time.Duration(n) / time.Duration(p.window))
	return n, 0
}

func (p *pacer) arrived(w pacedWrite, roundTrip time.Duration) {
	p.flying -= w.size
	queue, gain := roundTrip-p.base, float64(p.base+queueTarget)/float64(roundTrip)
	p.crowded = p.crowded || queue > queueTarget
	if !p.crowded && queue < queueTarget/2 {
		gain = max(gain, startGain)
	}
	window := int(min(float64(w.flying)*min(gain, 2), maxWindow))
	if queue <= queueTarget {
		window = max(window, p.window) // little on its way proves nothing against more
	}
	p.window = max(window, minWindow)
}
