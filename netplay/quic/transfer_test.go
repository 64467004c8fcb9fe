//go:build !wasm

package quic

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// BenchmarkTransfer sends four seconds' worth of a link between two games' frames, with a datagram in each frame.
// It reports how much longer than the link's own delay the datagrams took.
func BenchmarkTransfer(b *testing.B) {
	for _, c := range []struct{ megabits, roundTrip int }{{2, 40}, {10, 40}, {10, 150}, {100, 10}, {100, 100}, {400, 2}} {
		b.Run(fmt.Sprintf("%dMbit-%dms", c.megabits, c.roundTrip), func(b *testing.B) {
			var waits []time.Duration
			size := 4 * c.megabits * 1e6 / 8
			b.SetBytes(int64(size))
			for b.Loop() {
				l := listening(b, "")
				k := &link{delay: time.Duration(c.roundTrip) * time.Millisecond / 2, rate: float64(c.megabits) * 1e6 / 8, buffer: time.Second / 2}
				b.StopTimer()
				guest := dial(b, must(NewDialer(l.Invite(k.open(b, "127.0.0.1:0", l).address()), nil)))
				host := accept(b, l, guest)
				b.StartTimer()
				for _, took := range transfer(b, host, guest, size) {
					waits = append(waits, took-k.delay)
				}
			}
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2].Seconds()*1e3, "p50-ms")
			b.ReportMetric(waits[len(waits)*99/100].Seconds()*1e3, "p99-ms")
		})
	}
}

// transfer returns the time that each datagram took, to within a millisecond.
func transfer(b *testing.B, from, to transport.Conn, size int) (times []time.Duration) {
	piece, start := make([]byte, 16<<10), time.Now()
	for sent, received, frames := 0, 0, time.Duration(0); received < size; time.Sleep(time.Millisecond) {
		if now := time.Since(start); now >= frames*time.Second/60 {
			frames++
			for ; sent < size && from.Buffered() < 2<<20; sent += len(piece) {
				from.Send(transport.Reliable, piece)
			}
			from.Send(transport.Datagram, binary.AppendVarint(nil, int64(now)))
		}
		for channel, data, err := to.Receive(); data != nil || err != nil; channel, data, err = to.Receive() {
			if err != nil {
				b.Fatal(err)
			} else if channel == transport.Reliable {
				received += len(data)
			} else {
				sentAt, _ := binary.Varint(data)
				times = append(times, time.Since(start)-time.Duration(sentAt))
			}
		}
	}
	return times
}
