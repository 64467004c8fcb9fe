//go:build !js

package webrtc

import (
	"net"
	"testing"

	"github.com/pion/stun/v4"
)

type countingSocket struct {
	net.PacketConn
	written int
}

func (s *countingSocket) WriteTo(packet []byte, _ net.Addr) (int, error) {
	s.written++
	return len(packet), nil
}

func TestOnlyAPrivateTURNServerIsAskedForPrivatePeers(t *testing.T) {
	for _, c := range []struct {
		server, peer string
		asked        int
	}{
		{"192.0.2.1", "192.0.2.2", 1}, {"10.0.0.1", "10.0.0.2", 1},
		{"192.0.2.1", "10.0.0.2", 0}, {"192.0.2.1", "100.64.0.1", 0}, {"2001:db8::1", "fe80::1", 0},
	} {
		request, socket := stun.MustBuild(stun.TransactionID, permissionRequest), new(countingSocket)
		if err := (stun.XORMappedAddress{IP: net.ParseIP(c.peer)}).AddToAs(request, stun.AttrXORPeerAddress); err != nil {
			t.Fatal(err)
		}
		if _, err := (turnSocket{socket}).WriteTo(request.Raw, &net.UDPAddr{IP: net.ParseIP(c.server)}); socket.written != c.asked {
			t.Errorf("%s was asked for %s %d times: %v", c.server, c.peer, socket.written, err)
		}
	}
}
