package netplay

import (
	"errors"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// playout is the end of a match for a machine that is behind. The host hands over the last frames and hangs up, so that nobody
// waits. A delayed spectator watches them at their own pace, and one who had gone silent runs them at once.
type playout struct {
	end   error // nil until then
	began time.Time
	from  int64
}

// beginPlayout reports whether there is something left to run after the host's last word.
func (s *Session[S, I]) beginPlayout(reason error, now time.Time) bool {
	end, ok := errors.AsType[*protocol.End](reason)
	if !ok || s.sim == nil || s.halted {
		return false
	}
	isDelayed, last := s.Slots() == 0 && s.client.Welcome.Policy.SpectatorDelay > 0, s.client.Log.Last()
	switch {
	case isDelayed && (end.Reason == protocol.Finished || end.Reason == protocol.HostClosed):
		s.playout = playout{reason, now, s.head()}
	case end.Reason == protocol.Finished && s.head() < last:
		s.playout = playout{reason, now, last}
	default:
		return false
	}
	s.client.Close()
	return true
}

func (s *Session[S, I]) playOut(now time.Time) error {
	ticks := now.Sub(s.playout.began).Seconds() * float64(s.header.Setup.TickRate)
	last := s.client.Log.Last()
	if err := s.reconcile(); err != nil {
		return err
	}
	for ran := 0; s.head() < min(s.playout.from+int64(ticks), last) && s.hasTime(ran); ran++ {
		if err := s.extend(); err != nil {
			return err
		}
		s.recordUpTo(s.head())
		s.forgetBefore(s.head())
	}
	s.alpha = ticks - float64(int64(ticks))
	if s.head() == last {
		return s.playout.end
	}
	return nil
}
