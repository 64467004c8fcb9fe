//go:build !wasm

package relay_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// standIn answers every connection with one message, or with nil says nothing.
func standIn(t *testing.T, answer []byte) (address string) {
	listener := relaytest.Must(websocket.Listen(websocket.Config{}))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for answer != nil {
			select {
			case conn := <-listener.Incoming():
				conn.Send(transport.Reliable, answer)
			case <-t.Context().Done():
				return
			}
		}
	}()
	return listener.Invite("")
}

func TestMistakesAreErrorsAtOnce(t *testing.T) {
	address := standIn(t, nil)
	second := func(_ *relay.Ticket[rope, int8], err error) error { return err }
	for want, err := range map[string]error{
		"not a relay's address": second(relay.Create(tugOfWar, netplay.Config{}, "127.0.0.1:7780")),
		"not a room code":       second(relay.Join(tugOfWar, netplay.Config{}, address, "7KQ2")),
		"the most is 64":        second(relay.Queue(tugOfWar, netplay.Config{}, address, strings.Repeat("x", 65))),
		"Seats is 3":            second(relay.Create(tugOfWar, netplay.Config{Seats: 3}, address)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestASilentRelayCanBeCancelledOrWaitedOut(t *testing.T) {
	address, now := standIn(t, nil), time.Unix(1e9, 0)
	cancelled := relaytest.Must(relay.Queue(tugOfWar, netplay.Config{}, address, ""))
	if session, err := cancelled.Poll(now); session != nil || err != nil || cancelled.Code() != "" {
		t.Errorf("before any answer: %v, %v, %q", session, err, cancelled.Code())
	}
	cancelled.Cancel()
	if _, err := cancelled.Poll(now); !errors.Is(err, relay.ErrCancelled) {
		t.Errorf("after Cancel: %v", err)
	}

	patient := relaytest.Must(relay.Queue(tugOfWar, netplay.Config{}, address, ""))
	var err error
	for frame := range 30 * 60 {
		_, err = patient.Poll(now.Add(time.Duration(frame) * time.Second / 60))
	}
	if !errors.Is(err, netplay.ErrHostLost) {
		t.Errorf("after 30 seconds: %v", err)
	}
}

func TestBadRedirectsEndTheTicket(t *testing.T) {
	for want, answer := range map[string][]byte{
		"in a circle":           wire.Redirect{Room: "7KQ2-M9XD"}.Append(nil),
		"not a relay's address": wire.Redirect{Room: "7KQ2-M9XD", Addresses: wire.Addresses{WebSocket: "file:///x"}}.Append(nil),
		"malformed redirect":    wire.Redirect{Room: "short"}.Append(nil),
	} {
		relaytest.Match(0).Queue(t, standIn(t, answer), "").Ends(netplay.ErrHostLost, want)
	}
}

func TestGamesLinkNoServerAndBrowsersNoQUIC(t *testing.T) {
	for system, banned := range map[string][]string{"js/wasm": {"nats-io", "prometheus", "quic-go"}, "linux/amd64": {"nats-io", "prometheus"}} {
		goos, goarch, _ := strings.Cut(system, "/")
		list := exec.Command("go", "list", "-deps", ".", "../harness", "../../check/harness")
		if goos == "js" {
			list.Args = list.Args[:4]
		}
		list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
		packages := string(relaytest.Must(list.Output()))
		for _, name := range banned {
			if strings.Contains(packages, name) || !strings.Contains(packages, "coder/websocket") {
				t.Errorf("%s links %s, or no WebSocket", system, name)
			}
		}
	}
}
