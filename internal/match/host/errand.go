package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// errand is a transfer that the host has asked a member for.
type errand struct {
	id       int
	from     *member
	conn     transport.Conn
	moved    time.Duration
	assembly protocol.Assembly
	done     bool
	result   []byte // empty if it failed
}

// errandTimeout is how long the next piece may take.
const errandTimeout = 10 * time.Second

func (h *Host) ask(m *member, content protocol.Content, tick int64) *errand {
	h.errands++
	h.send(m, &protocol.Request{Content: content, ID: h.errands, Tick: tick})
	return &errand{id: h.errands, from: m, conn: m.conn, moved: h.now}
}

// settled reports whether an errand has succeeded or failed.
func (h *Host) settled(e *errand) bool {
	return e.done || e.conn != e.from.conn || h.now-e.moved > errandTimeout
}

func (h *Host) readPiece(m *member, p *protocol.Piece) (err error) {
	open := []*errand{h.levelErrand}
	if h.donation != nil {
		open = append(open, h.donation.errand)
	}
	if h.inquest != nil {
		open = append(open, h.inquest.captures...)
	}
	for _, e := range open {
		switch {
		case e == nil || e.id != p.ID || e.from != m || e.done:
		case p.Size > h.config.MaxStateSize:
			e.done = true
		default:
			e.result, e.done, err = e.assembly.Add(p)
			e.moved, m.packets = h.now, m.packets+1 // it was asked for, so it is not charged
		}
	}
	return err
}
