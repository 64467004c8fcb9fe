//go:build !js

package websocket

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/pipe"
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

func TestADialerFollowsNoRedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusFound))
	defer server.Close()
	dialer, err := NewDialer("ws" + strings.TrimPrefix(server.URL, "http"))
	if err != nil {
		t.Fatal(err)
	}
	conn := dialer.Dial().(*pipe.Conn)
	<-conn.Context().Done()
	if _, _, err := conn.Receive(); err == nil || !strings.Contains(err.Error(), "302") {
		t.Errorf("the error is %v", err)
	}
}

func FuzzMessage(f *testing.F) {
	f.Add([]byte("\x00datagram"))
	f.Add([]byte("\x01"))
	f.Add([]byte("\x02x"))
	f.Fuzz(func(t *testing.T, message []byte) {
		c := pipe.New()
		ok := deliver(c, message)
		channel, data, err := c.Receive()
		if ok && err == nil && (len(data) == 0 || string(append([]byte{byte(channel)}, data...)) != string(message)) || channel > transport.Reliable {
			t.Fatalf("%q arrives as %q on channel %d", message, data, channel)
		}
	})
}
