package relay

import (
	"net/netip"
	"testing"

	"github.com/lockstep/lockstep/internal/match/pipe/limit"
)

func TestForwardedAddressesAreReadAsProxiesWriteThem(t *testing.T) {
	const proxy, v4, v6 = "10.0.0.1/32", "192.0.2.1/32", "2001:db8::/64"
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fe80::/10")}
	for forwarded, want := range map[string]string{
		"192.0.2.1": v4, "192.0.2.1:4711": v4, ` "192.0.2.1:4711" `: v4, "::ffff:192.0.2.1": v4, "[::ffff:192.0.2.1]:4711": v4, "::ffff:192.0.2.1:4711": v4,
		"2001:db8::1": v6, "[2001:db8::1]": v6, "[2001:db8::1]:4711": v6, `"[2001:db8::1]:4711"`: v6, "2001:db8::1:54711": v6, "2001:db8:0:0:0:0:0:1:80": v6,
		"192.0.2.1:4711, 10.0.0.2:80": v4, "192.0.2.1,, 10.0.0.2,": v4, "192.0.2.1, [fe80::1%eth0]:80": v4, "192.0.2.1 10.0.0.2": v4,
		// What stands before a stranger, or before a hop that names nobody, may be the player's own invention.
		"192.0.2.9, 192.0.2.1:4711": v4, "192.0.2.9, unknown": proxy, "192.0.2.9, unix:": proxy, "192.0.2.1:port": proxy, "": proxy,
	} {
		if got := limit.SourceOf(clientAddress("10.0.0.1:80", []string{forwarded}, proxies)).String(); got != want {
			t.Errorf("%q counts as %s, and not as %s", forwarded, got, want)
		}
	}
}
