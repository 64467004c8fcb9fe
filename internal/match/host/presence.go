package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

const (
	disconnectedAfter = 1200 * time.Millisecond
	progressInterval  = 250 * time.Millisecond
	// Checksums trail the match by a round trip and a batch. A member that is farther behind than this is catching up.
	catchingUpAfter = 2 * time.Second
)

// presence tells everybody who is away, disconnected, slow or catching up.
type presence struct {
	rate    tickRate
	delayed bool // spectators are, so the present is none of their business

	bots, deputy lockstep.Slots
	told         protocol.Presence
	progressAt   time.Duration
}

func (p *presence) noteBots(b *bots) {
	p.bots, p.deputy = b.slots, 0
	if b.slots != 0 && b.deputy != nil {
		p.deputy = b.deputy.slots
	}
}

func (p *presence) update(members []*member, confirmed int64, slow lockstep.Slots, now time.Duration) {
	news := protocol.Presence{Bots: p.bots, Deputy: p.deputy}
	reached := confirmed
	for _, m := range members {
		if !m.active() || m.slots == 0 {
			continue
		}
		if m.away && !m.expected {
			news.Away |= m.slots
		}
		switch {
		case now-m.heard > disconnectedAfter:
			news.Disconnected |= m.slots
		case m.away:
		case m.loaded && float64(confirmed-m.reported()) > p.rate.ticksIn(catchingUpAfter):
			news.CatchingUp, reached = news.CatchingUp|m.slots, min(reached, max(0, m.reported()))
		default:
			news.Slow |= slow & m.slots
		}
	}
	if news.CatchingUp == p.told.CatchingUp && now < p.progressAt {
		news.Reached, news.Last = p.told.Reached, p.told.Last
	} else if news.CatchingUp != 0 {
		news.Reached, news.Last, p.progressAt = reached, confirmed, now+progressInterval
	}
	if news != p.told {
		p.told = news
		for _, m := range members {
			p.tell(m)
		}
	}
}

func (p *presence) tell(m *member) {
	if m.revision() > 0 && (m.hello.Seats > 0 || !p.delayed) {
		m.send(&p.told)
	}
}
