package transport_test

import (
	"bytes"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

// patience only bounds a test that has failed.
const patience = time.Minute

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type port interface {
	transport.Listener
	Addr() net.Addr
}

var transports = map[string]func() (port, transport.Dialer){
	"quic": func() (port, transport.Dialer) {
		l := must(quic.Listen(quic.Config{}))
		return l, must(quic.NewDialer(l.Invite(""), nil))
	},
	"websocket": func() (port, transport.Dialer) {
		l := must(websocket.Listen(websocket.Config{}))
		return l, must(websocket.NewDialer(l.Invite("")))
	},
}

// connected runs a test on both ends of a connection of each transport, after a first message has been sent.
func connected(t *testing.T, test func(t *testing.T, l port, near, far transport.Conn)) {
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			l, dialer := open()
			near := dialer.Dial()
			defer func() {
				if <-near.Close(); l.Close() != nil {
					t.Error("the listener does not close")
				}
			}()
			near.Send(transport.Reliable, []byte("before it is up"))
			select {
			case far := <-l.Incoming():
				if _, data, err := next(t, far); string(data) != "before it is up" || !strings.HasPrefix(l.Addr().String(), "127.0.0.1:") {
					t.Fatalf("%q, %v on %v", data, err, l.Addr())
				}
				test(t, l, near, far)
			case <-time.After(patience):
				t.Fatal("nobody came")
			}
		})
	}
}

func next(t *testing.T, conn transport.Conn) (transport.Channel, []byte, error) {
	t.Helper()
	wake := make(chan struct{}, 1)
	for conn.Notify(wake); ; {
		if channel, data, err := conn.Receive(); data != nil || err != nil {
			return channel, data, err
		}
		select {
		case <-wake:
		case <-time.After(patience):
			t.Fatal("nothing came")
		}
	}
}

func TestTheLargestOfEachChannelArrives(t *testing.T) {
	connected(t, func(t *testing.T, _ port, near, far transport.Conn) {
		for want, size := range map[transport.Channel]int{transport.Datagram: transport.MaxDatagram, transport.Reliable: transport.MaxReliable} {
			for _, ends := range [][2]transport.Conn{{near, far}, {far, near}} {
				sent := bytes.Repeat([]byte{7}, size)
				ends[0].Send(want, sent)
				if channel, data, err := next(t, ends[1]); channel != want || !bytes.Equal(data, sent) {
					t.Fatalf("sent %d bytes on channel %d, and got %d on %d: %v", size, want, len(data), channel, err)
				}
			}
		}
	})
}

func TestWhatIsSentBeforeACloseArrives(t *testing.T) {
	connected(t, func(t *testing.T, _ port, near, far transport.Conn) {
		for i := range 20 {
			far.Send(transport.Reliable, bytes.Repeat([]byte{byte(i)}, 1000))
		}
		far.Close()
		for i := range 20 {
			if _, data, err := next(t, near); len(data) != 1000 || data[0] != byte(i) {
				t.Fatalf("message %d has %d bytes: %v", i, len(data), err)
			}
		}
		if _, _, err := next(t, near); !errors.Is(err, transport.ErrClosed) {
			t.Fatal(err)
		}
	})
}

func TestASizeThatNoSendMayHaveEndsTheConnection(t *testing.T) {
	for channel, most := range map[transport.Channel]int{transport.Datagram: transport.MaxDatagram, transport.Reliable: transport.MaxReliable} {
		connected(t, func(t *testing.T, _ port, near, far transport.Conn) {
			near.Send(channel, make([]byte, most+1))
			if _, data, err := next(t, far); err == nil {
				t.Fatalf("%d bytes arrived on channel %d", len(data), channel)
			}
		})
	}
}

func TestAnEndThatStopsReadingNeitherBlocksNorFillsMemory(t *testing.T) {
	connected(t, func(t *testing.T, _ port, near, _ transport.Conn) {
		message := make([]byte, 64<<10)
		for range 2000 {
			if near.Send(transport.Reliable, message); near.Buffered() > 5<<20 {
				t.Fatalf("%d bytes are queued", near.Buffered())
			}
		}
		if _, _, err := next(t, near); err == nil || !strings.Contains(err.Error(), "stopped reading") {
			t.Fatal(err)
		}
	})
}

func TestAListenerThatClosesEndsItsConnections(t *testing.T) {
	connected(t, func(t *testing.T, l port, near, _ transport.Conn) {
		if err := l.Close(); err != nil {
			t.Fatal(err)
		}
		if _, _, err := next(t, near); !errors.Is(err, transport.ErrClosed) {
			t.Fatal(err)
		}
	})
}

func TestBothTransportsMeetInOneMatch(t *testing.T) {
	udp, byUDP := transports["quic"]()
	tcp, byTCP := transports["websocket"]()
	config := netplay.Config{Setup: lockstep.Setup{Players: 3}, Policy: netplay.Policy{Mode: netplay.Rollback, Ticks: 60}}
	sessions := []*netplay.Session[motes.World, motes.Input]{
		must(netplay.Host(motes.Game, config, udp, tcp)), must(netplay.Join(motes.Game, config, byUDP)), must(netplay.Join(motes.Game, config, byTCP)),
	}
	thrust := func(slot int) motes.Input { return motes.Input{Heading: uint16(slot << 14), Thrust: 200} }
	errs := make([]error, len(sessions))
	for start := time.Now(); errs[0] == nil && time.Since(start) < patience; time.Sleep(4 * time.Millisecond) {
		for i, s := range sessions {
			errs[i] = s.Update(time.Now(), thrust)
		}
	}
	for i, s := range sessions {
		if err := s.Close(); err != nil || !errors.Is(errs[i], netplay.ErrFinished) || s.Sim().Checksum() != sessions[0].Sim().Checksum() {
			t.Errorf("machine %d: %v, %v", i, errs[i], err)
		}
	}
}

func TestAnInviteAdmitsOnlyItsOwnHost(t *testing.T) {
	own, other := must(quic.Listen(quic.Config{})), must(quic.Listen(quic.Config{}))
	if _, _, err := next(t, must(quic.NewDialer(own.Invite(other.Addr().String()), nil)).Dial()); !errors.Is(err, quic.ErrWrongHost) {
		t.Errorf("with another host's pin: %v", err)
	}
	unpinned, _, _ := strings.Cut(own.Invite(""), "#")
	if _, _, err := next(t, must(quic.NewDialer(unpinned, nil)).Dial()); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("with no pin: %v", err)
	}
	for _, invite := range []string{"", "quic://", "quic://127.0.0.1", "quic://127.0.0.1:77777", "http://127.0.0.1:1", own.Invite("")[:len(own.Invite(""))-3], unpinned + "#"} {
		_, asQUIC := quic.NewDialer(invite, nil)
		if _, asWebSocket := websocket.NewDialer(invite); asQUIC == nil || asWebSocket == nil {
			t.Errorf("%q is taken for an invite", invite)
		}
	}
	if err := errors.Join(own.Close(), other.Close()); err != nil {
		t.Error(err)
	}
}

func TestALobbyOutlivesItsHostOnRealSockets(t *testing.T) {
	dial := func(address string) (transport.Dialer, error) {
		if strings.HasPrefix(address, "ws") {
			return websocket.NewDialer(address)
		}
		return quic.NewDialer(address, nil)
	}
	config := netplay.LobbyConfig{Ready: true, AutoStart: true, Dial: dial}
	config.Setup.Players, config.Policy = 3, netplay.Policy{Mode: netplay.Rollback, HostMigration: true, Ticks: 120}
	first, invite := transports["websocket"]()
	second, third := must(quic.Listen(quic.Config{})), must(websocket.Listen(websocket.Config{}))
	all := []*netplay.Lobby[motes.World, motes.Input]{must(netplay.HostLobby(motes.Game, config, first))}
	config.Address = second.Invite("")
	all = append(all, must(netplay.JoinLobby(motes.Game, config, invite, second)))
	config.Address = third.Invite("")
	all = append(all, must(netplay.JoinLobby(motes.Game, config, invite, third)))

	var finished, changes int
	for start := time.Now(); finished < 2; time.Sleep(4 * time.Millisecond) {
		if s := all[0].Session(); len(all) == 3 && s != nil && s.Stats().Confirmed > 30 {
			go all[0].Close() //nolint:errcheck // it waits for goodbyes that the others have to read
			all = all[1:]
		}
		for _, lobby := range all {
			if err := lobby.Update(time.Now(), func(slot int) motes.Input { return motes.Input{Thrust: uint8(slot)} }); err != nil || time.Since(start) > patience {
				t.Fatal(err, lobby.Members())
			}
			for _, event := range lobby.Events(nil) {
				if end, ok := event.(netplay.MatchEnded); ok && errors.Is(end.Err, netplay.ErrFinished) {
					finished++
				} else if _, ok := event.(netplay.HostChanged); ok {
					changes++
				}
			}
		}
	}
	a, b := all[0].Session().Sim(), all[1].Session().Sim()
	if changes < 2 || a.Tick() != 120 || a.Checksum() != b.Checksum() || a.Present().Len() != 2 {
		t.Errorf("after %d changes of host, they end at ticks %d and %d with %v", changes, a.Tick(), b.Tick(), a.Present())
	}
	if err := errors.Join(all[0].Close(), all[1].Close()); err != nil {
		t.Error(err)
	}
}
