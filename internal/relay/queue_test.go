//go:build !wasm

package relay_test

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay"
	client "github.com/lockstep/lockstep/netplay/relay"
)

func codeOf(p *relaytest.Player) wire.Code { return wire.Code(p.Code()) }

func TestOnlyTicketsThatAgreeAreMatched(t *testing.T) {
	t.Parallel()
	s, plan := start(t), relaytest.Match(10)
	newer, rounder, otherLevel := relaytest.Game, relaytest.Game, plan
	newer.Version, otherLevel.Setup.Level = "2", []byte("hard")
	rounder.Step = func(s *relaytest.Tally, _ *lockstep.Tick[uint8]) { s.Sum++ }
	odd := []*relaytest.Player{
		relaytest.Plan{Config: plan.Config, Game: &newer}.Queue(t, s.QUIC, "eu"), relaytest.Plan{Config: plan.Config, Game: &rounder}.Queue(t, s.QUIC, "eu"),
		otherLevel.Queue(t, s.QUIC, "eu"), relaytest.Match(11).Queue(t, s.QUIC, "eu"), plan.Queue(t, s.QUIC, "us"),
	}
	cancelled := plan.Queue(t, s.WebSocket, "eu")
	s.until("tickets", len(odd)+1)
	cancelled.Leave()
	cancelled.Ends(client.ErrCancelled, "")
	s.until("tickets", len(odd))

	relaytest.Finish(t, plan.Queue(t, s.WebSocket, "eu"), plan.Queue(t, s.QUIC, "eu"))
	for i, p := range odd {
		if p.Tick() >= 0 || p.Err() != nil {
			t.Errorf("player %d is at tick %d, with %v", i, p.Tick(), p.Err())
		}
	}
	s.until("tickets", len(odd))
}

func TestACrowdAtThreeRelaysIsMatchedOnceEach(t *testing.T) {
	t.Parallel()
	first := start(t)
	relays := []*server{first, start(t, on(first.NATS)), start(t, on(first.NATS))}
	var crowd []raw
	for i := range 60 {
		crowd = append(crowd, relays[i%3].hello(wire.QueueRoom("")))
	}
	beating := time.NewTicker(wire.HeartbeatInterval)
	defer beating.Stop()
	go func() {
		for {
			select {
			case <-t.Context().Done():
				return
			case <-beating.C:
				for _, c := range crowd {
					c.beat()
				}
			}
		}
	}()
	rooms := map[wire.Code]int{}
	for _, c := range crowd {
		rooms[c.redirect().Room]++
	}
	for code, players := range rooms {
		if players != 2 {
			t.Errorf("room %s was given to %d players", code, players)
		}
	}
}

func TestAPlayerWhoseMatchNeverComesIsQueuedAgain(t *testing.T) {
	t.Parallel()
	s, plan := start(t, func(c *relay.Config) { c.Limits.JoinTimeout = 2 * time.Second }), relaytest.Match(10)
	ghost := plan.Queue(t, s.WebSocket, "")
	s.until("tickets", 1)
	ghost.Pause(true)
	a := plan.Queue(t, s.QUIC, "")
	abandoned := a.Code()
	s.until("tickets", 1)
	ghost.Pause(false) // it finds its room gone, and queues again too
	if relaytest.Finish(t, a, ghost); a.Code() == abandoned {
		t.Error("the match was in the room that had been given up")
	}
}

func TestATicketThatIsNotPolledIsWithdrawnUntilItIs(t *testing.T) {
	t.Parallel()
	s := start(t)
	changes, nats := make(chan store.Ticket, 64), s.store()
	go nats.WatchTickets(t.Context(), changes) //nolint:errcheck // it ends with the test
	change := func(what string, gone bool) (ticket store.Ticket) {
		relaytest.Until(t, what, func() bool {
			select {
			case ticket = <-changes:
				return ticket.Gone == gone
			default:
				return false
			}
		})
		return ticket
	}
	c := s.hello(wire.QueueRoom(""))
	posted := change("the ticket", false)
	change("its withdrawal", true)
	c.beat()
	if again := change("its return", false); again.ID != posted.ID || !again.Since.Equal(posted.Since) {
		t.Errorf("it was %+v, and came back as %+v", posted, again)
	}
}

func TestATicketThatCanHaveNoRoomIsRefusedAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	strict := start(t, func(c *relay.Config) { c.Limits.PerAddress = 1 })
	other, plan := start(t, on(strict.NATS)), relaytest.Match(5)
	hoarder := strict.hello("")
	strict.until("rooms", 1)
	hoarder.Close()
	strict.until("connections", 0)
	oldest := plan.Queue(t, strict.QUIC, "")
	strict.until("tickets", 1)
	second := plan.Queue(t, other.QUIC, "")
	oldest.Ends(netplay.ErrRefused, "this address has 1 rooms")
	relaytest.Finish(t, second, plan.Queue(t, other.QUIC, ""))
}
