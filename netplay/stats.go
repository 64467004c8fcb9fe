package netplay

import "time"

// Stats describes the link and what it has cost. The counts are totals for the session.
type Stats struct {
	Ping  time.Duration // to the host and back, with the wait for both loops
	Loss  float64       // the recent fraction of the host's datagrams that never came
	Delay int           // of inputs, in ticks
	Speed float64       `lockstep:"added"` // of the match: 1, or less while it is slowed for somebody

	Confirmed int64 // the last tick that is final here; the Sim is ahead of it while it predicts
	Verified  int64 // the last tick known to have the agreed checksum; -1 if there is none

	Rollbacks       int64
	RollbackTicks   int64 // run again
	DeepestRollback int
	Stalls          int64 // ticks that were due and had to wait
	Missed          int64 // ticks that went on without this machine's inputs, those for which it was away too

	BytesSent, BytesReceived int64 // before the transport adds its own
}

// Stats returns the statistics.
func (s *Session[S, I]) Stats() Stats {
	stats, c := s.stats, s.client
	stats.Ping, stats.Loss, stats.Delay = c.Pace.Ping, c.Pace.Loss, c.Pace.Delay
	stats.Speed = c.Pace.Speed
	stats.BytesSent, stats.BytesReceived = c.BytesSent, c.BytesReceived
	stats.Confirmed, stats.Verified = s.row.Tick, s.verified
	return stats
}
