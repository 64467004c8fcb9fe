//go:build !wasm

package relay_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/replay"
)

// longMatch starts a match with so many seats that its log soon outgrows memory, and returns the file that it goes to.
func longMatch(s *server, data string) (plan relaytest.Plan, a, b *relaytest.Player, path string) {
	plan = relaytest.Match(0)
	plan.Setup.Players, plan.Seats, plan.Policy.Quorum = 64, 30, 60
	a, b = s.pair(plan)
	relaytest.Until(s.t, "the log to reach the disk", func() bool {
		for _, path = range relaytest.Must(filepath.Glob(filepath.Join(data, "running-matches", "*.frames"))) {
			return relaytest.Must(os.Stat(path)).Size() > 0
		}
		return false
	})
	plan.Seats = 1
	return plan, a, b, path
}

func TestALateJoinerIsServedFromDisk(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	s := start(t, func(c *relay.Config) { c.Data = data })
	plan, a, b, path := longMatch(s, data)
	late := plan.Join(t, s.QUIC, a.Code())
	late.Play(a.Tick() + 30)
	for _, p := range []*relaytest.Player{late, a, b} {
		p.Leave()
	}
	relaytest.Verify(t, late.Replay(), replay.Verified)
	nats := s.store()
	relaytest.Verify(t, relaytest.Fetch(t, nats, relaytest.Stored(t, nats, 1)[0].ID), replay.Verified)
	relaytest.Until(t, "the file to be removed", func() bool { _, err := os.Stat(path); return err != nil })
}

func TestADiskErrorEndsOnlyItsOwnMatch(t *testing.T) {
	t.Parallel()
	for _, failing := range []string{"read", "write"} {
		t.Run(failing, func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			s := start(t, func(c *relay.Config) { c.Data = data })
			spared, _ := s.pair(relaytest.Match(0))
			plan, a, b, path := longMatch(s, data)
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
			if failing == "read" {
				plan.Join(t, s.QUIC, a.Code()).Ends(netplay.ErrClosed, "disk has failed")
			}
			a.Ends(netplay.ErrClosed, "disk has failed")
			b.Ends(netplay.ErrClosed, "disk has failed")
			spared.Play(30)
			nats := s.store()
			relaytest.Verify(t, relaytest.Fetch(t, nats, relaytest.Stored(t, nats, 1)[0].ID), replay.Verified)
			if s.metric("panics_total") > 0 {
				t.Error("the match has panicked")
			}
		})
	}
}
