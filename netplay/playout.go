package netplay

import (
	"errors"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// playout is a delayed spectator's end of a match. The host hands over the last frames and hangs up, so that nobody waits
// for the delay, and the spectator watches them at their own pace.
type playout struct {
	end   error // nil until then
	began time.Time
	from  int64
}

// beginPlayout reports whether there is something left to watch after the host's last word.
func (s *Session[S, I]) beginPlayout(reason error, now time.Time) bool {
	end, ok := errors.AsType[*protocol.End](reason)
	if !ok || end.Reason != protocol.Finished && end.Reason != protocol.HostClosed || s.sim == nil || s.halted {
		return false
	}
	if s.Slots() != 0 || s.client.Welcome.Policy.SpectatorDelay == 0 {
		return false
	}
	s.playout = playout{reason, now, s.head()}
	s.client.Close()
	return true
}

func (s *Session[S, I]) playOut(now time.Time) error {
	ticks := now.Sub(s.playout.began).Seconds() * float64(s.header.Setup.TickRate)
	last := s.client.Log.Last()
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
