package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// idleInterval is the time between datagrams before the match, and to a member that has gone quiet.
const idleInterval = 100 * time.Millisecond

// transmit sends what is due, and returns how soon more may be.
func (h *Host) transmit() (next time.Duration) {
	next = idleInterval
	if h.log != nil && h.config.Policy.Deadline > 0 {
		next = min(next, h.period()/2)
	}
	hinted := false
	for _, m := range h.members {
		if m.conn == nil || m.saidEnd {
			continue
		}
		h.sendReliable(m)
		interval, news := idleInterval, false
		if h.log != nil && h.now-m.heard < noticeAfter {
			// A new frame goes at once. The timer only repeats it, so it is longer than a tick.
			interval, news = min(interval, h.period()*3/2), h.log.Last() > m.announced
		}
		if news || h.now-m.sentAt >= interval {
			if !hinted && h.log != nil {
				h.hints, hinted = protocol.AppendHints(h.hints[:0], &h.log.Tail, h.tracks, h.config.Policy.Rollback, protocol.DownRoom/2), true
			}
			h.sendDatagram(m)
		}
		if next = min(next, m.sentAt+interval-h.now); m.transfers.Len() > 0 {
			next = min(next, 2*time.Millisecond)
		}
	}
	return next
}

func (h *Host) period() time.Duration { return time.Second / time.Duration(h.tickRate()) }

func (h *Host) sendReliable(m *member) {
	// Until a packet says what the player has, a backlog might be one that it does not need.
	for h.log != nil && m.hasEcho && h.log.Unread(m.acked) > protocol.DownRoom && m.conn.Buffered() < protocol.Backlog {
		frames, last := h.log.After(m.acked, protocol.Backlog/2)
		h.send(m, &protocol.Frames{First: m.acked.Tick + 1, Data: frames})
		m.acked = last
	}
	if m.loaded && m.checked > m.told {
		m.told, h.notice.Tick = m.checked, m.checked
		h.send(m, &h.notice)
	}
	if m.transfers.Len() > 0 {
		m.transfers.Pump(m.conn, func(piece protocol.Message) { h.send(m, piece) })
	}
	if owed := m.transfers.Len() > 0 || h.inquest != nil && m.desync != nil; !m.active() && !owed {
		h.send(m, m.farewell)
		m.saidEnd = true
	}
}

func (h *Host) sendDatagram(m *member) {
	m.sequence, m.sentAt = m.sequence+1, h.now
	down := protocol.Down{
		Sequence: m.sequence, Echo: m.echo, Held: protocol.NoEcho, Partial: true, Stopped: !h.clock.running || h.clock.held,
		After: m.acked.Tick, Clock: int64(h.clock.ticks * protocol.ClockSteps), InputAck: m.inbox.Last,
	}
	if m.hasEcho {
		down.Held = byte(min((h.now - m.echoAt).Milliseconds(), protocol.NoEcho))
	}
	if h.log != nil {
		frames, last := h.log.After(m.acked, protocol.DownRoom)
		if m.announced = h.log.Last(); len(frames) <= protocol.DownRoom {
			down.Frames, down.Partial = frames, last.Tick < h.log.Last()
		}
		if !down.Partial && len(frames)+len(h.hints) <= protocol.DownRoom && m.slots != 0 {
			down.Hints = h.hints
		}
	}
	h.packet = down.Append(h.packet[:0])
	m.conn.Send(transport.Datagram, h.packet)
}
