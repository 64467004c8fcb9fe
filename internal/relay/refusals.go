package relay

import (
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// refusal is why a player is turned away.
type refusal struct {
	cause string // a metric's label, so never text from the network
	end   *protocol.End
}

func refuse(cause string, reason protocol.Reason, format string, args ...any) *refusal {
	return &refusal{cause, protocol.Endf(reason, format, args...)}
}

var (
	refuseDraining = refuse("draining", protocol.Refused, "the relay is shutting down and starts no matches; try again in a moment")
	refuseSpool    = refuse("spool", protocol.Full, "the relay cannot store more replays for now, so it starts no matches; try later")
	refuseGuess    = refuse("guesses", protocol.Refused, "too many wrong room codes came from this address; wait a minute, and check the code")
	refuseNoRoom   = refuse("no-room", protocol.Refused, "no room has this code; check it, or ask whether the match is over")
	refuseNoPlace  = refuse("no-place", protocol.HostClosed, "the relay holds no place for this player, because the match ended or the relay restarted; start another")
	refuseOffline  = refuse("offline", protocol.Refused, "the relay cannot look up rooms just now; try again in a moment")
)

// take takes one from a quota, or says which of its limits is met.
func (r *Relay) take(quota *limit.Quota, source limit.Source, what string) *refusal {
	switch quota.Take(source) {
	case limit.SourceFull:
		return refuse(what+"-per-address", protocol.Full, "this address has %d %s, the most that the relay allows; close some", r.config.Limits.PerAddress, what)
	case limit.AllFull:
		return refuse(what, protocol.Full, "the relay has as many %s as it allows; try later, or another relay", what)
	}
	return nil
}

// turnAway logs only for debugging, since strangers decide how often it runs.
func (r *Relay) turnAway(g *guest, why *refusal) {
	r.metrics.refusals.WithLabelValues(why.cause).Inc()
	r.log.Debug("refused", "source", g.source.String(), "cause", why.cause)
	host.Refuse(g.conn, why.end)
}
