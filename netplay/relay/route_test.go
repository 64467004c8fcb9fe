//go:build !js

package relay

import "testing"

func TestARedirectCannotDropEncryption(t *testing.T) {
	for _, scheme := range []string{"wss", "quic"} {
		r, err := newRoute(scheme + "://127.0.0.1:1")
		if err != nil || r.aim(scheme+"://127.0.0.2:1") != nil || r.aim("ws://127.0.0.2:1") == nil {
			t.Errorf("%[1]s to %[1]s must pass, and %[1]s to ws must not: %v", scheme, err)
		}
	}
}

func TestABadRedirectLeavesTheRouteAsItWas(t *testing.T) {
	r, _ := newRoute("ws://127.0.0.1:1")
	for _, address := range []string{"ws://", "quic://nowhere"} {
		if before := *r; r.aim(address) == nil || *r != before {
			t.Errorf("%s changes the route from %+v to %+v", address, before, *r)
		}
	}
}
