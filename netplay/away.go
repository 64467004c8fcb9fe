package netplay

import "math"

// SetAway says that this machine's players have stepped away, or are back. While they are away, Update reads no inputs and
// goes on following the match, and nobody waits for them: Step sees their slots in Missed. All get the event [Away].
// If everybody is away, the match stands still.
//
// A host of the first release knows nothing of this, and is sent zero inputs instead.
func (s *Session[S, I]) SetAway(away bool) {
	s.background.markedAway = false // from now on it is the game's to undo
	if away == s.away {
		return
	}
	s.away, s.returning = away, !away
	s.client.SetAway(away)
	if away {
		s.excusedUntil = math.MaxInt64
	}
}
