package turn

import (
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"
)

// No test in this file has a socket.

func permitted(rule peerRule, address string) bool {
	return (&Server{sockets: &sockets{rule: rule}}).pionConfig(nil).PacketConnConfigs[0].PermissionHandler(nil, net.ParseIP(address))
}

func TestOnlyPublicPeersArePermitted(t *testing.T) {
	for address := range strings.FieldsSeq(`
		10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 100.127.255.255 fc00::1 fd12::1 fec0::1
		127.0.0.1 127.255.255.254 ::1 169.254.0.1 fe80::1
		0.0.0.0 0.1.2.3 :: 224.0.0.1 239.255.255.250 ff02::1 ff0e::1 255.255.255.255 240.0.0.1
		192.0.0.8 198.18.0.1 192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 100::1
		::ffff:10.0.0.1 ::ffff:127.0.0.1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::a00:1
		2002:a00:1::1 2001:0:1:2:3:4:5:6 2a00::5efe:10.0.0.1 2a00::200:5efe:10.0.0.1 nonsense`) {
		if permitted(peerRule{}, address) {
			t.Errorf("%s is permitted", address)
		}
	}
	for address := range strings.FieldsSeq("11.0.0.1 172.32.0.1 100.128.0.1 223.255.255.1 ::ffff:11.0.0.1 2a00::1 2001:200::1") {
		if !permitted(peerRule{}, address) {
			t.Errorf("%s is refused", address)
		}
	}
}

func TestTheOperatorCanListANetwork(t *testing.T) {
	rule := peerRule{listed: prefixes("10.1.0.0/16", "fd00::/8")}
	for address, want := range map[string]bool{"10.1.2.3": true, "::ffff:10.1.2.3": true, "fd00::1": true, "10.2.0.1": false, "127.0.0.1": false, "64:ff9b::10.1.2.3": false} {
		if permitted(rule, address) != want {
			t.Errorf("for %s, want %v", address, want)
		}
	}
}

// stubSocket counts what is written, and has the same packet to read a number of times.
type stubSocket struct {
	net.PacketConn
	written, unread int
	from            net.Addr
}

func (s *stubSocket) WriteTo(data []byte, _ net.Addr) (int, error) {
	s.written++
	return len(data), nil
}

func (s *stubSocket) ReadFrom(data []byte) (int, net.Addr, error) {
	if s.unread == 0 {
		return 0, nil, net.ErrClosed
	}
	s.unread--
	return len(data), s.from, nil
}

func (*stubSocket) Close() error { return nil }

func udp(address string) net.Addr { return net.UDPAddrFromAddrPort(netip.MustParseAddrPort(address)) }

func TestOnItsOwnMachineOnlyAllocationsAreReached(t *testing.T) {
	s := &sockets{config: Defaults(), rule: peerRule{own: []netip.Addr{netip.MustParseAddr("11.0.0.1")}}}
	s.guard(new(stubSocket), 50001)
	if err := s.guard(new(stubSocket), 50002).Close(); err != nil {
		t.Fatal(err)
	}
	for peer, want := range map[string]int{"11.0.0.1:50001": 1, "11.0.0.1:50002": 0, "11.0.0.1:53": 0, "[::ffff:11.0.0.1]:53": 0, "11.0.0.2:53": 1, "10.0.0.1:50001": 0} {
		socket := new(stubSocket)
		if _, err := s.guard(socket, 50000).WriteTo([]byte{1}, udp(peer)); err != nil || socket.written != want {
			t.Errorf("%d packets were let through to %s: %v", socket.written, peer, err)
		}
	}
}

func TestAnAllocationKeepsToItsRateEachWay(t *testing.T) {
	const perSecond = 10
	socket, now := &stubSocket{from: udp("11.0.0.2:9")}, time.Now()
	g := (&sockets{config: Config{Rate: perSecond * 1000}}).guard(socket, 50000)
	g.now = func() time.Time { return now }
	packet := make([]byte, 1000-headers)
	for _, want := range []int{burst * perSecond, perSecond} {
		socket.written, socket.unread = 0, 1000
		read := 0
		for range 1000 {
			if _, err := g.WriteTo(packet, socket.from); err != nil {
				t.Fatal(err)
			}
			if _, _, err := g.ReadFrom(packet); err == nil {
				read++
			}
		}
		if socket.written != want || read != want {
			t.Errorf("%d packets went out and %d came in, and not %d", socket.written, read, want)
		}
		now = now.Add(time.Second)
	}
}
