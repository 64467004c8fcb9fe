//go:build !wasm

package webrtc_test

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	server "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/transport/transporttest"
	"github.com/lockstep/lockstep/netplay/webrtc"
	"github.com/lockstep/lockstep/netplay/webrtc/internal/netns"
)

func TestItConforms(t *testing.T) {
	r := startRelay(t)
	err := transporttest.Check(transporttest.Transport{Open: func() (transport.Listener, transport.Dialer, error) {
		_, listener, dialer := r.open(t)
		return listener, dialer, nil
	}})
	if err != nil {
		t.Error(err)
	}
}

func TestConnectionsAndTheCodeOutliveTheRelay(t *testing.T) {
	r := startRelay(t)
	answerer, listener, dialer := r.open(t)
	guest, host := connect(t, listener, dialer)
	r.stop()
	untilListed(t, answerer, false)
	pass(t, host, guest)
	if _, err := next(t, dialer.Dial()); err == nil || errors.Is(err, transport.ErrGone) {
		t.Errorf("a dial with no relay must fail, and not blame the host: %v", err)
	}
	startRelay(t, func(c *server.Config) { c.HTTP = strings.TrimPrefix(r.HTTP, "http://") })
	untilListed(t, answerer, true)
	connect(t, listener, dialer)
	pass(t, guest, host)
}

func TestADialToAClosedListenerSaysThatItIsGone(t *testing.T) {
	r := startRelay(t)
	_, listener, dialer := r.open(t)
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	relaytest.UntilMetric(t, r.HTTP, "direct_hosts", 0)
	_, err := next(t, dialer.Dial())
	if _, same := dialer.Path(); !errors.Is(err, transport.ErrGone) || !errors.Is(same, transport.ErrGone) {
		t.Errorf("Receive gives %v, and Path gives %v", err, same)
	}
}

func untilDirect(t *testing.T, dialer *webrtc.Dialer) {
	t.Helper()
	relaytest.Until(t, "a direct path", func() bool { return relaytest.Must(dialer.Path()) == webrtc.Direct })
}

func TestPastedTextsNeedNoServer(t *testing.T) {
	netns.Require(t)
	answerer, caller := signalling.NewPasteAnswerer(), signalling.NewPasteCaller()
	listener, dialer := webrtc.Listen(answerer), webrtc.NewDialer(caller)
	defer listener.Close() //nolint:errcheck // it cannot fail
	cancel := dialer.Prepare()
	relaytest.Until(t, "the request", func() bool { return caller.Request() != "" })
	if err := answerer.Paste(caller.Request()); err != nil {
		t.Fatal(err)
	}
	relaytest.Until(t, "the reply", func() bool { return answerer.Reply() != "" })
	if err := caller.Paste(answerer.Reply()); err != nil {
		t.Fatal(err)
	}
	untilDirect(t, dialer)
	if len(listener.Incoming()) > 0 || listener.Paths() != nil {
		t.Error("the host sees a connection before it is dialled")
	}
	guest, host := connect(t, listener, dialer)
	cancel()
	pass(t, host, guest)
	relaytest.Until(t, "the host's path", func() bool { return slices.Equal(listener.Paths(), []webrtc.Path{webrtc.Direct}) })
}

func TestACancelledConnectionIsNotDialled(t *testing.T) {
	r := startRelay(t)
	_, listener, dialer := r.open(t)
	cancel := dialer.Prepare()
	untilDirect(t, dialer)
	cancel()
	if path, err := dialer.Path(); path != webrtc.NoPath || !errors.Is(err, transport.ErrClosed) {
		t.Errorf("%v, %v", path, err)
	}
	relaytest.UntilMetric(t, r.HTTP, "turn_allocations", 0)
	connect(t, listener, dialer)
}

func TestASizeThatNoSendMayHaveEndsTheConnection(t *testing.T) {
	_, listener, dialer := startRelay(t).open(t)
	for channel, most := range map[transport.Channel]int{transport.Datagram: transport.MaxDatagram, transport.Reliable: transport.MaxReliable} {
		guest, _ := connect(t, listener, dialer)
		guest.Send(channel, make([]byte, most+1))
		if _, err := next(t, guest); err == nil || !strings.Contains(err.Error(), "must have from 1 to") {
			t.Errorf("channel %d: %v", channel, err)
		}
	}
}

func TestOnlyANativeBuildThatImportsItLinksPion(t *testing.T) {
	linksPion := func(goos, goarch string, patterns ...string) bool {
		cmd := exec.Command("go", append([]string{"list", "-deps"}, patterns...)...)
		cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
		return strings.Contains(string(relaytest.Must(cmd.Output())), "github.com/pion/")
	}
	if linksPion("linux", "amd64", "../..", "..", "../relay", "../signalling", "../quic", "../websocket", "../transport/...", "../../examples/motes") {
		t.Error("a game that does not import this package links pion")
	}
	if linksPion("js", "wasm", ".") {
		t.Error("a browser build links pion")
	}
	if !linksPion("linux", "amd64", ".") {
		t.Error("the test does not see pion where it is")
	}
}
