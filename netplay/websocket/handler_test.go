//go:build !js

package websocket

import (
	"net/http"
	"net/http/httptest"
	"testing"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/netplay/transport"
)

func TestOnlyListedOriginsMayConnect(t *testing.T) {
	handler := NewHandler("*.example.com")
	server := httptest.NewServer(handler)
	defer server.Close()
	for origin, allowed := range map[string]bool{"https://play.example.com": true, "https://example.org": false} {
		conn, _, err := ws.Dial(t.Context(), server.URL, &ws.DialOptions{Subprotocols: []string{subprotocol}, HTTPHeader: http.Header{"Origin": {origin}}})
		if (err == nil) != allowed {
			t.Errorf("from %s: %v", origin, err)
		}
		if err == nil {
			_ = conn.CloseNow()
		}
	}
}

func FuzzUnframe(f *testing.F) {
	f.Add([]byte("\x00datagram"))
	f.Add([]byte("\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if channel, payload, ok := unframe(data); ok && (channel > transport.Reliable || len(payload) == 0) {
			t.Fatalf("%d bytes on channel %d", len(payload), channel)
		}
	})
}
