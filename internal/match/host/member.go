package host

import (
	"crypto/rand"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// member is one machine in the match, whether or not it is connected just now.
type member struct {
	hello    *protocol.Hello
	token    protocol.Token
	slots    lockstep.Slots // none once it has left them
	heard    time.Duration
	silent   bool // for so long that it counts as disconnected
	profile  string
	expected bool // it was another host's, and has yet to connect to this one

	link
	inputLimits
	checksums
	loadState
	desyncNotices
	lateness lateness
	chase    chase
	latency  protocol.Latency
	seesAll  bool // the match is over, so this member is to have the rest of it

	end     *protocol.End // not nil once its part is over
	endedAt time.Duration
	gone    bool // it will not be heard from again
}

// link is what lasts only as long as one connection.
type link struct {
	conn         transport.Conn  // nil while there is none
	codec        *protocol.Codec // shared by all links, so that there is one buffer
	inbox        protocol.Inbox
	outgoing     protocol.Transfers
	packetCredit float64 // packets that it may still send

	acked        protocol.Cursor // frames up to here have arrived, or are on the reliable channel
	announced    int64           // the last frame that was sent at all
	toldVerified int64           // the last tick that it was told is verified
	sentAt       time.Duration
	sequence     byte
	echo         byte
	echoAt       time.Duration
	hasEcho      bool
	sentEnd      bool

	parts     partPlan
	promised  int64 // the last of its partner's inputs that it was sent
	inherited int64 // up to here, its inputs may be those of an earlier process
	hintsFit  bool  // in its last datagram, so it is its partner's inputs that it waits for

	bulkReceived, bulkReceipted int64
}

func newMember(hello *protocol.Hello, slots lockstep.Slots) *member {
	m := &member{hello: hello, slots: slots}
	m.checked, m.inputCredit = -1, inputBurst*float64(hello.Seats)
	_, _ = rand.Read(m.token[:]) // it cannot fail
	return m
}

func (m *member) revision() int { return min(m.hello.Revision, protocol.Revision) }

func (m *member) active() bool { return m.end == nil }

func (m *member) seated(present lockstep.Slots) bool { return m.slots&present != 0 }

// connect gives the member a connection, in place of any that it has.
func (m *member) connect(conn transport.Conn, codec *protocol.Codec, hello *protocol.Hello, now time.Duration) {
	if m.conn != nil {
		m.send(protocol.Endf(protocol.Refused, "another connection took this player's place with its token"))
	}
	m.disconnect()
	m.hello, m.heard, m.expected = hello, now, false
	m.link = link{conn: conn, codec: codec, inbox: protocol.NewInbox(m.slots), packetCredit: packetBurst, toldVerified: -1}
	m.outgoing.Chunks = m.revision() > 0
	if hello.Epoch != m.epoch {
		m.unload()
	}
}

func (l *link) send(message protocol.Message) {
	if l.conn != nil {
		l.conn.Send(transport.Reliable, l.codec.Encode(message))
	}
}

func (l *link) disconnect() {
	if l.conn != nil {
		l.conn.Close()
	}
	*l = link{}
}
