package party

import (
	"crypto/sha256"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// levelRetry is how long a part of a level may take before it is asked for again.
const levelRetry = 3 * time.Second

// level is the one level that an end has, or is fetching a part at a time.
type level struct {
	hash     [sha256.Size]byte
	data     []byte
	size     int
	complete bool

	asked   bool
	askedAt time.Duration
	misses  int // donors in a row that have not answered
}

func levelOf(data []byte) level {
	return level{hash: sha256.Sum256(data), data: data, size: len(data), complete: true}
}

// want drops the level if it is another.
func (l *level) want(hash [sha256.Size]byte) {
	if l.hash != hash {
		*l = level{hash: hash, complete: hash == sha256.Sum256(nil)}
	}
}

// overdue reports whether the last request has gone unanswered.
func (l *level) overdue(now time.Duration) bool { return l.asked && now-l.askedAt > levelRetry }

// ask requests the next part if none is on its way.
func (l *level) ask(from wire, now time.Duration) {
	if !l.complete && from.conn != nil && (!l.asked || l.overdue(now)) {
		l.asked, l.askedAt = true, now
		from.send(&protocol.LevelWanted{Hash: l.hash, Offset: len(l.data)})
	}
}

// take adds a part, unless it is one that is no longer wanted. It reports false if the whole has the wrong hash.
func (l *level) take(p *protocol.LevelPart) (sound bool) {
	if l.complete || p.Hash != l.hash || p.Offset != len(l.data) {
		return true
	}
	l.data, l.size, l.asked, l.misses = append(l.data, p.Data...), p.Size, false, 0
	if len(l.data) < p.Size {
		return true
	}
	if l.complete = sha256.Sum256(l.data) == l.hash; !l.complete {
		l.data = nil
	}
	return l.complete
}

// answer reports false if it cannot give the part now.
func (l *level) answer(to wire, w *protocol.LevelWanted) bool {
	if !l.complete || w.Hash != l.hash || w.Offset > len(l.data) || to.conn == nil || to.conn.Buffered() > protocol.LevelPartSize {
		return false
	}
	to.send(&protocol.LevelPart{LevelWanted: *w, Size: len(l.data), Data: l.data[w.Offset:min(w.Offset+protocol.LevelPartSize, len(l.data))]})
	return true
}
