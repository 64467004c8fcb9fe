package websocket

import (
	"errors"
	"sync"
	"syscall/js"
	"time"

	ws "github.com/coder/websocket"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// A browser's send never waits and cannot be taken back, so it is given only this much ahead of the network.
	maxHanded = 16 << 10
	// That would be hundreds of datagrams, all stale by the time that they left.
	maxHandedDatagrams = 4
	// A browser has no event for a send buffer that has drained.
	drainPoll = 2 * time.Millisecond
	// A page cannot leave a socket unread to slow the sender. This is twice the largest snapshot.
	maxArrived = 64 << 20
	// A page may close only with 1000, or with a private code from 3000 up. Any other throws, and closes nothing.
	statusAbandoned = 4000

	stateConnecting = 0
)

// browserConn uses the browser's WebSocket itself. The library hides bufferedAmount, closes with codes that a page may not
// use, and can lose the last messages before a close.
type browserConn struct {
	*pipe.Conn
	socket js.Value
	opened chan struct{}

	sent         int64                     // bytes given to the browser
	datagramEnds [maxHandedDatagrams]int64 // what that was after each of the last datagrams, oldest first

	mu           sync.Mutex
	arrived      []arrival
	arrivedBytes int
	news         chan struct{}
}

// An arrival is a message, or the end of them.
type arrival struct {
	message []byte
	err     error
}

// lingering holds the connections that were closed before they opened, and may still deliver what was sent.
var lingering sync.Map

func dial(url string) transport.Conn {
	// A browser connects to a host one socket at a time, so one that nobody wants any more would hold this one up.
	for key := range lingering.Range {
		if old := key.(*browserConn); old.connecting() {
			old.Fail(transport.ErrClosed)
		}
	}
	c := &browserConn{Conn: pipe.New(), opened: make(chan struct{}), news: make(chan struct{}, 1)}
	var err error
	if c.socket, err = newSocket(url); err != nil {
		c.Fail(cannotConnect(err))
		c.Finish()
		return c.Conn
	}
	c.socket.Set("binaryType", "arraybuffer")
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		c.handle(args[0])
		return nil
	})
	c.listen(handler.Value)
	go c.read()
	go c.write()
	go func() {
		<-c.Context().Done()
		c.listen(js.Null())
		handler.Release()
		c.socket.Call("close", statusAbandoned) // it does nothing if the socket is closing already
		lingering.Delete(c)
		c.Finish()
	}()
	return c
}

// newSocket returns what the browser throws, as it does for ws:// on an https:// page.
func newSocket(url string) (socket js.Value, err error) {
	class := js.Global().Get("WebSocket")
	if class.Type() != js.TypeFunction {
		return socket, errors.New("this JavaScript runtime has no WebSocket")
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			err = thrown.(js.Error)
		}
	}()
	return class.New(url, subprotocol), nil
}

func (c *browserConn) listen(handler js.Value) {
	for _, name := range []string{"onopen", "onmessage", "onclose"} { // a close follows every error
		c.socket.Set(name, handler)
	}
}

func (c *browserConn) connecting() bool { return c.socket.Get("readyState").Int() == stateConnecting }

func (c *browserConn) handed() int { return c.socket.Get("bufferedAmount").Int() }

// Buffered implements [transport.Conn].
func (c *browserConn) Buffered() int { return c.Conn.Buffered() + c.handed() }

// Close implements [transport.Conn].
func (c *browserConn) Close() <-chan struct{} {
	if c.connecting() && c.Context().Err() == nil {
		lingering.Store(c, nil)
	}
	return c.Conn.Close()
}

var uint8Array = js.Global().Get("Uint8Array")

// handle runs in the browser's event loop, so it must not wait.
func (c *browserConn) handle(event js.Value) {
	switch event.Get("type").String() {
	case "open":
		close(c.opened)
	case "message":
		c.arrive(readMessage(event.Get("data")))
	case "close":
		select {
		case <-c.opened:
			c.arrive(arrival{err: endedWith(ws.StatusCode(event.Get("code").Int()))})
		default:
			c.Fail(cannotConnect(errors.New("the browser tells only its console why")))
		}
	}
}

func readMessage(data js.Value) arrival {
	if data.Type() == js.TypeString {
		return arrival{err: errStranger}
	}
	view := uint8Array.New(data)
	if view.Length() > 1+transport.MaxReliable {
		return arrival{err: errStranger}
	}
	message := make([]byte, view.Length())
	js.CopyBytesToGo(message, view)
	return arrival{message: message}
}

// cost makes a flood of tiny messages count for the memory that it takes.
func (a arrival) cost() int { return len(a.message) + 64 }

func (c *browserConn) arrive(a arrival) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.arrived, c.arrivedBytes = append(c.arrived, a), c.arrivedBytes+a.cost()
	if c.arrivedBytes > maxArrived {
		c.Fail(errors.New("websocket: the other end sends faster than this one reads"))
	}
	select {
	case c.news <- struct{}{}:
	default:
	}
}

func (c *browserConn) read() {
	var batch []arrival
	for {
		select {
		case <-c.news:
		case <-c.Context().Done():
			return
		}
		clear(batch)
		c.mu.Lock()
		batch, c.arrived, c.arrivedBytes = c.arrived, batch[:0], 0
		c.mu.Unlock()
		for _, a := range batch {
			if a.err != nil {
				c.Fail(a.err)
			} else if !deliver(c.Conn, a.message) {
				c.Fail(errStranger)
			}
		}
	}
}

func (c *browserConn) write() {
	select {
	case <-c.opened:
	case <-c.Context().Done():
		return
	case <-time.After(dialTimeout):
		c.Fail(cannotConnect(errors.New("it did not answer in " + dialTimeout.String())))
		return
	}
	if write(c.Conn, c.send) == nil && c.Context().Err() == nil {
		c.socket.Call("close", int(ws.StatusNormalClosure))
	}
}

func (c *browserConn) send(message []byte) error {
	data := uint8Array.New(len(message))
	js.CopyBytesToJS(data, message)
	c.socket.Call("send", data)
	c.sent += int64(len(message))
	if transport.Channel(message[0]) == transport.Datagram {
		copy(c.datagramEnds[:], c.datagramEnds[1:])
		c.datagramEnds[maxHandedDatagrams-1] = c.sent
	}
	for c.full() && c.Context().Err() == nil {
		time.Sleep(drainPoll)
	}
	return c.Context().Err()
}

func (c *browserConn) full() bool {
	handed := c.handed()
	return handed > maxHanded || c.sent-int64(handed) < c.datagramEnds[0]
}
