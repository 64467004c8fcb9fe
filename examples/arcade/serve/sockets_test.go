package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// serveSockets returns the address of a WebSocket server. Its handler's context ends with the test, or after a minute.
func serveSockets(t *testing.T, handler http.HandlerFunc) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		both, stop := context.WithCancel(r.Context())
		defer stop()
		defer context.AfterFunc(ctx, stop)()
		handler(w, r.WithContext(both))
	}))
	t.Cleanup(server.Close)
	t.Cleanup(cancel)
	return strings.Replace(server.URL, "http", "ws", 1)
}

var anyPage = &websocket.AcceptOptions{Subprotocols: []string{"lockstep.1"}, OriginPatterns: []string{"127.0.0.1:*"}}

func (w window) abandonSockets(t *testing.T) {
	var dials atomic.Int32
	ended := make(chan error, 1)
	page, _ := w.open(t, "do=redial&address="+serveSockets(t, func(w http.ResponseWriter, r *http.Request) {
		if dials.Add(1) == 1 {
			<-r.Context().Done() // the first dial gets no answer
			return
		}
		conn, err := websocket.Accept(w, r, anyPage)
		if err == nil {
			_ = conn.Write(r.Context(), websocket.MessageBinary, []byte("\x01hello")) // the page shows whether they came
			_ = conn.Write(r.Context(), websocket.MessageText, []byte("no game says this"))
			_, _, err = conn.Read(r.Context())
		}
		ended <- err
	}))
	if said := page.await("ended"); !strings.Contains(said, "got hello") || !strings.Contains(said, "not a Lockstep game") {
		t.Fatalf("the page says %q", said)
	}
	if err := <-ended; websocket.CloseStatus(err) < 0 {
		t.Errorf("the page did not close the socket that it gave up: %v", err)
	}
}

func (w window) floodSocket(t *testing.T) {
	resume, counted := make(chan struct{}), make(chan int, 1)
	page, _ := w.open(t, "do=flood&address="+serveSockets(t, func(w http.ResponseWriter, r *http.Request) {
		defer close(counted)
		conn, err := websocket.Accept(w, r, anyPage)
		if err != nil {
			return
		}
		defer conn.CloseNow() //nolint:errcheck // the test is over
		conn.SetReadLimit(-1)
		select {
		case <-resume:
		case <-r.Context().Done():
		}
		for datagrams := 0; ; {
			switch _, message, err := conn.Read(r.Context()); {
			case err != nil:
				return
			case string(message) == "\x01end":
				counted <- datagrams
				return
			case message[0] == 0:
				datagrams++
			}
		}
	}))
	sent, err := strconv.Atoi(regexp.MustCompile(`stuck after (\d+)`).FindStringSubmatch(page.await("stuck"))[1])
	page.must(err)
	close(resume)
	datagrams, finished := <-counted
	t.Logf("the page sent %d KiB to a server that did not read, and %d of 200 datagrams were ahead of the next message", sent>>10, datagrams)
	// The system's own buffers take some megabytes.
	if !finished || sent > 32<<20 || datagrams > 16 {
		t.Errorf("that is too much, or the transfer did not go on: %v", finished)
	}
}
