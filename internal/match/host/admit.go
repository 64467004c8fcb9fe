package host

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// stranger is a connection that has not said hello.
type stranger struct {
	conn  transport.Conn
	since time.Duration
}

const (
	// HelloTimeout is how long a new connection may say nothing.
	HelloTimeout = 10 * time.Second
	maxStrangers = 128
	// maxMembers also counts those who have gone and are not yet forgotten.
	maxMembers = 4 * lockstep.MaxPlayers
)

// ReadHello returns a connection's first message, or the reason to refuse it, or neither if it has not arrived.
func ReadHello(conn transport.Conn) (*protocol.Hello, *protocol.End) {
	for range maxReads {
		channel, data, err := conn.Receive()
		switch {
		case err != nil:
			return nil, protocol.Endf(protocol.Left, "the connection ended before its hello: %v", err)
		case data == nil:
			return nil, nil
		case channel == transport.Reliable:
			message, err := new(protocol.Codec).Decode(data)
			hello, ok := message.(*protocol.Hello)
			if !ok {
				return nil, protocol.Endf(protocol.Violation, "the first message is not a hello (%v); connect with package netplay", cmp.Or(err, protocol.ErrMalformed))
			}
			if end := hello.CheckProtocol(); end != nil {
				return nil, end
			}
			return hello, nil
		}
	}
	return nil, nil
}

// Refuse tells a connection why it is not admitted, and closes it.
func Refuse(conn transport.Conn, end *protocol.End) {
	conn.Send(transport.Reliable, new(protocol.Codec).Encode(end))
	conn.Close()
}

func (h *Host) refuse(conn transport.Conn, end *protocol.End) {
	if Refuse(conn, end); h.config.OnEnd != nil {
		h.config.OnEnd(0, end)
	}
}

// Accept takes a connection whose hello has not been read.
func (h *Host) Accept(conn transport.Conn) {
	// The oldest goes, so that idle connections cannot shut a player out.
	if len(h.strangers) == maxStrangers {
		h.refuse(h.strangers[0].conn, protocol.Endf(protocol.Full, "the host has too many new connections; try again"))
		h.strangers = slices.Delete(h.strangers, 0, 1)
	}
	h.strangers = append(h.strangers, stranger{conn, h.now})
}

func (h *Host) greetStrangers() {
	h.strangers = slices.DeleteFunc(h.strangers, func(s stranger) bool {
		switch hello, end := ReadHello(s.conn); {
		case hello != nil:
			h.Admit(s.conn, hello)
		case end != nil:
			h.refuse(s.conn, end)
		case h.now-s.since > HelloTimeout:
			h.refuse(s.conn, protocol.Endf(protocol.TimedOut, "no hello came in %v; try again", HelloTimeout))
		default:
			return false
		}
		return true
	})
}

// Admit takes a connection whose hello has been read. If it reports false, it has refused and closed the connection.
func (h *Host) Admit(conn transport.Conn, hello *protocol.Hello) bool {
	m, end := h.place(hello)
	if end != nil {
		h.refuse(conn, end)
		return false
	}
	if m.conn != nil {
		h.send(m, protocol.Endf(protocol.Refused, "another connection took this player's place with its token"))
	}
	m.disconnect()
	m.hello, m.heard = hello, h.now
	m.link = link{conn: conn, inbox: protocol.NewInbox(m.slots), packets: packetBurst, told: -1}
	if hello.Epoch != m.epoch {
		m.unload()
	}
	h.send(m, &protocol.Welcome{Token: m.token, Slots: m.slots, Policy: h.config.Policy, Room: h.config.Room, NextChecksum: m.reported() + 1})
	if h.log != nil {
		h.send(m, &h.start)
		h.repeatDesync(m)
	}
	// Also with no slots, since the end of a wait may have been lost with a connection.
	h.send(m, &protocol.Waiting{Slots: h.waiting})
	return true
}

func (h *Host) place(hello *protocol.Hello) (*member, *protocol.End) {
	if end := hello.Compare(cmp.Or(h.first, hello)); end != nil {
		return nil, end
	}
	if hello.Token != (protocol.Token{}) {
		return h.takeBack(hello)
	}
	status := h.Status()
	var slots lockstep.Slots
	for slot := range (protocol.AllSlots(hello.Terms.Players) &^ status.Taken).All() {
		if slots.Len() < hello.Seats {
			slots |= 1 << slot
		}
	}
	switch {
	case h.closed || h.log != nil && (status.Done || h.over()):
		return nil, protocol.Endf(protocol.HostClosed, "the match is over; join another")
	case slots.Len() < hello.Seats:
		return nil, protocol.Endf(protocol.Full, "the match has %d free slots and this machine needs %d; watch it, or join another", slots.Len(), hello.Seats)
	case hello.Seats == 0 && status.Spectators >= h.config.MaxSpectators || len(h.members) >= maxMembers+max(0, h.config.MaxSpectators):
		return nil, protocol.Endf(protocol.Full, "the match has no room for another machine; try later")
	}
	if h.first == nil {
		h.first, h.tracks = hello, make([]protocol.Track, hello.Terms.Players)
		h.frame.Inputs, h.hasLevel = make([][]byte, hello.Terms.Players), hello.Terms.Level == sha256.Sum256(nil)
	}
	m := &member{hello: hello, slots: slots, checked: -1, credit: inputBurst * float64(hello.Seats)}
	_, _ = rand.Read(m.token[:]) // it cannot fail
	for slot := range slots.All() {
		h.tracks[slot].Last = 0
	}
	h.members = append(h.members, m)
	return m, nil
}

func (h *Host) takeBack(hello *protocol.Hello) (*member, *protocol.End) {
	m := h.holder(hello.Token)
	switch {
	case m == nil:
		return nil, protocol.Endf(protocol.UnknownToken, "the host holds no place for this token, because it timed out or the match ended; join without it")
	case hello.Attempt > 0 && hello.Attempt < m.hello.Attempt:
		return nil, protocol.Endf(protocol.Refused, "this player has connected again since")
	}
	hello.Seats = m.hello.Seats
	return m, nil
}

func (h *Host) holder(token protocol.Token) *member {
	for _, m := range h.members {
		if !m.gone && subtle.ConstantTimeCompare(m.token[:], token[:]) == 1 {
			return m
		}
	}
	return nil
}

// Holds reports whether a place is kept for a token. It lets a server answer a wrong token as it does a wrong room.
func (h *Host) Holds(token protocol.Token) bool { return h.holder(token) != nil }
