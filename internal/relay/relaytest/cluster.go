package relaytest

import (
	"fmt"
	"net"
	"reflect"
	"strings"
	"sync"
	"testing"

	nats "github.com/nats-io/nats-server/v2/server"
)

// Cluster starts three NATS servers, which must know each other's ports beforehand.
func Cluster(t testing.TB) (servers []*nats.Server) {
	var sockets []net.Listener
	var routes []string
	for i := range 3 {
		sockets = append(sockets, Must(net.Listen("tcp", "127.0.0.1:0")))
		routes = append(routes, "nats://"+sockets[i].Addr().String())
	}
	for i, socket := range sockets {
		_ = socket.Close()
		s := Must(nats.NewServer(&nats.Options{
			ServerName: fmt.Sprint("n", i), Host: "127.0.0.1", Port: nats.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, NoLog: true,
			Cluster: nats.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: socket.Addr().(*net.TCPAddr).Port},
			Routes:  nats.RoutesFromStr(strings.Join(routes, ",")),
		}))
		s.Start()
		t.Cleanup(s.Shutdown)
		servers = append(servers, s)
	}
	Until(t, "the cluster to form", func() bool {
		return len(servers[0].JetStreamClusterPeers())+len(servers[1].JetStreamClusterPeers())+len(servers[2].JetStreamClusterPeers()) == 3
	})
	return servers
}

// Lag has the followers of every stream go on voting and answering, but apply no more changes, as on a slow disk.
// The server has no option for that, so this reaches for its Raft nodes.
func Lag(t testing.TB, servers []*nats.Server) {
	for _, s := range servers {
		lock := field[sync.RWMutex](s, "rnMu")
		lock.RLock()
		var followers []nats.RaftNode
		for group, node := range *field[map[string]nats.RaftNode](s, "raftNodes") {
			if strings.HasPrefix(group, "S-") {
				followers = append(followers, node)
			}
		}
		lock.RUnlock()
		if len(followers) == 0 {
			t.Fatalf("%s has no streams", s.Name())
		}
		for _, node := range followers {
			_ = node.PauseApply() // a leader refuses
		}
	}
}

func field[T any](s *nats.Server, name string) *T {
	f := reflect.ValueOf(s).Elem().FieldByName(name)
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Interface().(*T)
}
