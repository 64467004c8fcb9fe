//go:build !wasm

package relay_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	nats "github.com/nats-io/nats-server/v2/server"

	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/replay"
)

// cluster starts three NATS servers, which must know each other's ports beforehand.
func cluster(t *testing.T) (servers []*nats.Server) {
	var sockets []net.Listener
	var routes []string
	for i := range 3 {
		sockets = append(sockets, relaytest.Must(net.Listen("tcp", "127.0.0.1:0")))
		routes = append(routes, "nats://"+sockets[i].Addr().String())
	}
	for i, socket := range sockets {
		_ = socket.Close()
		s := relaytest.Must(nats.NewServer(&nats.Options{
			ServerName: fmt.Sprint("n", i), Host: "127.0.0.1", Port: nats.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
			Cluster: nats.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: socket.Addr().(*net.TCPAddr).Port},
			Routes:  nats.RoutesFromStr(strings.Join(routes, ",")),
		}))
		s.Start()
		t.Cleanup(s.Shutdown)
		servers = append(servers, s)
	}
	relaytest.Until(t, "the cluster to form", func() bool {
		return len(servers[0].JetStreamClusterPeers())+len(servers[1].JetStreamClusterPeers())+len(servers[2].JetStreamClusterPeers()) == 3
	})
	return servers
}

func TestWithThreeReplicasOneNATSServerMayGo(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("it waits for elections; set CI=true to run it")
	}
	t.Parallel()
	servers, plan := cluster(t), relaytest.Match(10)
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
