package netplay

// SetPaused asks the host to stop the match, or to go on with it. All stop after the same tick, a few ticks from now, and
// get the event [Paused]. If [Policy.Pausing] does not allow it, this machine gets a [Problem] instead.
func (s *Session[S, I]) SetPaused(paused bool) { s.client.AskPause(paused) }

// lastBeforePause returns the last tick that may be run, or false if the match is not paused.
func (s *Session[S, I]) lastBeforePause() (tick int64, paused bool) {
	c := s.client
	return max(c.Pause.Tick, c.Log.Last()), c.Pause.On
}

// backToPause takes back the ticks that were guessed before the news of a pause came.
func (s *Session[S, I]) backToPause() {
	if last, paused := s.lastBeforePause(); paused && s.head() > last {
		s.dropAfter(last)
		s.showTick()
	}
}

func (s *Session[S, I]) tellPause() {
	news, old := s.client.Pause, s.progress.pause
	s.progress.pause = news
	if old.On && news != old {
		s.emit(Unpaused{news.By})
	}
	if news.On && news != old {
		s.emit(Paused{news.Tick, news.By})
	}
}
