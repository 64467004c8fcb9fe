package relay

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/host"
	"github.com/lockstep/lockstep/internal/match/hostloop"
	"github.com/lockstep/lockstep/internal/match/party"
)

func (r *room) runLobby() {
	limits := r.relay.config.Limits
	s := party.NewServer(party.Config{
		Room: string(r.code), Timeout: limits.Timeout, MaxLevelSize: limits.StateBytes, Expect: r.matched,
		BeginMatch: func(int) host.Config {
			r.match = newMatch(r.relay, r.terms)
			return r.match.hosting()
		},
		EndMatch: func(status host.Status, why string, err error) {
			r.match.report(status, why, err)
			r.closeMatch()
			r.startBy = time.Now().Add(limits.Wait)
		},
		OnSeat: func(subject string, slots lockstep.Slots) { r.match.addPlayer(subject, slots) },
	})
	var why string
	gathered := !r.matched
	hostloop.Run(s, r.arrivals, func(g *guest, wake chan<- struct{}) { r.taken <- knock(s, g, wake) }, func(status party.Status, took time.Duration) bool {
		r.relay.metrics.update.Observe(took.Seconds())
		if r.match != nil {
			r.match.observe(status.Match, r.matched)
		}
		if status.Full && !gathered {
			gathered, r.startBy = true, time.Now().Add(limits.Wait)
		}
		// A lobby whose opener never proves who it is has nobody to leave it, and ends when its time is up.
		if why = r.whyOver(status.Done, status.Running); gathered && !status.Running && time.Now().After(r.startBy) {
			why = fmt.Sprintf("the lobby has had no match for %v; open another", limits.Wait)
		}
		return why == ""
	})
	s.Close(why)
}

func knock(s *party.Server, g *guest, wake chan<- struct{}) bool {
	// A token spares its holder the pass, so it must be of the key that the lobby will ask it to prove.
	if g.returning() && (g.hello.Token != g.hello.Knock.Key.Token() || !s.Holds(g.hello.Token)) {
		return false
	}
	g.conn.Notify(wake)
	g.hello.Pass = g.subject
	s.Knock(g.conn, g.hello)
	return true
}
