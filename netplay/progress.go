package netplay

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// progress is what the game was last told of who is missing or behind.
type progress struct {
	presence   protocol.Presence
	pause      protocol.Pause
	catchingUp bool
	next       time.Time
}

const progressInterval = 250 * time.Millisecond

func (s *Session[S, I]) tellPresence() {
	news, old := s.client.Presence, s.progress.presence
	// This machine knows best how it is.
	news.CatchingUp, news.Disconnected = news.CatchingUp&^s.Slots(), news.Disconnected&^s.Slots()
	s.progress.presence = news
	if news.Away != old.Away {
		s.emit(Away{news.Away})
	}
	if news.Disconnected != old.Disconnected {
		s.emit(Disconnected{news.Disconnected})
	}
	if news.Bots != old.Bots {
		s.emit(Bots{news.Bots})
	}
	if news.Slow != old.Slow {
		s.emit(Slow{news.Slow})
	}
	if done := old.CatchingUp &^ news.CatchingUp; done != 0 {
		s.emit(CatchingUp{Slots: done, Tick: old.Last, Last: old.Last})
	}
	if news.CatchingUp != 0 && (news.CatchingUp != old.CatchingUp || news.Reached != old.Reached) {
		s.emit(CatchingUp{Slots: news.CatchingUp, Tick: news.Reached, Last: news.Last})
	}
}

func (s *Session[S, I]) tellProgress(now time.Time) {
	p, c := &s.progress, s.client
	if received, size := c.Download(); size > 0 && !now.Before(p.next) {
		p.next = now.Add(progressInterval)
		s.emit(Downloading{received, size})
	}
	if s.sim == nil || s.halted {
		return
	}
	// A spectator's log is ahead of its picture on purpose.
	due, _ := c.Pace.Due(c.Log.Last())
	last := min(due, c.Log.Last())
	behind := last - s.head()
	switch {
	case p.catchingUp && behind <= 0:
		p.catchingUp = false
		s.emit(CatchingUp{s.Slots(), true, last, last})
	case (p.catchingUp || behind > 2*int64(s.header.Setup.TickRate)) && !now.Before(p.next):
		p.catchingUp, p.next = true, now.Add(progressInterval)
		s.emit(CatchingUp{s.Slots(), true, s.head(), last})
	}
}
