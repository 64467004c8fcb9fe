//go:build !wasm

package websocket_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/websocket"
)

func TestOnlyARefusedDialSaysThatTheHostHasGone(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	dialer, err := websocket.NewDialer(strings.Replace(server.URL, "http", "ws", 1))
	if err != nil {
		t.Fatal(err)
	}
	failure := func() error {
		conn, wake := dialer.Dial(), make(chan struct{}, 1)
		conn.Notify(wake)
		for {
			<-wake
			if _, _, err := conn.Receive(); err != nil {
				return err
			}
		}
	}
	if err := failure(); errors.Is(err, transport.ErrGone) {
		t.Errorf("with a server that answers: %v", err)
	}
	server.Close()
	if err := failure(); !errors.Is(err, transport.ErrGone) {
		t.Errorf("with nothing listening: %v", err)
	}
}
