package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// packedFrames is the newest frames in their packed form, which all members share. It packs only when it is asked.
type packedFrames struct {
	packer *protocol.Packer
	last   int64
	ring   [protocol.PartWindow][]byte
}

// at returns the frame of one of the log's last PartWindow ticks.
func (p *packedFrames) at(tick int64, seq *sequencer) []byte {
	if p.packer == nil {
		p.packer = protocol.NewPacker(seq.log, seq.start.Vacant)
	}
	for p.last = max(p.last, seq.log.Last()-protocol.PartWindow); p.last < tick; {
		p.last++
		frame := &p.ring[p.last%protocol.PartWindow]
		*frame = p.packer.Pack((*frame)[:0], p.last)
	}
	return p.ring[tick%protocol.PartWindow]
}

// partPlan is what one member has been sent in parts, and has said that it has.
type partPlan struct {
	ack    int64  // as it last said, which may be less than what is on the reliable channel
	ahead  uint64 // the frames that it has after ack
	before int64  // the last frame before the newest batch
	sentAt [protocol.PartWindow]time.Duration
}

const (
	// resendAfter spaces the copies of a frame that is known to be lost. The acknowledgement may be a long way off.
	resendAfter = 50 * time.Millisecond
	resendSize  = 2 * protocol.PartSize
	// maxNews is how many bytes of new frames may go in one burst of datagrams.
	maxNews = protocol.MaxParts * protocol.PartSize
)

func (p *partPlan) has(tick int64) bool { return tick > p.ack && p.ahead>>(tick-p.ack-1)&1 != 0 }

// passed reports whether a later frame has arrived.
func (p *partPlan) passed(tick int64) bool { return tick >= p.ack && p.ahead>>(tick-p.ack) != 0 }

// choose returns the ticks to send, with bit i for the tick after+1+i. Those after announced are new. size gives a frame's bytes.
//
// Each frame goes twice, so that one lost datagram costs a tick and not a round trip, and more often as the budget allows.
func (p *partPlan) choose(after, announced, last int64, budget int, size func(int64) int, now time.Duration) (ticks uint64) {
	stalled := announced >= last
	for tick := last; tick > after && !stalled; tick-- {
		if p.has(tick) {
			continue
		}
		if budget -= size(tick); budget < 0 && tick <= p.before {
			break
		}
		ticks |= 1 << (tick - after - 1)
	}
	for tick, room := after+1, resendSize; tick <= min(announced, last) && room > 0; tick++ {
		if lost := stalled || p.passed(tick); lost && !p.has(tick) && (now-p.sentAt[tick%protocol.PartWindow] >= resendAfter || stalled && tick > p.before) {
			ticks, room = ticks|1<<(tick-after-1), room-size(tick)
		}
	}
	for tick := after + 1; tick <= last; tick++ {
		if ticks>>(tick-after-1)&1 != 0 {
			p.sentAt[tick%protocol.PartWindow] = now
		}
	}
	p.before = announced
	return ticks
}
