package party

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// This file is what a server reads from its members, and sends to them.

const (
	// maxCredit allows for all that a member may have had waiting, when a stalled connection delivers it at once.
	maxCredit = commandBurst + maxWaiting
	// A changed roster goes out at most once in rosterInterval, and less often if that would take more than rosterRate bytes a second.
	rosterInterval = 30 * time.Millisecond
	rosterRate     = 256 << 10
)

var errOutOfPlace = fmt.Errorf("%w: a message came from an end that may not send it", protocol.ErrMalformed)

func (s *Server) receive(m *member, elapsed time.Duration) {
	m.credit = min(maxCredit, m.credit+commandRate*elapsed.Seconds())
	for i := 0; i < maxReads && m.conn != nil; i++ {
		channel, data, err := m.conn.Receive()
		if err != nil {
			m.disconnect() // its place is kept for its key
		}
		if data == nil {
			return
		}
		m.heard = s.now
		switch {
		case channel == transport.Datagram && data[0] == 0:
			err = s.readBeat(m, data)
		case channel == transport.Datagram:
			if m.lane != nil && data[0] == m.lane.id {
				m.lane.deliver(channel, data[1:])
			}
		case protocol.IsOfLobby(data):
			err = s.readMessage(m, data)
		default:
			m.lane.deliver(channel, data)
		}
		if err != nil {
			s.remove(m, protocol.Endf(protocol.Violation, "%v", err))
		}
	}
}

func (s *Server) readBeat(m *member, data []byte) error {
	beat, err := protocol.ParseBeat(data)
	if err != nil {
		return err
	}
	if sent := time.Duration(beat.Stamp-1) * time.Millisecond; beat.Stamp > 0 && sent <= s.real {
		m.leaseUntil = max(m.leaseUntil, sent+leaseLength)
	}
	m.version = max(m.version, min(beat.Version, m.sentVersion))
	m.chats = slices.DeleteFunc(m.chats, func(c protocol.Chat) bool { return c.Serial <= beat.Ack })
	return nil
}

func (s *Server) readMessage(m *member, data []byte) error {
	message, err := s.codec.Decode(data)
	switch message := message.(type) {
	case nil:
		return err
	case *protocol.Command:
		if message.Serial <= m.received {
			return nil
		}
		m.received = message.Serial
		if m.credit--; m.credit < 0 {
			return fmt.Errorf("this player sent more than %d messages and requests a second; connect with package netplay", commandRate)
		}
		if err := s.obey(m, message); err != nil {
			m.send(&protocol.Denial{End: *protocol.Endf(protocol.Refused, "%v", err)})
		}
	case *protocol.Lane:
		s.readLane(m, message)
	case *protocol.LevelWanted:
		m.wantedLevel = message
	case *protocol.LevelPart:
		return s.readLevel(m, message)
	case *protocol.Goodbye:
		s.lease.consent(m.id)
		s.remove(m, protocol.Endf(protocol.Left, "the player left"))
	case *protocol.Vote, *protocol.Tail: // too late for the election that this host has won
	default:
		return errOutOfPlace
	}
	return nil
}

func (s *Server) readLevel(m *member, part *protocol.LevelPart) error {
	switch most := s.config.MaxLevelSize; {
	case m.id != s.donor:
	case most > 0 && part.Size > most:
		return fmt.Errorf("the level has %d bytes, and this host's limit is %d; keep large data in the game's Assets", part.Size, most)
	case !s.level.take(part):
		return errors.New("the level that this player sent is not the one that it named")
	}
	return nil
}

func (s *Server) readLane(m *member, l *protocol.Lane) {
	if l.Open || m.lane != nil && m.lane.id == l.ID {
		m.lane.fail(transport.ErrClosed)
		m.lane, m.laneHello, m.seated = nil, nil, false
	}
	if l.Open {
		m.lane, m.laneEntry = &lane{id: l.ID, wire: m.wire}, l.Entry
		m.send(l)
	}
}

func (s *Server) transmit() {
	if s.changed && s.now >= s.rosterAt {
		s.publish()
	}
	interval := idleBeatInterval
	if s.roster.Settings.Policy.HostMigration {
		interval = beatInterval
	}
	for _, m := range s.ordered {
		if m.conn == nil {
			continue
		}
		// One who has just come must first have a roster that names it.
		if m.sentVersion < s.roster.Version && (m.sentVersion > 0 || !s.changed) && m.conn.Buffered() < protocol.MaxWindow {
			m.sentVersion = s.roster.Version
			m.conn.Send(transport.Reliable, s.published)
		}
		for i := range m.chats {
			if chat := &m.chats[i]; chat.Serial > m.sentChat && m.sentVersion > 0 {
				m.sentChat = chat.Serial
				m.send(chat)
			}
		}
		if m.wantedLevel != nil && s.level.answer(m.wire, m.wantedLevel) {
			m.wantedLevel = nil
		}
		if s.now >= m.beatAt {
			m.beatAt = s.now + interval
			s.packet = protocol.Beat{Stamp: s.real.Milliseconds() + 1, Ack: m.received}.Append(s.packet[:0])
			m.conn.Send(transport.Datagram, s.packet)
		}
	}
}

// publish makes the next version of the roster.
func (s *Server) publish() {
	r, heirs := &s.roster, 0
	for i := range r.Members {
		line := &r.Members[i]
		address := s.members[line.ID].address
		line.Address = ""
		// A voter that has gone silent may be the next host already, and this one will want to find it.
		counts := line.Connected || slices.Contains(r.Voters.Members, line.ID) || slices.Contains(r.Former.Members, line.ID)
		counts = counts && (line.Slots != 0 || r.Settings.Policy.SpectatorDelay == 0) // a host sees every input at once
		if r.Settings.Policy.HostMigration && address != "" && (line.ID == r.Host || counts && heirs < maxHeirs) {
			line.Address = address
		}
		if line.Address != "" && line.ID != r.Host {
			heirs++
		}
	}
	r.Version++
	s.published = append(s.published[:0], s.codec.Encode(r)...)
	s.changed, s.rosterAt = false, s.now+max(rosterInterval, time.Second*time.Duration(len(s.published)*len(r.Members))/rosterRate)
}
