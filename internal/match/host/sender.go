package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// idleInterval is the time between datagrams before the match, and to a member that has gone quiet.
const idleInterval = 100 * time.Millisecond

// sender paces what goes to each member. Its buffers keep steady play free of allocations.
type sender struct {
	rate        tickRate
	rollback    int
	hasDeadline bool

	hints    []byte
	packet   []byte
	verified protocol.Verified
}

// transmit sends what is due, and returns how soon more may be.
// While a desync file is on its way, those who are owed it are not yet told that their part is over.
func (s *sender) transmit(members []*member, seq *sequencer, c *clock, fileComing bool, now time.Duration) (next time.Duration) {
	log := seq.log
	next = idleInterval
	if log != nil && s.hasDeadline {
		next = min(next, s.rate.period()/2)
	}
	hinted := false
	for _, m := range members {
		if m.conn == nil || m.sentEnd {
			continue
		}
		s.sendReliable(m, log, fileComing)
		interval, news := idleInterval, false
		if log != nil && now-m.heard < noticeAfter {
			// A new frame goes at once. The timer only repeats it, so it is longer than a tick.
			interval, news = min(interval, s.rate.period()*3/2), log.Last() > m.announced
		}
		if news || now-m.sentAt >= interval {
			if !hinted && log != nil {
				s.hints, hinted = protocol.AppendHints(s.hints[:0], &log.Tail, seq.tracks, s.rollback, protocol.DownRoom/2), true
			}
			s.sendDatagram(m, log, c, now)
		}
		next = min(next, m.sentAt+interval-now)
		if m.outgoing.Len() > 0 {
			next = min(next, 2*time.Millisecond)
		}
	}
	return next
}

func (s *sender) sendReliable(m *member, log *protocol.Log, fileComing bool) {
	// Until a packet says what the player has, a backlog might be one that it does not need.
	for log != nil && m.hasEcho && log.Unread(m.acked) > protocol.DownRoom && m.conn.Buffered() < protocol.Backlog {
		frames, last := log.After(m.acked, protocol.Backlog/2)
		m.send(&protocol.Frames{First: m.acked.Tick + 1, Data: frames})
		m.acked = last
	}
	if m.loaded && m.checked > m.toldVerified {
		m.toldVerified, s.verified.Tick = m.checked, m.checked
		m.send(&s.verified)
	}
	if m.outgoing.Len() > 0 {
		m.outgoing.Pump(m.conn, m.send)
	}
	if owed := m.outgoing.Len() > 0 || fileComing && m.desync != nil; !m.active() && !owed {
		m.send(m.end)
		m.sentEnd = true
	}
}

func (s *sender) sendDatagram(m *member, log *protocol.Log, c *clock, now time.Duration) {
	m.sequence, m.sentAt = m.sequence+1, now
	down := protocol.Down{
		Sequence: m.sequence, Echo: m.echo, Held: protocol.NoEcho, Partial: true, Stopped: c.stopped(),
		After: m.acked.Tick, Clock: c.steps(), InputAck: m.inbox.Last,
	}
	if m.hasEcho {
		down.Held = byte(min((now - m.echoAt).Milliseconds(), protocol.NoEcho))
	}
	if log != nil {
		frames, last := log.After(m.acked, protocol.DownRoom)
		m.announced = log.Last()
		if len(frames) <= protocol.DownRoom {
			down.Frames, down.Partial = frames, last.Tick < log.Last()
		}
		if !down.Partial && len(frames)+len(s.hints) <= protocol.DownRoom && m.slots != 0 {
			down.Hints = s.hints
		}
	}
	s.packet = down.Append(s.packet[:0])
	m.conn.Send(transport.Datagram, s.packet)
}
