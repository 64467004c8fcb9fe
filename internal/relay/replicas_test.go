//go:build !wasm

package relay_test

import (
	"os"
	"testing"

	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/replay"
)

func TestWithThreeReplicasOneNATSServerMayGo(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it waits for elections; set CI=true to run it")
	}
	t.Parallel()
	servers, plan := relaytest.Cluster(t), relaytest.Match(10)
	replicated := func(c *relay.Config) { c.Layout.Replicas = 3 }
	east, west := start(t, on(servers[0].ClientURL()), replicated), start(t, on(servers[1].ClientURL()), replicated)
	played := map[uint64]bool{relaytest.Finish(t, plan.Queue(t, east.QUIC, ""), plan.Queue(t, west.QUIC, "")): true}
	s := relaytest.Store(t, servers[2].ClientURL(), nil)
	relaytest.Stored(t, s, 1)

	servers[0].Shutdown()
	played[relaytest.Finish(t, plan.Queue(t, east.QUIC, ""), plan.Queue(t, west.QUIC, ""))] = true
	for _, file := range relaytest.Stored(t, s, 2) {
		delete(played, relaytest.Verify(t, relaytest.Fetch(t, s, file.ID), replay.Verified).Checksum)
	}
	if len(played) > 0 {
		t.Errorf("the matches that ended on %v are not stored", played)
	}
}
