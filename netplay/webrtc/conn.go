package webrtc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

// pathInterval is how often the path is looked at. A browser may start through TURN, and then move to a direct path.
const pathInterval = time.Second

var (
	errLost     = errors.New("the connection was lost")
	errFlooding = errors.New("the other end sends more than it may, or acknowledges what it has not read")
)

// conn is a [transport.Conn] over a peer.
type conn struct {
	*pipe.Conn
	peer peer

	candidates chan string
	opened     chan struct{} // gets a value for each channel
	ended      chan struct{} // closed when the peer has no more to report
	end        func()
	started    chan struct{} // closed when the guest begins to use the connection
	start      func()

	inbox   inbox
	arrived chan struct{}
	acked   chan struct{}
	unsent  atomic.Int64 // bytes of the message that is being cut into frames
	unacked atomic.Int64 // the cost of frames
	failure atomic.Pointer[error]

	ourPath, theirPath atomic.Uint32
}

func newConn() *conn {
	c := &conn{
		Conn: pipe.New(), candidates: make(chan string, maxCandidates), opened: make(chan struct{}, len(channelLabels)),
		ended: make(chan struct{}), started: make(chan struct{}), arrived: make(chan struct{}, 1), acked: make(chan struct{}, 1),
	}
	c.end, c.start = sync.OnceFunc(func() { close(c.ended) }), sync.OnceFunc(func() { close(c.started) })
	return c
}

// Buffered implements [transport.Conn]. It counts a message until the other end has it.
func (c *conn) Buffered() int {
	if c.Context().Err() != nil {
		return 0
	}
	return c.Conn.Buffered() + int(c.unsent.Load()+c.unacked.Load())
}

// Path returns the connection's path. Only the end that uses a TURN server is sure to know of it, so each tells the other.
func (c *conn) Path() Path {
	ours, theirs := Path(c.ourPath.Load()), Path(c.theirPath.Load())
	if ours == NoPath || theirs == NoPath || c.Context().Err() != nil {
		return NoPath
	}
	return max(ours, theirs)
}

// Close implements [transport.Conn].
func (c *conn) Close() <-chan struct{} {
	c.noteFailure(transport.ErrClosed) // so that the other end's hanging up is not taken for a loss
	return c.Conn.Close()
}

func (c *conn) noteFailure(err error) {
	c.failure.CompareAndSwap(nil, new(fmt.Errorf("webrtc: %w", err)))
}

func (c *conn) fail(err error) {
	if c.Context().Err() == nil {
		c.noteFailure(err)
		c.Fail(*c.failure.Load())
	}
}

// run makes the connection through a call, and serves it until it ends.
func (c *conn) run(call signalling.Call, local, remote messageKind) {
	if err := negotiate(c, call, local, remote); err != nil {
		c.fail(err)
	} else {
		c.serve(local == kindOffer)
	}
	if c.peer != nil {
		c.peer.close()
	}
	c.Finish()
}

func (c *conn) serve(guest bool) {
	go c.watchPath()
	go c.write(guest)
	c.fail(c.read())
}

func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (c *conn) onOpen() { signal(c.opened) }

func (c *conn) onEnd() { c.end() }

func (c *conn) onCandidate(candidate string) {
	select {
	case c.candidates <- candidate:
	default: // the other end would take no more
	}
}

// onMessage acts at once on what must not wait behind messages that the game has not read.
func (c *conn) onMessage(channel transport.Channel, data []byte) {
	switch {
	case channel == transport.Datagram:
		c.Deliver(channel, data)
	case len(data) == 0:
		c.fail(errStranger)
	case data[0] == frameAck && len(data) == 5:
		if c.unacked.Add(-int64(binary.LittleEndian.Uint32(data[1:]))) < 0 {
			c.fail(errFlooding)
		}
		signal(c.acked)
	case data[0] == framePath && len(data) == 2:
		c.theirPath.Store(uint32(min(Path(data[1]), Relayed)))
	case c.inbox.put(data):
		signal(c.arrived)
	default:
		c.fail(errFlooding)
	}
}

// read returns why the connection has ended.
func (c *conn) read() error {
	var parts assembler
	for {
		select {
		case <-c.arrived:
			if err := c.readFrames(&parts); err != nil {
				return err
			}
		case <-c.ended:
			if err := c.readFrames(&parts); err != nil {
				return err
			}
			return errLost
		case <-c.Context().Done():
			return transport.ErrClosed
		}
	}
}

func (c *conn) readFrames(parts *assembler) error {
	read := 0
	for _, frame := range c.inbox.take() {
		switch frame[0] {
		case frameStart:
			c.start()
		case frameClose:
			return transport.ErrClosed
		case framePart, frameLast:
			message, err := parts.add(frame)
			if err != nil {
				return err
			}
			if read += cost(frame); message != nil {
				c.Deliver(transport.Reliable, message)
			}
		}
	}
	if read > 0 {
		c.sendFrame(ackFrame(read))
	}
	return nil
}

// sendFrame leaves a closed channel for read to report, after the frames that came before the close.
func (c *conn) sendFrame(frame []byte) {
	if c.peer.buffered(transport.Reliable) > 2*window {
		c.fail(errFlooding)
		return
	}
	_ = c.peer.send(transport.Reliable, frame)
}

func (c *conn) write(guest bool) {
	select {
	case <-c.started:
	case <-c.Context().Done():
		return
	}
	if guest {
		c.sendFrame([]byte{frameStart})
	}
	go c.writeDatagrams()
	var message []byte
	for {
		if _, message = c.Take(message, transport.Reliable); message == nil {
			break
		}
		c.writeMessage(message)
	}
	if c.Context().Err() == nil {
		c.sendFrame([]byte{frameClose}) // the other end hangs up when it reads this, which shows that it has read the rest
	}
}

func (c *conn) writeMessage(message []byte) {
	if err := pipe.CheckSize(transport.Reliable, uint64(len(message))); err != nil {
		c.fail(err)
		return
	}
	c.unsent.Store(int64(len(message)))
	for len(message) > 0 {
		for c.unacked.Load() >= window {
			select {
			case <-c.acked:
			case <-c.Context().Done():
				return
			}
		}
		size := min(len(message), maxPart)
		frame := append([]byte{framePart}, message[:size]...)
		if message = message[size:]; len(message) == 0 {
			frame[0] = frameLast
		}
		c.unacked.Add(int64(cost(frame)))
		c.unsent.Store(int64(len(message)))
		c.sendFrame(frame)
	}
}

func (c *conn) writeDatagrams() {
	var data []byte
	for {
		if _, data = c.Take(data, transport.Datagram); data == nil {
			return
		}
		if err := pipe.CheckSize(transport.Datagram, uint64(len(data))); err != nil {
			c.fail(err)
		} else if c.peer.buffered(transport.Datagram) < maxBufferedDatagrams {
			_ = c.peer.send(transport.Datagram, data) // it may be lost anyway
		}
	}
}

func (c *conn) watchPath() {
	tick := time.NewTicker(pathInterval)
	defer tick.Stop()
	for {
		path := Direct
		if c.peer.relayed(c.Context()) {
			path = Relayed
		}
		if Path(c.ourPath.Swap(uint32(path))) != path {
			c.sendFrame([]byte{framePath, byte(path)})
		}
		select {
		case <-tick.C:
		case <-c.Context().Done():
			return
		}
	}
}
