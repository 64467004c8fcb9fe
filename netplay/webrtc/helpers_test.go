//go:build !wasm

package webrtc_test

import (
	"context"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"sync"
	"testing"

	server "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/webrtc"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

// built holds the players that the tests compile.
var built string

func TestMain(m *testing.M) {
	// These tests mostly wait, so more can run at once than there are cores. A flag on the command line still wins.
	relaytest.Must(0, flag.Set("test.parallel", "4"))
	built = relaytest.Must(os.MkdirTemp("", "players"))
	code := netns.Main(m)
	if err := os.RemoveAll(built); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

type testRelay struct {
	server.Endpoints
	config server.Config
	stop   func()
}

// startRelay returns a relay with STUN and TURN, in the tests' own network.
func startRelay(t *testing.T, changes ...func(*server.Config)) *testRelay {
	t.Helper()
	netns.Require(t)
	config := server.Defaults()
	config.HTTP, config.Data, config.Origins = netns.Server+":0", t.TempDir(), []string{netns.Server + ":*"}
	config.TURN.Address, config.TURN.Carry = netns.Server+":0", true
	config.TURN.Peers = []netip.Prefix{netip.MustParsePrefix(netns.Internet)}
	for _, change := range changes {
		change(&config)
	}
	r := relaytest.Must(server.Start(t.Context(), config))
	stop := sync.OnceFunc(func() {
		now, cancel := context.WithCancel(context.Background())
		cancel()
		r.Shutdown(now)
	})
	t.Cleanup(stop)
	return &testRelay{r.Endpoints(), config, stop}
}

// open returns a listener that is listed at the relay, and a dialer for it.
func (r *testRelay) open(t *testing.T) (*relay.Answerer, *webrtc.Listener, *webrtc.Dialer) {
	t.Helper()
	answerer := relaytest.Must(relay.NewAnswerer(relay.DirectConfig{Address: r.WebSocket}))
	listener := webrtc.Listen(answerer)
	t.Cleanup(func() { _ = listener.Close() })
	untilListed(t, answerer, true)
	return answerer, listener, webrtc.NewDialer(relaytest.Must(relay.NewCaller(relay.DirectConfig{Address: r.WebSocket}, answerer.Code())))
}

func untilListed(t *testing.T, answerer *relay.Answerer, want bool) {
	t.Helper()
	relaytest.Until(t, fmt.Sprint("Listed to be ", want), func() bool {
		listed, _ := answerer.Listed()
		return listed == want
	})
}

func next(t *testing.T, conn transport.Conn) (text string, err error) {
	t.Helper()
	relaytest.Until(t, "a message", func() bool {
		var data []byte
		_, data, err = conn.Receive()
		text = string(data)
		return data != nil || err != nil
	})
	return text, err
}

func pass(t *testing.T, from, to transport.Conn) {
	t.Helper()
	from.Send(transport.Reliable, []byte("hello"))
	if text, err := next(t, to); text != "hello" {
		t.Fatalf("got %q: %v", text, err)
	}
}

func connect(t *testing.T, listener transport.Listener, dialer transport.Dialer) (guest, host transport.Conn) {
	t.Helper()
	guest = dialer.Dial()
	relaytest.Until(t, "a connection", func() bool {
		if _, _, err := guest.Receive(); err != nil {
			t.Fatal(err)
		}
		return len(listener.Incoming()) > 0
	})
	host = <-listener.Incoming()
	pass(t, guest, host)
	return guest, host
}
