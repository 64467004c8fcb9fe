package main

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	tickRate = 60
	period   = time.Second / tickRate
	// ahead is how many ticks of input may be unconfirmed. A slow relay is measured, not waited for, up to there.
	ahead = 120
)

// match is two players who take turns to send, half a tick apart, so that the relay wakes for each.
type match struct {
	dialers     [2]transport.Dialer
	from, until time.Time

	bots   [2]*bot
	sentAt [2 * ahead]time.Time // when each tick's last input left
	// trips has, for each tick and player, the time from then until the confirmed tick arrived.
	// It includes the kernel and both ends' transports, so the relay adds less.
	trips []time.Duration
}

func (m *match) play(ctx context.Context) error {
	wake := make(chan struct{}, 1)
	m.trips = make([]time.Duration, 0, 2*m.until.Sub(m.from)/period+2*ahead)
	time.Sleep(rand.N(period))
	half := time.NewTicker(period / 2)
	defer half.Stop()
	m.bots[0] = newBot(m.dialers[0], "", wake)
	for turn := 0; ctx.Err() == nil; {
		due := false
		select {
		case <-wake:
		case <-half.C:
			due, turn = true, 1-turn
		}
		for _, b := range m.bots {
			if err := m.receive(b); err != nil {
				return err
			}
		}
		if first := m.bots[0]; m.bots[1] == nil && first.Welcome != nil {
			m.bots[1] = newBot(m.dialers[1], first.Welcome.Room, wake)
		}
		if b := m.bots[turn]; due && b != nil {
			m.send(b, m.bots[1-turn])
		}
	}
	return nil
}

func (m *match) receive(b *bot) error {
	if b == nil {
		return nil
	}
	now := time.Now()
	if err := b.Receive(now); err != nil {
		return err
	}
	for b.loaded && b.confirmed < b.Log.Last() {
		b.confirmed++
		b.Report(checksum(b.confirmed))
		if sent := m.sentAt[b.confirmed%int64(len(m.sentAt))]; sent.After(m.from) && sent.Before(m.until) {
			m.trips = append(m.trips, now.Sub(sent))
		}
	}
	return nil
}

// send gives a 4-byte input that changes every tenth tick.
func (m *match) send(b, other *bot) {
	if b.loaded && b.Current {
		if tick := b.LastInput() + 1; tick <= b.confirmed+ahead && tick <= other.sent+1 {
			var input [4]byte
			binary.LittleEndian.PutUint32(input[:], uint32(checksum(tick/10)))
			for slot := range b.Welcome.Slots.All() {
				b.Tracks[slot].Set(tick, input[:])
			}
			b.Submit(tick)
			b.sent, m.sentAt[tick%int64(len(m.sentAt))] = tick, time.Now()
		}
	}
	b.Flush()
}

// checksum does not compress, as a real one does not.
func checksum(tick int64) uint64 { return uint64(tick+1) * 0x9e3779b97f4a7c15 }
