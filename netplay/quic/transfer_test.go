//go:build !wasm

package quic

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// BenchmarkTransfer sends four seconds' worth of a link between two games' frames, with a datagram in each frame.
// It reports how much longer than the link's own delay the datagrams took.
func BenchmarkTransfer(b *testing.B) {
	for _, c := range []struct{ megabits, roundTrip int }{{2, 40}, {10, 40}, {10, 150}, {100, 10}, {100, 100}} {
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

// transfer returns the time that each datagram took, to within a millisecond. Both ends do the rest once a frame.
func transfer(b *testing.B, from, to transport.Conn, size int) (times []time.Duration) {
	var codec protocol.Codec
	send := func(conn transport.Conn, m protocol.Message) { conn.Send(transport.Reliable, codec.Encode(m)) }
	read := func(conn transport.Conn, use func(protocol.Message), start time.Time) {
		for channel, data, err := conn.Receive(); data != nil || err != nil; channel, data, err = conn.Receive() {
			if err != nil {
				b.Fatal(err)
			}
			if channel == transport.Reliable {
				use(must(codec.Decode(data)))
			} else {
				sentAt, _ := binary.Varint(data)
				times = append(times, time.Since(start)-time.Duration(sentAt))
			}
		}
	}
	b.StopTimer()
	noise, out := make([]byte, size), protocol.Transfers{Chunks: true}
	must(rand.Read(noise))
	out.Add(protocol.Snapshot, 1, noise)
	b.StartTimer()
	for start, received, frames := time.Now(), 0, time.Duration(0); received < size; time.Sleep(time.Millisecond) {
		if now := time.Since(start); now >= frames*time.Second/60 {
			frames++
			read(from, func(m protocol.Message) { out.Flow.Received(m.(*protocol.Receipt).Bytes, now) }, start)
			out.Pump(from, func(m protocol.Message) { send(from, m) }, now)
			from.Send(transport.Datagram, binary.AppendVarint(nil, int64(time.Since(start))))
			send(to, &protocol.Receipt{Bytes: int64(received)})
		}
		read(to, func(m protocol.Message) { received += len(m.(*protocol.Piece).Data) }, start)
	}
	return times
}
