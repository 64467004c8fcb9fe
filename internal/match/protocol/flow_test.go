package protocol

import (
	"slices"
	"testing"
	"time"
)

// bottleneck is a link with an endless queue, whose ends read once a frame.
type bottleneck struct {
	rate int64 // bytes a second
	trip time.Duration

	flow      Flow
	now, free time.Duration
	sent      int64
	receipts  []receiptDue
}

type receiptDue struct {
	total int64
	at    time.Duration
}

// run sends all that the flow allows. It returns the share of the link that was used, and the 95th percentile of its queue.
func (b *bottleneck) run(length time.Duration) (used float64, queue time.Duration) {
	const frame = time.Second / 60
	var queues []time.Duration
	from := b.sent - b.flow.Flying()
	for end := b.now + length; b.now < end; b.now += frame {
		for ; len(b.receipts) > 0 && b.receipts[0].at <= b.now; b.receipts = b.receipts[1:] {
			if len(b.receipts) == 1 || b.receipts[1].at > b.now {
				b.flow.Received(b.receipts[0].total, b.now)
			}
		}
		queues = append(queues, max(0, b.free-b.now))
		for size := b.flow.Room(); size > 0; size = b.flow.Room() {
			b.flow.Sent(size, b.now)
			b.sent += int64(size)
			b.free = max(b.free, b.now) + time.Duration(int64(size)*int64(time.Second)/b.rate)
			b.receipts = append(b.receipts, receiptDue{b.sent, b.free + b.trip})
		}
	}
	slices.Sort(queues)
	return float64(b.sent-b.flow.Flying()-from) / (float64(b.rate) * length.Seconds()), queues[len(queues)*95/100]
}

func (b *bottleneck) settles(t *testing.T) {
	t.Helper()
	b.run(10 * time.Second)
	if used, queue := b.run(10 * time.Second); used < 0.8 || queue > 80*time.Millisecond+b.trip/4 {
		t.Errorf("at %d bytes a second and %v, it uses %.2f of the link, and queues %v", b.rate, b.trip, used, queue)
	}
}

func TestFlowFillsALinkButNotItsQueue(t *testing.T) {
	for _, rate := range []int64{125_000, 1_250_000, 6_000_000} {
		for _, trip := range []time.Duration{5, 50, 200} {
			(&bottleneck{rate: rate, trip: trip * time.Millisecond}).settles(t)
		}
	}
}

func TestFlowFollowsALinkThatChanges(t *testing.T) {
	for name, change := range map[string]func(*bottleneck){
		"slower":  func(b *bottleneck) { b.rate /= 5 },
		"faster":  func(b *bottleneck) { b.rate *= 4 },
		"nearer":  func(b *bottleneck) { b.trip /= 4 },
		"farther": func(b *bottleneck) { b.trip *= 4 },
		"stalled": func(b *bottleneck) { b.free += 2 * time.Second },
	} {
		t.Run(name, func(t *testing.T) {
			b := &bottleneck{rate: 1_250_000, trip: 40 * time.Millisecond}
			b.run(5 * time.Second)
			change(b)
			b.settles(t)
		})
	}
}

func TestFlowKeepsWithinMaxWindow(t *testing.T) {
	b := &bottleneck{rate: 1 << 30, trip: 100 * time.Millisecond}
	b.run(5 * time.Second)
	if flying := b.flow.Flying(); flying < MaxWindow/2 || flying > MaxWindow+pieceSize {
		t.Errorf("%d bytes are on their way", flying)
	}
}

// Each pair of bytes is a pause, and a receipt that may be stale or claim too much.
func FuzzReceipts(f *testing.F) {
	f.Add([]byte{0, 0, 20, 4, 20, 255, 200, 1, 0, 128})
	f.Fuzz(func(t *testing.T, data []byte) {
		var flow Flow
		var now time.Duration
		for ; len(data) >= 2; data = data[2:] {
			for size := flow.Room(); size != 0; size = flow.Room() {
				if flow.Sent(size, now); size < 0 || flow.Flying() > MaxWindow+pieceSize {
					t.Fatalf("it offers %d bytes, with %d on their way", size, flow.Flying())
				}
			}
			now += time.Duration(data[0]) * time.Millisecond
			flow.Received(flow.received+int64(int8(data[1]))<<10, now)
			if flow.Flying() < 0 || flow.Flying() == 0 && flow.Room() == 0 {
				t.Fatalf("it is stuck, with %d bytes on their way", flow.Flying())
			}
		}
	})
}
