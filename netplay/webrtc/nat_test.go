//go:build !wasm

package webrtc_test

import (
	"strings"
	"testing"

	server "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

func TestAMatchBehindTwoRouters(t *testing.T) {
	for _, c := range []struct {
		name        string
		host, guest platform
		nat         netns.NAT
		path        string
	}{
		{"ordinary routers connect directly", native, native, netns.Ordinary, "direct"},
		{"symmetric routers fall back to TURN", native, native, netns.Symmetric, "relayed"},
		{"a browser hosts a native guest", browser, native, netns.Ordinary, "direct"},
		{"a native host takes a browser", native, browser, netns.Ordinary, "direct"},
		{"a browser hosts through TURN", browser, native, netns.Symmetric, "relayed"},
		{"a browser joins through TURN", native, browser, netns.Symmetric, "relayed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := startRelay(t)
			host, guest := startPlayer(t, c.host, c.nat, "host", r.WebSocket), startPlayer(t, c.guest, c.nat, "guest", r.WebSocket)
			guest.hears <- host.next()
			finish(t, host, guest, c.path)
			if carried := relaytest.Metric(r.HTTP, "turn_bytes_total"); c.path == "relayed" && carried < 10_000 {
				t.Errorf("TURN carried only %d bytes", carried)
			}
		})
	}
}

func TestPastedTextsConnectTwoHomes(t *testing.T) {
	for name, on := range map[string][2]platform{"a browser hosts": {browser, native}, "a browser joins": {native, browser}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := startRelay(t, func(c *server.Config) { c.TURN.Carry = false })
			host, guest := startPlayer(t, on[0], netns.Ordinary, "paste-host", r.STUN), startPlayer(t, on[1], netns.Ordinary, "paste-guest", r.STUN)
			host.hears <- guest.next()
			guest.hears <- host.next()
			finish(t, host, guest, "direct")
		})
	}
}

// The tests' Internet is a range for documentation, which TURN refuses like any other that is not public.
func TestSymmetricRoutersFindNoPathIfTURNRefusesThem(t *testing.T) {
	t.Parallel()
	r := startRelay(t, func(c *server.Config) { c.TURN.Peers = nil })
	host, guest := startPlayer(t, native, netns.Symmetric, "host", r.WebSocket), startPlayer(t, native, netns.Symmetric, "guest", r.WebSocket)
	guest.hears <- host.next()
	if said := guest.next(); !strings.Contains(said, "no path between the two machines") {
		t.Errorf("the guest says: %s", said)
	}
	if carried := relaytest.Metric(r.HTTP, "turn_bytes_total"); carried != 0 {
		t.Errorf("TURN carried %d bytes", carried)
	}
}

func TestTheBrowserConforms(t *testing.T) {
	t.Parallel()
	if said := startPlayer(t, browser, netns.Ordinary, "conformance", startRelay(t).WebSocket).next(); said != "conforms" {
		t.Error(said)
	}
}
