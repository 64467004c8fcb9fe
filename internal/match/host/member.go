package host

import (
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// member is one machine in the match, whether or not it is connected just now.
type member struct {
	hello *protocol.Hello
	token protocol.Token
	slots lockstep.Slots // none once it has left them
	heard time.Duration
	link

	// lateUntil is the tick up to which it gets no grace, because it has missed a deadline.
	lateUntil int64
	credit    float64 // bytes of input that it may still send

	epoch   int
	loaded  bool             // it has a state that is not known to be wrong, or is about to
	origin  int64            // the tick that it loaded
	checked int64            // its checksums up to here are the agreed ones
	sums    protocol.Sums    // of the ticks after checked
	spurned map[*member]bool // donors that failed it
	source  *member          // the donor of its last snapshot
	reloads int              // after desyncs
	desync  *protocol.Desync // the last that it was told of
	file    *desyncFile      // the last that it was sent

	farewell *protocol.End // not nil once its part is over
	endedAt  time.Duration
	gone     bool // it will not be heard from again
}

// link is what lasts only as long as one connection.
type link struct {
	conn      transport.Conn // nil while there is none
	inbox     protocol.Inbox
	transfers protocol.Transfers
	packets   float64 // that it may still send

	acked     protocol.Cursor // frames up to here have arrived, or are on the reliable channel
	announced int64           // the last frame that was sent at all
	told      int64           // the last tick that it was told is verified
	sentAt    time.Duration
	sequence  byte
	echo      byte
	echoAt    time.Duration
	hasEcho   bool
	saidEnd   bool
}

func (m *member) reported() int64 { return m.checked + m.sums.Len() }

func (m *member) active() bool { return m.farewell == nil }

func (h *Host) seated(m *member) bool { return m.slots&h.log.Tail.Present != 0 }

// lastInput returns the last tick for which a member with slots has given inputs. They come for all its slots at once.
func (h *Host) lastInput(m *member) int64 {
	for slot := range m.slots.All() {
		return h.tracks[slot].Last
	}
	return 0
}

func (h *Host) send(m *member, message protocol.Message) {
	if m.conn != nil {
		m.conn.Send(transport.Reliable, h.codec.Encode(message))
	}
}

func (m *member) disconnect() {
	if m.conn != nil {
		m.conn.Close()
	}
	m.link = link{}
}

// dismiss ends a member's part. It is told why once it has all that it is owed.
func (h *Host) dismiss(m *member, end *protocol.End) {
	if !m.active() {
		return
	}
	if m.farewell, m.endedAt = end, h.now; h.config.OnEnd != nil {
		h.config.OnEnd(m.slots, end)
	}
}

// expel ends a member's part and its connection at once.
func (h *Host) expel(m *member, end *protocol.End) {
	h.dismiss(m, end)
	h.send(m, m.farewell)
	m.disconnect()
	m.gone = true
}

// forgettable reports whether a member has gone, and left neither a seat nor a checksum to compare.
func (h *Host) forgettable(m *member) bool {
	return m.gone && (h.log == nil || !h.seated(m) && (m.sums.Len() == 0 || m.hello.Seats == 0))
}
