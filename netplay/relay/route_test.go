package relay

import "testing"

func TestARedirectCannotDropEncryption(t *testing.T) {
	r, err := newRoute("wss://127.0.0.1/play")
	if err != nil || r.aim("wss://127.0.0.2/play") != nil || r.aim("ws://127.0.0.2/play") == nil {
		t.Errorf("wss to wss must pass, and wss to ws must not: %v", err)
	}
}
