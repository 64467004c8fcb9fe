package turn

import (
	"net/netip"
	"slices"
)

// special is the ranges that are not the public Internet, besides those that package netip knows.
var special = prefixes(
	"0.0.0.0/8",
	"100.64.0.0/10",    // carrier-grade NAT, and some clouds' own services
	"168.63.129.16/32", // Azure's platform services
	"192.0.0.0/24", "192.88.99.0/24", "198.18.0.0/15", "240.0.0.0/4",
	"192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20", // for documentation
	"2001::/23", "2002::/16", // Teredo and 6to4 lead to any IPv4 address
)

// publicIPv6 leaves out every other form that holds an IPv4 address: compatible, translated and NAT64.
var publicIPv6 = netip.MustParsePrefix("2000::/3")

func prefixes(texts ...string) (list []netip.Prefix) {
	for _, text := range texts {
		list = append(list, netip.MustParsePrefix(text))
	}
	return list
}

func contains(list []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(list, func(p netip.Prefix) bool { return p.Contains(addr) })
}

func isPublic(addr netip.Addr) bool {
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !contains(special, addr) && (addr.Is4() || publicIPv6.Contains(addr) && !isISATAP(addr))
}

// isISATAP reports whether an address ends in an IPv4 address that a tunnel would deliver to.
func isISATAP(addr netip.Addr) bool {
	b := addr.As16()
	return b[8]&^0x03 == 0 && b[9] == 0 && b[10] == 0x5e && b[11] == 0xfe
}

// peerRule says whom TURN may carry traffic to, so that it is no way into the relay's own network.
type peerRule struct {
	listed []netip.Prefix // by the operator
	own    []netip.Addr   // of this machine
}

// allows is the rule for an IP address. An IPv4 address that is mapped into IPv6 counts as itself.
func (r peerRule) allows(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return isPublic(addr) || contains(r.listed, addr)
}

// allowsPort is the rule for one packet. On this machine only other allocations can be reached,
// since a firewall would take a packet to any other port for a local one.
func (r peerRule) allowsPort(peer netip.AddrPort, allocated func(port uint16) bool) bool {
	return r.allows(peer.Addr()) && (!slices.Contains(r.own, peer.Addr().Unmap().WithZone("")) || allocated(peer.Port()))
}
