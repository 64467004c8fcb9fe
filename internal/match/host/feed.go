package host

import (
	"math"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// feed is how much of the match spectators may know. Nothing of a later tick goes to them: no frame, state or checksum.
type feed struct {
	delay   int64 // in ticks
	visible protocol.Cursor
}

func newFeed(rate tickRate, policy protocol.Policy) feed {
	return feed{delay: int64(math.Ceil(rate.ticksIn(policy.SpectatorDelay)))}
}

func (f *feed) update(log *protocol.Log) {
	if f.delay > 0 {
		log.Seek(&f.visible, log.Last()-f.delay)
	}
}

// delays reports whether a member is kept behind.
func (f *feed) delays(m *member) bool { return f.delay > 0 && m.hello.Seats == 0 && !m.seesAll }

// end returns the last frame that a member may have.
func (f *feed) end(m *member, log *protocol.Log) protocol.Cursor {
	if f.delays(m) {
		return f.visible
	}
	return log.Tail.Cursor
}

// framesFor is [protocol.Log.After] from a member's last acknowledgement, up to a cursor.
func framesFor(m *member, log *protocol.Log, end protocol.Cursor, size int) (frames []byte, to protocol.Cursor) {
	if m.acked.Tick >= end.Tick {
		return nil, m.acked
	}
	return log.After(m.acked, min(size, unread(m, log, end)))
}

func unread(m *member, log *protocol.Log, end protocol.Cursor) int {
	return max(0, log.Unread(m.acked)-log.Unread(end))
}
