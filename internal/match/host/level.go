package host

import (
	"crypto/sha256"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// levelFetch gets the level from a player, since replays and desync files must hold it.
type levelFetch struct {
	hash     [sha256.Size]byte
	request  *transferRequest
	data     []byte
	complete bool // data is the level that the terms name
}

func newLevelFetch(hash [sha256.Size]byte) levelFetch {
	return levelFetch{hash: hash, complete: hash == sha256.Sum256(nil)}
}

// ask requests the level from the first member that can answer, unless a request is open.
func (l *levelFetch) ask(members []*member, t *transfers, now time.Duration) {
	for _, m := range members {
		if l.request == nil && m.active() && m.conn != nil {
			l.request = t.request(m, protocol.Level, 0, now)
		}
	}
}

// collect takes the answer once there is one. It returns the member that was asked, if that is to blame for a failure.
func (l *levelFetch) collect(t *transfers, now time.Duration) (failed *member) {
	r := l.request
	if r == nil || !r.settled(now) {
		return nil
	}
	t.release(r)
	l.data, l.request = r.result, nil
	l.complete = len(l.data) <= replay.MaxLevelSize && sha256.Sum256(l.data) == l.hash
	if l.complete || r.interrupted() {
		return nil
	}
	return r.from
}
