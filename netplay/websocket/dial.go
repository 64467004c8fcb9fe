//go:build !js

package websocket

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

func dial(url string) transport.Conn {
	c := pipe.New()
	go func() {
		ctx, cancel := context.WithTimeout(c.Context(), dialTimeout)
		defer cancel()
		conn, _, err := ws.Dial(ctx, url, dialOptions())
		if err == nil {
			serve(c.Context(), c, conn)
			return
		}
		if refused(err) {
			err = fmt.Errorf("%w: %w", transport.ErrGone, err)
		}
		c.Fail(cannotConnect(err))
		c.Finish()
	}()
	return c
}

// dialOptions follow no redirect, like a browser. Left to itself, the library follows any number, also from wss to ws.
func dialOptions() *ws.DialOptions {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &ws.DialOptions{Subprotocols: []string{subprotocol}, HTTPClient: &http.Client{CheckRedirect: stay}}
}

// Windows gives WSAECONNREFUSED, which package syscall neither names nor counts as ECONNREFUSED.
const windowsRefused = syscall.Errno(10061)

// refused is false for a refusal by a proxy, which says nothing about the host.
func refused(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "dial" && (errors.Is(op, syscall.ECONNREFUSED) || errors.Is(op, windowsRefused))
}
