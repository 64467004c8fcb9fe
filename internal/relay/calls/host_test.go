package calls

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/pipe/limit"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

// player is a host's or a guest's end of its connection.
type player struct {
	transport.Conn
	ended chan *protocol.End
}

func connect(serve func(transport.Conn) *protocol.End) player {
	near, far := pipe.Pair()
	p := player{near, make(chan *protocol.End, 1)}
	go func() { p.ended <- serve(far) }()
	synctest.Wait()
	return p
}

func (p player) say(count int, call uint64, text string) {
	for range count {
		p.Send(transport.Reliable, wire.Direct{Kind: wire.Signal, Call: call, Text: text}.Encode())
	}
	synctest.Wait()
}

func (p player) heard() (texts string) {
	for _, data, _ := p.Receive(); data != nil; _, data, _ = p.Receive() {
		if m, _ := wire.ParseDirect(data); m.Kind == wire.Signal {
			texts += fmt.Sprintf("%d:%s ", m.Call, m.Text)
		}
	}
	return texts
}

func (p player) expectEnd(t *testing.T, want string) {
	t.Helper()
	synctest.Wait()
	if len(p.ended) == 0 {
		t.Fatalf("it goes on, and should have ended with %q", want)
	}
	if end := cmp.Or(<-p.ended, new(protocol.End)); !strings.Contains(end.Text, want) {
		t.Errorf("%q lacks %q", end.Text, want)
	}
}

// hosted runs a test with a listed host, and a way to call it from an address.
func hosted(t *testing.T, test func(t *testing.T, host player, call func(from int) player)) {
	synctest.Test(t, func(t *testing.T) {
		var h *Host
		host := connect(func(c transport.Conn) *protocol.End {
			h = NewHost(c)
			return h.Serve(t.Context())
		})
		test(t, host, func(from int) player {
			return connect(func(c transport.Conn) *protocol.End {
				return h.Call(c, limit.SourceOf(fmt.Sprintf("192.0.2.%d:1", from)), func() []signalling.Server { return nil })
			})
		})
	})
}

func TestAGuestCannotSpeakInAnothersCall(t *testing.T) {
	hosted(t, func(t *testing.T, host player, call func(int) player) {
		first, second := call(1), call(1)
		first.say(1, 0, "a")
		second.say(1, 1, "b")
		host.say(1, 2, "c")
		if got := [3]string{host.heard(), first.heard(), second.heard()}; got != [3]string{"1:a 2:b ", "", "0:c "} {
			t.Errorf("%q", got)
		}
	})
}

func TestACallIsBounded(t *testing.T) {
	large := strings.Repeat("x", signalling.MaxMessageSize)
	for _, c := range []struct {
		act  func(host, guest player)
		want string
	}{
		{func(_, guest player) { guest.say(signalling.MaxMessages+1, 0, "x") }, "64 messages"},
		{func(host, _ player) { host.say(signalling.MaxMessages+1, 1, "x") }, "64 messages"},
		{func(_, guest player) { guest.say(3, 0, large) }, "16384 bytes"},
		{func(_, guest player) { guest.say(1, 0, large+"x") }, "the most is 8192"},
		{func(host, _ player) { host.Close() }, "lost its connection"},
		{func(host, _ player) {
			for range 4 {
				host.Send(transport.Reliable, wire.Heartbeat())
				time.Sleep(maxCallTime / 4)
			}
		}, "may last 30s"},
	} {
		hosted(t, func(t *testing.T, host player, call func(int) player) {
			guest := call(1)
			c.act(host, guest)
			guest.expectEnd(t, c.want)
		})
	}
}

func TestAHostsCallsAreBounded(t *testing.T) {
	hosted(t, func(t *testing.T, _ player, call func(int) player) {
		for i := range maxCalls {
			if guest := call(i / maxCallsPerSource); len(guest.ended) > 0 {
				t.Fatalf("call %d: %v", i, <-guest.ended)
			}
			if i == maxCallsPerSource {
				call(0).expectEnd(t, "busy")
			}
		}
		call(99).expectEnd(t, "busy")
	})
}

func TestAHostThatIsSilentOrFloodsIsDropped(t *testing.T) {
	hosted(t, func(t *testing.T, host player, _ func(int) player) {
		time.Sleep(wire.ListedSilence + wire.ListedInterval)
		host.expectEnd(t, "silent for 15s")
	})
	hosted(t, func(t *testing.T, host player, _ func(int) player) {
		host.say(maxChatter+1, 1, "x")
		host.expectEnd(t, "4096 messages")
	})
}
