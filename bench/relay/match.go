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
	stamps [2 * ahead]stamp
	// trips and waits have, for each tick and player, the time until the confirmed tick arrived: from its last input
	// leaving, and from that input being given, which adds its wait for the rest of its packet.
	// They include the kernel and both ends' transports, so the relay adds less.
	trips, waits []time.Duration
}

// stamp is when a tick's last input was given, and when it left.
type stamp struct{ given, sent time.Time }

func (m *match) stamp(tick int64) *stamp { return &m.stamps[tick%int64(len(m.stamps))] }

func (m *match) play(ctx context.Context) error {
	wake := make(chan struct{}, 1)
	m.trips = make([]time.Duration, 0, 2*m.until.Sub(m.from)/period+2*ahead)
	m.waits = make([]time.Duration, 0, cap(m.trips))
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
		if s := m.stamp(b.confirmed); s.sent.After(m.from) && s.sent.Before(m.until) {
			m.trips, m.waits = append(m.trips, now.Sub(s.sent)), append(m.waits, now.Sub(s.given))
		}
	}
	return nil
}

// send gives a 4-byte input that changes every tenth tick.
func (m *match) send(b, other *bot) {
	if b.loaded && b.Current {
		if tick := b.LastInput() + 1; tick <= b.confirmed+ahead && tick <= other.given+1 {
			var input [4]byte
			binary.LittleEndian.PutUint32(input[:], uint32(checksum(tick/10)))
			for slot := range b.Welcome.Slots.All() {
				b.Tracks[slot].Set(tick, input[:])
			}
			b.Submit(tick)
			b.given, m.stamp(tick).given = tick, time.Now()
		}
	}
	now, before := time.Now(), b.BytesSent
	b.Flush()
	for b.BytesSent > before && b.sent < b.given {
		b.sent++
		m.stamp(b.sent).sent = now
	}
}

// checksum does not compress, as a real one does not.
func checksum(tick int64) uint64 { return uint64(tick+1) * 0x9e3779b97f4a7c15 }
