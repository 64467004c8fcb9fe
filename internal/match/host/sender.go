package host

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// idleInterval is the time between datagrams before the match, and to a member that has gone quiet.
	idleInterval = 100 * time.Millisecond
	// uploadGoal is the bytes in a second above which the host saves on repeating frames. It counts packetOverhead for each datagram.
	uploadGoal     = 9_500_000 / 8
	packetOverhead = 70
)

// sender paces what goes to each member. Its buffers keep steady play free of allocations.
type sender struct {
	rate        tickRate
	rollback    int
	sendEvery   int
	hasDeadline bool

	seq   *sequencer
	clock *clock
	pair  *pair
	feed  *feed

	budget int // bytes of frames and hints in a datagram
	packed packedFrames
	hinted bool // hints is of this update
	hints  []byte
	parts  []byte
	packet []byte

	verified protocol.Verified
	receipt  protocol.Receipt
}

// transmit sends what is due, and returns how soon more may be.
// While a desync file is on its way, those who are owed it are not yet told that their part is over.
func (s *sender) transmit(members []*member, fileComing bool, now time.Duration) (next time.Duration) {
	next = idleInterval
	if s.seq.started() && (s.hasDeadline || s.seq.hasAbsent) {
		next = min(next, s.rate.period()/2)
	}
	s.hinted = false
	if s.seq.started() && len(members) > 0 {
		each := uploadGoal * max(1, s.sendEvery) / (int(s.rate) * len(members))
		s.budget = min(max(each-packetOverhead, 128), protocol.DownRoom)
	}
	for _, m := range members {
		if m.conn == nil || m.sentEnd {
			continue
		}
		s.sendReliable(m, fileComing, now)
		interval, news := idleInterval, false
		if s.seq.started() && now-m.heard < noticeAfter {
			// News goes at once. The timer only repeats it, so it is longer than the news should take.
			every := max(1, s.sendEvery*m.revision())
			interval, news = min(interval, s.rate.period()*time.Duration(2*every+1)/2), s.newTicks(m) >= int64(every)
		}
		if news || now-m.sentAt >= interval {
			s.sendDatagrams(m, now)
		}
		next = min(next, m.sentAt+interval-now)
		if m.outgoing.Len() > 0 && (m.revision() == 0 || m.outgoing.Room(m.conn) > 0) {
			next = min(next, 2*time.Millisecond)
		}
	}
	return next
}

// newTicks returns by how many ticks a datagram would take a member on.
func (s *sender) newTicks(m *member) int64 {
	if partner := s.pair.partner(m); partner != nil && m.hintsFit {
		return s.seq.lastInput(partner) - m.promised
	}
	return s.feed.end(m, s.seq.log).Tick - m.announced
}

func (s *sender) sendReliable(m *member, fileComing bool, now time.Duration) {
	if s.seq.started() {
		s.sendBacklog(m, now)
	}
	if m.loaded && m.checked > m.toldVerified {
		m.toldVerified, s.verified.Tick = m.checked, m.checked
		m.send(&s.verified)
	}
	if m.bulkReceived > m.bulkReceipted {
		m.bulkReceipted, s.receipt.Bytes = m.bulkReceived, m.bulkReceived
		m.send(&s.receipt)
	}
	if m.outgoing.Len() > 0 {
		m.outgoing.Pump(m.conn, m.send, now)
	}
	owed := m.outgoing.Len() > 0 || fileComing && m.desync != nil || s.owesTicks(m)
	if !m.active() && !owed {
		m.send(m.end)
		m.sentEnd = true
	}
}

// owesTicks reports whether a member who is to have the rest of the match lacks some of it.
// One of the first release stops at the last word, and so must have run the rest by then.
func (s *sender) owesTicks(m *member) bool {
	log := s.seq.log
	return m.seesAll && (m.acked.Tick < log.Last() || m.revision() == 0 && m.loaded && m.reported() < log.Last())
}

// sendBacklog sends on the reliable channel the frames that datagrams cannot carry.
func (s *sender) sendBacklog(m *member, now time.Duration) {
	log := s.seq.log
	end := s.feed.end(m, log)
	// Until a packet says what the player has, a backlog might be one that it does not need.
	for m.hasEcho && (m.seesAll && m.acked.Tick < end.Tick || unread(m, log, end) > protocol.DownRoom && !s.fitsParts(m)) {
		room := m.outgoing.Room(m.conn)
		if room == 0 && m.revision() > 0 && m.outgoing.Flow.Flying() < protocol.Backlog {
			room = protocol.Backlog / 4 // frames come on at the match's rate, so they cannot give way as a transfer does
		}
		if room == 0 || m.conn.Buffered() >= protocol.MaxWindow {
			return
		}
		m.outgoing.Sent(sendFrames(m, log, end, room), now)
	}
}

// sendRest gives a member who is behind what a connection that is about to close can take of the match.
func (s *sender) sendRest(m *member) {
	for log := s.seq.log; m.seesAll && m.acked.Tick < log.Last() && m.conn.Buffered() < protocol.MaxWindow; {
		sendFrames(m, log, log.Tail.Cursor, protocol.Backlog)
	}
}

func sendFrames(m *member, log *protocol.Log, end protocol.Cursor, size int) (sent int) {
	frames, last := framesFor(m, log, end, size)
	m.send(&protocol.Frames{First: m.acked.Tick + 1, Data: frames})
	m.acked = last
	return len(frames)
}

// fitsParts reports whether all that a member lacks can go to it as parts.
func (s *sender) fitsParts(m *member) bool {
	last := s.seq.log.Last()
	if m.revision() == 0 || !m.hasEcho || s.feed.delays(m) || last-m.acked.Tick > protocol.PartWindow {
		return false
	}
	news := 0
	for tick := m.acked.Tick + 1; tick <= last; tick++ {
		size := s.packedSize(tick)
		if tick > m.announced {
			news += size
		}
		if max(size, news) > maxNews {
			return false
		}
	}
	return true
}

func (s *sender) packedSize(tick int64) int { return len(s.packed.at(tick, s.seq)) }

func (s *sender) sendDatagrams(m *member, now time.Duration) {
	m.sentAt = now
	down := protocol.Down{
		Echo: m.echo, Held: protocol.NoEcho, Partial: true, Stopped: s.clock.stopped(),
		After: m.acked.Tick, Clock: s.clock.steps(), InputAck: m.inbox.Last,
	}
	if m.hasEcho {
		down.Held = byte(min((now - m.echoAt).Milliseconds(), protocol.NoEcho))
	}
	if m.revision() > 0 {
		down.Slowdown = s.clock.slowdownSteps()
	}
	if m.hello.Seats == 0 {
		down.Clock -= (s.feed.delay + s.pair.trail()) * protocol.ClockSteps
		down.Clock, down.Stopped = max(0, down.Clock), down.Stopped || down.Clock < 0
	}
	if s.seq.started() {
		s.addFrames(&down, m, now)
		s.addHints(&down, m)
	}
	s.sendDatagram(&down, m)
}

func (s *sender) sendDatagram(down *protocol.Down, m *member) {
	m.sequence++
	down.Sequence = m.sequence
	s.packet = down.Append(s.packet[:0])
	m.conn.Send(transport.Datagram, s.packet)
}

func (s *sender) addFrames(down *protocol.Down, m *member, now time.Duration) {
	log := s.seq.log
	end := s.feed.end(m, log)
	if unread(m, log, end) > s.budget && s.fitsParts(m) {
		s.addParts(down, m, now)
	} else if frames, last := framesFor(m, log, end, protocol.DownRoom); len(frames) <= protocol.DownRoom {
		down.Frames, down.Partial = frames, last.Tick < end.Tick
	}
	m.announced = end.Tick
}

// addParts sends as many datagrams as it takes, and leaves the last parts in down.
func (s *sender) addParts(down *protocol.Down, m *member, now time.Duration) {
	last, previous := s.seq.log.Last(), down.After
	ticks := m.parts.choose(down.After, m.announced, last, s.budget, s.packedSize, now)
	down.InParts, s.parts = true, s.parts[:0]
	for tick := down.After + 1; tick <= last; tick++ {
		if ticks>>(tick-down.After-1)&1 == 0 {
			continue
		}
		frame := s.packed.at(tick, s.seq)
		count := (len(frame) + protocol.PartSize - 1) / protocol.PartSize
		for i := range count {
			part := protocol.Part{Tick: tick, Index: i, Count: count, Data: frame[i*len(frame)/count : (i+1)*len(frame)/count]}
			if len(s.parts)+len(part.Data) > protocol.PartSize {
				down.Frames = s.parts
				s.sendDatagram(down, m)
				s.parts, previous = s.parts[:0], down.After
			}
			s.parts, previous = part.Append(s.parts, previous), tick
		}
	}
	down.Frames, down.Partial = s.parts, previous < last
}

func (s *sender) addHints(down *protocol.Down, m *member) {
	seq := s.seq
	if partner := s.pair.partner(m); partner != nil {
		s.addPromise(down, m, partner)
		return
	}
	m.hintsFit = false
	if down.Partial || m.slots == 0 || s.rollback == 0 {
		return
	}
	if !s.hinted {
		s.hints, s.hinted = protocol.AppendHints(s.hints[:0], &seq.log.Tail, seq.tracks, seq.present(), s.rollback, s.budget/2), true
	}
	if len(down.Frames)+len(s.hints) <= s.budget {
		down.Hints = s.hints
	}
}

func (s *sender) addPromise(down *protocol.Down, m, partner *member) {
	seq := s.seq
	m.promised = seq.lastInput(partner)
	if seq.stopped() || seq.pause.On {
		return // no more can be promised
	}
	s.hints = protocol.AppendHints(s.hints[:0], &seq.log.Tail, seq.tracks, partner.slots, protocol.MaxRollback, protocol.DownRoom-len(down.Frames))
	m.hintsFit = len(s.hints) > 0 || m.promised <= seq.log.Last()
	if !m.hintsFit {
		s.pair.overflowed()
	}
	if !down.Partial {
		down.Hints, down.Binding = s.hints, true
		seq.promised = max(seq.promised, m.promised)
	}
	down.Share = s.pair.share(m)
}
