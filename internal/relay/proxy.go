package relay

import (
	"net/netip"
	"slices"
	"strings"
)

func isProxy(remote string, proxies []netip.Prefix) bool {
	parsed, _ := netip.ParseAddrPort(remote)
	return slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(parsed.Addr().Unmap()) })
}

// clientAddress reads X-Forwarded-For from its end, and only as far as trusted proxies wrote it.
func clientAddress(remote string, forwarded []string, proxies []netip.Prefix) string {
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwarded, ","), ",")) {
		addr, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !isProxy(remote, proxies) {
			break
		}
		remote = netip.AddrPortFrom(addr, 0).String()
	}
	return remote
}
