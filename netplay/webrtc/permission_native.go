//go:build !js

package webrtc

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5"
)

// turnNetwork is the system's network, except that it never asks a public TURN server for the way to a private address.
//
// pion asks again at every check, and all other checks wait for the refusal. With a few VPN or container addresses
// at each end, connecting would take three times as long. Such a peer is still reached at its public or its own TURN address.
type turnNetwork struct{ transport.Net }

// ListenPacket is what pion opens its sockets to TURN servers with.
func (n turnNetwork) ListenPacket(network, address string) (net.PacketConn, error) {
	conn, err := n.Net.ListenPacket(network, address)
	if err != nil {
		return nil, err
	}
	return turnSocket{conn}, nil
}

type turnSocket struct{ net.PacketConn }

var errPrivatePeer = errors.New("a public TURN server cannot reach a private address")

func (s turnSocket) WriteTo(packet []byte, to net.Addr) (int, error) {
	if server, ok := to.(*net.UDPAddr); ok && asksForPrivatePeer(packet) && !isPrivate(server.IP) {
		return 0, errPrivatePeer
	}
	return s.PacketConn.WriteTo(packet, to)
}

var permissionRequest = stun.NewType(stun.MethodCreatePermission, stun.ClassRequest)

func asksForPrivatePeer(packet []byte) bool {
	if !stun.IsMessage(packet) || binary.BigEndian.Uint16(packet) != permissionRequest.Value() {
		return false
	}
	var message stun.Message
	var peer stun.XORMappedAddress
	return stun.Decode(packet, &message) == nil && peer.GetFromAs(&message, stun.AttrXORPeerAddress) == nil && isPrivate(peer.IP)
}

var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

func isPrivate(ip net.IP) bool {
	addr, _ := netip.AddrFromSlice(ip)
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || carrierNAT.Contains(addr.Unmap())
}
