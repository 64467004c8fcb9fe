package protocol

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheNewestInputsFitAndNeverArriveWrong(t *testing.T) {
	const ticks = 120
	gaps, shortened := 0, 0
	for seed := range uint64(40) {
		r, seats := rand.New(rand.NewPCG(seed, 0)), 1+int(seed%3)
		outbox, inbox, tracks := NewOutbox(seats), NewInbox(AllSlots(seats)), make([]Track, seats)
		var sent [ticks + 1][3][]byte
		for tick := int64(1); tick <= ticks; tick++ {
			for seat := range seats {
				if sent[tick][seat] = sent[tick-1][seat]; r.IntN(2) == 0 {
					sent[tick][seat] = noise(r, r.IntN(150))
				}
				outbox.Add(tick, seat, sent[tick][seat])
			}
			size := 50 + r.IntN(1000)
			packet, n := outbox.AppendNewest(nil, UpHead{Ack: tick, Lag: Horizon, Ahead: math.MaxUint64}, size)
			up, err := ParseUp(packet)
			if err != nil || len(packet) > size || up.Last != tick || up.Last-up.After != n || n > outbox.Unacked() {
				t.Fatalf("seed %d: %d ticks in %d of %d bytes read as %+v, %v", seed, n, len(packet), size, up, err)
			}
			if r.IntN(3) == 0 && tick < ticks {
				continue
			}
			before := inbox.Last
			if _, err := inbox.Read(&up, 0, tracks); err != nil || (inbox.Last == tick) != (up.After <= before) {
				t.Fatalf("seed %d: ticks after %d take the inbox from %d to %d: %v", seed, up.After, before, inbox.Last, err)
			}
			if inbox.Last < tick {
				gaps++
				packet, _, _ = outbox.Append(nil, UpHead{}, math.MaxInt32)
				up, _ = ParseUp(packet)
				_, _ = inbox.Read(&up, 0, tracks) // the tracks are compared below
			} else if n < outbox.Unacked() {
				shortened++
			}
			outbox.Ack(inbox.Last - r.Int64N(12))
		}
		for tick := int64(1); tick <= ticks; tick++ {
			for seat := range seats {
				if got := tracks[seat].At(tick); !bytes.Equal(got, sent[tick][seat]) {
					t.Fatalf("seed %d, tick %d, seat %d: %x, want %x", seed, tick, seat, got, sent[tick][seat])
				}
			}
		}
	}
	if gaps == 0 || shortened == 0 {
		t.Errorf("%d packets came after a gap, and %d short ones were of use", gaps, shortened)
	}
}
