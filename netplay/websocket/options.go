//go:build !js

package websocket

import (
	"net/http"

	ws "github.com/coder/websocket"
)

// dialOptions follow no redirect, like a browser. Left to itself, the library follows any number, also from wss to ws.
func dialOptions() *ws.DialOptions {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &ws.DialOptions{Subprotocols: []string{subprotocol}, HTTPClient: &http.Client{CheckRedirect: stay}}
}
