package relay

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

func isProxy(remote string, proxies []netip.Prefix) bool {
	parsed, _ := netip.ParseAddrPort(remote)
	addr := parsed.Addr().Unmap().WithZone("") // no prefix contains an address with a zone
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// clientAddress reads X-Forwarded-For from its end, and only as far as trusted proxies wrote it.
func clientAddress(remote string, forwarded []string, proxies []netip.Prefix) string {
	hops := strings.FieldsFunc(strings.Join(forwarded, ","), func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	for _, hop := range slices.Backward(hops) {
		addr, ok := parseHop(hop)
		if !ok || !isProxy(remote, proxies) {
			break
		}
		remote = netip.AddrPortFrom(addr, 0).String()
	}
	return remote
}

// parseHop takes an address with or without quotes, brackets and a port. The header has no standard, and some proxies
// add a port to IPv6 with no brackets.
func parseHop(hop string) (netip.Addr, bool) {
	hop = strings.Trim(hop, `"`)
	addr, err := netip.ParseAddr(strings.Trim(hop, "[]"))
	if colon := strings.LastIndexByte(hop, ':'); err != nil && colon >= 0 {
		if _, err = strconv.ParseUint(hop[colon+1:], 10, 16); err == nil {
			addr, err = netip.ParseAddr(strings.Trim(hop[:colon], "[]"))
		}
	}
	return addr, err == nil
}
