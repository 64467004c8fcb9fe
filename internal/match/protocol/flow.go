package protocol

import (
	"slices"
	"time"
)

// Receipt says how many bytes of chunks and Frames have arrived on this connection.
type Receipt struct{ Bytes int64 }

func (*Receipt) kind() kind { return kindReceipt }

func (r *Receipt) layout(f *fields) { number(f, &r.Bytes, 1<<62) }

// Flow decides how much bulk may be on its way, from how long receipts take.
//
// A transport's own congestion control fills every queue on the path before it backs off, and inputs would wait in those
// queues. So the window grows only while the round trip stays near its least, and then settles where little is queued.
type Flow struct {
	window         float64 // 0 before the first send
	sent, received int64
	least          time.Duration
	flying         []bulk
	// trips is of the last receipts. A lost packet delays a few of them, and a queue delays all.
	trips [4]time.Duration

	// A path that has grown longer looks like a queue that never drains. So when the smallest window does not help,
	// one message goes alone, and its round trip becomes the least.
	probing  bool
	probedAt time.Duration
}

type bulk struct {
	end    int64 // all that was sent, with this
	flight int64 // what was on its way, with this
	sentAt time.Duration
}

const (
	firstWindow = 8 << 10
	minWindow   = 4 << 10
	// MaxWindow bounds what one connection has queued.
	MaxWindow = 2 << 20
	// Each end reads once a frame, so this much more than the least round trip is no sign of a queue.
	frameNoise = 20 * time.Millisecond
	// queueGoal is the delay that a transfer aims to add.
	queueGoal = 25 * time.Millisecond
	// leastGain is the share by which the window grows in a round trip when a queue may be starting.
	leastGain = 0.25
	// probeInterval is the time between probes, and after which one is given up. Each idles the link for a round trip or two.
	probeInterval = 3 * time.Second
)

// Room returns how many bytes the next message should have, or 0 if it must wait.
func (f *Flow) Room() int {
	if f.window == 0 {
		f.window, f.least = firstWindow, time.Hour
	}
	if float64(f.sent-f.received) >= f.window || f.probing && f.sent > f.received {
		return 0
	}
	return min(int(f.window)/4, pieceSize)
}

// Flying returns how many bytes are on their way.
func (f *Flow) Flying() int64 { return f.sent - f.received }

// Sent notes a message.
func (f *Flow) Sent(size int, now time.Duration) {
	f.sent += int64(size)
	if size > 0 {
		f.flying = append(f.flying, bulk{f.sent, f.sent - f.received, now})
	}
}

// Received takes a receipt.
func (f *Flow) Received(total int64, now time.Duration) {
	n := 0
	for n < len(f.flying) && f.flying[n].end <= total {
		n++
	}
	if n == 0 {
		return
	}
	newest := f.flying[n-1]
	size, flight, trip := float64(newest.end-f.received), float64(newest.flight), now-newest.sentAt
	f.flying, f.received, f.least = slices.Delete(f.flying, 0, n), newest.end, min(f.least, trip)
	copy(f.trips[1:], f.trips[:])
	f.trips[0] = trip
	switch lasting, due := slices.Min(f.trips[:]), now-f.probedAt >= probeInterval; {
	case f.probing && n == 1 && flight == size:
		f.probing, f.probedAt, f.least = false, now, trip
	case due && (f.probing || f.window == minWindow && lasting > f.least+frameNoise):
		f.probing, f.probedAt = !f.probing, now
	case lasting > f.least+frameNoise:
		goal := flight * float64(f.least+queueGoal) / float64(lasting)
		f.window += (goal - f.window) * min(1, size/f.window)
	case trip <= f.least+frameNoise && 4*flight >= f.window:
		f.window += size * max(leastGain, 0.75-float64(trip-f.least)/float64(frameNoise))
	}
	f.window = min(max(f.window, minWindow), MaxWindow)
}
