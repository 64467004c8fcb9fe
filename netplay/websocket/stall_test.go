//go:build !wasm

package websocket_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay/websocket"
)

func TestAPeerThatStallsInAFrameCannotKeepItsSocket(t *testing.T) {
	listener, err := websocket.Listen(websocket.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // the test is over
	socket, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close() //nolint:errcheck // the test is over
	// It names no subprotocol, so it is refused. Then it sends the head of a frame of 100 bytes, and none of them.
	fmt.Fprint(socket, "GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"+
		"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n\x82\xe4mask")
	_ = socket.SetReadDeadline(time.Now().Add(30 * time.Second))
	if _, err := io.ReadAll(socket); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the socket is still open")
	}
}
