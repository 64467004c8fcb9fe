package party

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// link is a member's connection to its host.
type link struct {
	wire
	id          int   // which is the Node's once a roster has it
	elected     int64 // the host's first term
	rostered    bool
	openLane    uint8 // the last that the host has repeated
	stamp       int64
	beatDue     bool
	beatAt      time.Duration
	wantedLevel *protocol.LevelWanted
	packet      []byte
}

// enter makes a connection the link.
func (n *Node) enter(conn transport.Conn, e *protocol.Enter) {
	n.hangUp()
	n.dialling.hangUp()
	n.election.dismiss()
	newHost := n.Roster != nil && e.Run != n.run
	if newHost {
		n.chats.last = 0
	}
	n.link, n.heard, n.term, n.run = &link{wire: wire{conn, &n.codec}, id: e.ID, elected: e.Elected}, n.now, max(n.term, e.Term), e.Run
	n.election, n.dialling.refusals, n.level.asked = election{}, 0, false
	n.outbox.ack(e.Received)
	n.outbox.sent = 0
	n.config.Hello.Token = n.identity.key().Token()
	if e.Room != "" {
		n.config.Hello.Room = e.Room
	}
	n.openLane()
	n.listener.Entered(e, newHost)
}

func (n *Node) readHost() error {
	for i := 0; i < maxReads && n.link != nil; i++ {
		l := n.link
		channel, data, err := l.conn.Receive()
		if err != nil {
			n.hangUp()
		}
		if data == nil {
			return nil
		}
		n.heard = n.now
		switch {
		case channel == transport.Datagram && data[0] == 0:
			err = n.readBeat(data)
		case channel == transport.Datagram:
			if n.lane != nil && data[0] == n.lane.id {
				n.lane.deliver(channel, data[1:])
			}
		case protocol.IsOfLobby(data):
			err = n.readMessage(data)
		case n.lane != nil && n.lane.id == l.openLane:
			n.lane.deliver(channel, data)
			if protocol.IsWelcome(data) {
				n.logTerm = l.elected
			}
		}
		if errors.Is(err, protocol.ErrMalformed) {
			return fmt.Errorf("%w: %w", client.ErrHostLost, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) readBeat(data []byte) error {
	beat, err := protocol.ParseBeat(data)
	if err == nil {
		n.link.stamp, n.link.beatDue = max(n.link.stamp, beat.Stamp), true
		n.outbox.ack(min(beat.Ack, n.outbox.last))
	}
	return err
}

// beat answers the host's, and goes out by itself if those are lost.
func (n *Node) beat() {
	l := n.link
	if l == nil || !l.beatDue && n.now-l.beatAt < 2*idleBeatInterval {
		return
	}
	beat := protocol.Beat{Stamp: l.stamp, Ack: n.chats.last}
	if l.rostered {
		beat.Version = n.Roster.Version
	}
	l.packet, l.beatDue, l.beatAt = beat.Append(l.packet[:0]), false, n.now
	l.conn.Send(transport.Datagram, l.packet)
}

func (n *Node) readMessage(data []byte) error {
	message, err := n.codec.Decode(data)
	switch m := message.(type) {
	case nil:
		return err
	case *protocol.Roster:
		return n.readRoster(m)
	case *protocol.Chat:
		if n.chats.fresh(m) {
			n.listener.Chat(m)
		}
	case *protocol.Denial:
		n.listener.Denied(m)
	case *protocol.Lane:
		if m.Open {
			n.link.openLane = m.ID
		} else if n.lane != nil && n.lane.id == m.ID {
			n.lane.fail(transport.ErrClosed)
		}
	case *protocol.LevelWanted:
		n.link.wantedLevel = m
	case *protocol.LevelPart:
		if !n.level.take(m) {
			return fmt.Errorf("%w: the level is not the one that the host named", protocol.ErrMalformed)
		}
	case *protocol.Goodbye:
		return n.readGoodbye(m)
	default:
		return errOutOfPlace
	}
	return nil
}

func (n *Node) readRoster(r *protocol.Roster) error {
	self := r.Find(n.link.id)
	if self == nil {
		return fmt.Errorf("%w: the roster lacks this member", protocol.ErrMalformed)
	}
	before := n.Roster
	n.Roster, n.ID, n.term, n.link.rostered = r, self.ID, max(n.term, r.Promise), true
	// For a host that does not know this member.
	hello := &n.config.Hello
	hello.Seats, hello.Knock.Profile, hello.Knock.Ready = self.Slots.Len(), self.Profile, self.Ready || self.Entry != 0
	if n.offered.complete && n.offered.hash == r.Settings.Level {
		n.level, n.offered = n.offered, level{}
	}
	n.level.want(r.Settings.Level)
	n.listener.Roster(before)
	return nil
}

func (n *Node) readGoodbye(g *protocol.Goodbye) error {
	switch {
	case !n.migrates():
		return &g.End
	case g.HandOver:
		n.election = election{lost: true, since: n.now, released: true, successor: g.Successor}
	case g.Reason != protocol.TimedOut: // after which it may come back as a newcomer, if the host is still there
		return &g.End
	}
	n.hangUp()
	return nil
}
