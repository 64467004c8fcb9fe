//go:build !wasm

package relay_test

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
)

func TestTicketsMatchOnlyIfTheySendAsOften(t *testing.T) {
	t.Parallel()
	s := start(t)
	sending := func(every int) *relaytest.Player {
		plan := relaytest.Match(31)
		plan.Policy.SendEvery = every
		return plan.Queue(t, s.QUIC, "")
	}
	unset, second := sending(0), sending(2)
	s.until("tickets", 2)
	relaytest.Finish(t, second, sending(2))
	relaytest.Finish(t, unset, sending(1))
}

func TestARoomKeepsASeatForItsCreatorsReconnect(t *testing.T) {
	t.Parallel()
	s, plan := start(t), relaytest.Match(0)
	plan.Policy.Reconnect = 3 * time.Second
	stays := plan.Create(t, s.WebSocket)
	silent := relaytest.Match(0).Join(t, s.QUIC, stays.Code())
	silent.Play(5)
	silent.Pause(true)
	stays.Play(60)
	silent.Pause(false)
	silent.Ends(netplay.ErrRemoved, "kept this player's seat for 3s")
}

func TestARoomKeepsSpectatorsBehindByItsCreatorsDelay(t *testing.T) {
	t.Parallel()
	const delay = 60
	s, plan, watching := start(t), relaytest.Match(0), relaytest.Match(0)
	plan.Policy.SpectatorDelay, watching.Spectate = delay*time.Second/60, true
	a, b := s.pair(plan)
	spectator := watching.Join(t, s.QUIC, a.Code())
	spectator.Play(10)
	a.Pause(true) // so that a spectator who was not held back would catch up
	b.Pause(true)
	time.Sleep(500 * time.Millisecond)
	// The players know what is verified a little later than the relay does.
	if seen, played := spectator.Tick(), a.Tick(); played-seen < delay/2 {
		t.Errorf("the spectator is at tick %d, and the players at %d", seen, played)
	}
}
