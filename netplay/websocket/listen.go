package websocket

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Handler is a [transport.Listener] to mount on an HTTP server of your own.
type Handler struct {
	door    *pipe.Door
	origins []string
}

// NewHandler returns a Handler. Pages may connect from its own host, and from hosts that match one of
// the origins, as in "*.example.com".
func NewHandler(origins ...string) *Handler { return &Handler{pipe.NewDoor(), origins} }

// ServeHTTP serves one connection until it ends.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	taken := &hijacker{ResponseWriter: w}
	conn, err := ws.Accept(taken, r, &ws.AcceptOptions{Subprotocols: []string{subprotocol}, OriginPatterns: h.origins})
	if err != nil {
		return // Accept has answered
	}
	// Closing the socket ends reads and writes. A context would cost allocations for each message,
	// and does not reach a closing handshake that the other end stalls in the middle of a frame.
	hangUp := func() { _ = taken.socket.Close() }
	refuse := func(status ws.StatusCode, why string) {
		defer time.AfterFunc(pipe.Linger, hangUp).Stop()
		_ = conn.Close(status, why)
	}
	if conn.Subprotocol() != subprotocol {
		refuse(ws.StatusPolicyViolation, "connect with the subprotocol "+subprotocol)
	} else if !h.door.Enter(r.RemoteAddr, func(c *pipe.Conn) {
		context.AfterFunc(c.Context(), hangUp)
		serve(context.Background(), c, conn)
	}) {
		refuse(ws.StatusTryAgainLater, "the host takes no connections now")
	}
}

// hijacker keeps the socket that a WebSocket takes over.
type hijacker struct {
	http.ResponseWriter
	socket net.Conn
}

func (h *hijacker) Hijack() (socket net.Conn, buffers *bufio.ReadWriter, err error) {
	h.socket, buffers, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.socket, buffers, err
}

// Incoming implements [transport.Listener]. Each connection has a method RemoteAddr() string.
func (h *Handler) Incoming() <-chan transport.Conn { return h.door.Incoming() }

// Close implements [transport.Listener].
func (h *Handler) Close() error {
	h.door.Close()
	return nil
}

// Config is how to listen. The zero Config takes a free port on loopback.
type Config struct {
	// Address is a host and port. With no host it is on loopback; write 0.0.0.0:7777 to be reached from other machines.
	Address string
	TLS     *tls.Config // nil for ws://, which is not encrypted
	Origins []string    // as for [NewHandler]
}

// Listener is a [transport.Listener] with an HTTP server of its own.
type Listener struct {
	handler *Handler
	server  *http.Server
	socket  net.Listener
	scheme  string
}

// Listen opens the port.
func Listen(config Config) (*Listener, error) {
	l := &Listener{handler: NewHandler(config.Origins...), scheme: "ws://"}
	address, err := pipe.ListenAddress(config.Address)
	if err == nil {
		l.socket, err = net.Listen("tcp", address)
	}
	if err != nil {
		return nil, fmt.Errorf("websocket: cannot listen: %w", err)
	}
	if config.TLS != nil {
		l.socket, l.scheme = tls.NewListener(l.socket, config.TLS), "wss://"
	}
	l.server = &http.Server{
		Handler: l.handler, ReadHeaderTimeout: dialTimeout, IdleTimeout: dialTimeout, MaxHeaderBytes: 16 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // a stranger's failed handshake is not for the game's console
	}
	go l.server.Serve(l.socket) //nolint:errcheck // it returns when the listener is closed
	return l, nil
}

// Addr returns the address that it listens on.
func (l *Listener) Addr() net.Addr { return l.socket.Addr() }

// Invite returns the text that a guest gives to [NewDialer]. address is the host and port by which guests reach
// this machine, or empty for the one that it listens on.
func (l *Listener) Invite(address string) string {
	if address == "" {
		address = l.Addr().String()
	}
	return l.scheme + address
}

// Incoming implements [transport.Listener]. Each connection has a method RemoteAddr() string.
func (l *Listener) Incoming() <-chan transport.Conn { return l.handler.Incoming() }

// Close implements [transport.Listener].
func (l *Listener) Close() error {
	l.handler.door.Close()
	return l.server.Close()
}
