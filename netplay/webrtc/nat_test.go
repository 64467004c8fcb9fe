//go:build !wasm

package webrtc_test

import (
	"strings"
	"testing"
	"time"

	server "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

var (
	ordinary, symmetric = netns.Line{NAT: netns.Ordinary}, netns.Line{NAT: netns.Symmetric}
	// Two of these have a round trip of 100 ms between them.
	far          = netns.Line{NAT: netns.Ordinary, Delay: 25 * time.Millisecond, Spare: 5}
	farSymmetric = netns.Line{NAT: netns.Symmetric, Delay: far.Delay, Spare: 5}
	lossy        = netns.Line{NAT: netns.Ordinary, Delay: far.Delay, Loss: 0.05}
)

func TestAMatchBehindTwoRouters(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name        string
		host, guest platform
		line        netns.Line
		path        string // empty where a slow machine or a lost packet may decide
	}{
		{"ordinary routers connect directly", native, native, ordinary, "direct"},
		{"symmetric routers fall back to TURN", native, native, symmetric, "relayed"},
		{"far apart and direct", native, native, far, ""},
		{"far apart and through TURN", native, native, farSymmetric, "relayed"},
		{"on lines that lose packets", native, native, lossy, ""},
		{"a browser hosts a native guest", browser, native, ordinary, "direct"},
		{"a native host takes a browser", native, browser, ordinary, "direct"},
		{"a browser hosts through TURN", browser, native, symmetric, "relayed"},
		{"a browser joins through TURN", native, browser, symmetric, "relayed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := startRelay(t)
			host, guest := startPlayer(t, c.host, c.line, "host", r.WebSocket), startPlayer(t, c.guest, c.line, "guest", r.WebSocket)
			guest.hears <- host.next()
			finish(t, host, guest, c.path)
			if carried := relaytest.Metric(r.HTTP, "turn_bytes_total"); c.path == "relayed" && carried < 10_000 {
				t.Errorf("TURN carried only %d bytes", carried)
			}
		})
	}
}

func TestPastedTextsConnectTwoHomes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		host, guest platform
		dawdle      time.Duration
	}{
		"a browser joins": {native, browser, 0},
		"a browser hosts, and gives up on its first checks before the reply is pasted": {browser, native, 25 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startRelay(t, func(c *server.Config) { c.TURN.Carry = false })
			host, guest := startPlayer(t, c.host, ordinary, "paste-host", r.STUN), startPlayer(t, c.guest, ordinary, "paste-guest", r.STUN)
			host.hears <- guest.next()
			reply := host.next()
			time.Sleep(c.dawdle)
			guest.hears <- reply
			finish(t, host, guest, "direct")
		})
	}
}

// The tests' Internet is a range for documentation, which TURN refuses like any other that is not public.
func TestSymmetricRoutersFindNoPathIfTURNRefusesThem(t *testing.T) {
	t.Parallel()
	r := startRelay(t, func(c *server.Config) { c.TURN.Peers = nil })
	host, guest := startPlayer(t, native, symmetric, "host", r.WebSocket), startPlayer(t, native, symmetric, "guest", r.WebSocket)
	guest.hears <- host.next()
	if said := guest.next(); !strings.Contains(said, "ErrNoPath") {
		t.Errorf("the guest says: %s", said)
	}
	if carried := relaytest.Metric(r.HTTP, "turn_bytes_total"); carried != 0 {
		t.Errorf("TURN carried %d bytes", carried)
	}
}

func TestTheBrowserConforms(t *testing.T) {
	t.Parallel()
	if said := startPlayer(t, browser, ordinary, "conformance", startRelay(t).WebSocket).next(); said != "conforms" {
		t.Error(said)
	}
}
