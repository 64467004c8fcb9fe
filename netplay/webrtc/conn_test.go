package webrtc

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/lockstep/lockstep/netplay/transport"
)

// stubPeer keeps what is sent.
type stubPeer struct {
	peer
	mu      sync.Mutex
	sent    [2][][]byte
	backlog int
}

func (p *stubPeer) send(channel transport.Channel, data []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sent[channel] = append(p.sent[channel], bytes.Clone(data))
	return nil
}

func (p *stubPeer) bytesSent(channel transport.Channel) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(bytes.Join(p.sent[channel], nil))
}

func (p *stubPeer) buffered(transport.Channel) int { return p.backlog }

func (*stubPeer) relayed(context.Context) bool { return false }

// onStub runs a test on a connection that is up.
func onStub(t *testing.T, p *stubPeer, test func(t *testing.T, c *conn)) {
	synctest.Test(t, func(t *testing.T) {
		c := newConn()
		c.peer = p
		c.start()
		go c.serve(true)
		defer c.fail(transport.ErrClosed)
		synctest.Wait()
		test(t, c)
	})
}

func feed(c *conn, count int, frame []byte) {
	for range count {
		c.onMessage(transport.Reliable, frame)
		synctest.Wait()
	}
}

func drain(c *conn) error {
	for {
		if _, data, err := c.Receive(); data == nil {
			return err
		}
	}
}

func TestASenderWaitsForItsWindow(t *testing.T) {
	p := new(stubPeer)
	onStub(t, p, func(t *testing.T, c *conn) {
		const total = 4 * transport.MaxReliable
		for range 4 {
			c.Send(transport.Reliable, make([]byte, transport.MaxReliable))
		}
		c.Send(transport.Datagram, []byte{1})
		synctest.Wait()
		first := p.bytesSent(transport.Reliable)
		if first > window+maxFrame || c.Buffered() < total || p.bytesSent(transport.Datagram) != 1 {
			t.Fatalf("%d bytes were sent, %d are buffered, and %d went as datagrams", first, c.Buffered(), p.bytesSent(transport.Datagram))
		}
		feed(c, 1, ackFrame(window))
		if p.bytesSent(transport.Reliable) < first+window/2 || c.Buffered() > total-window/2 {
			t.Errorf("after an acknowledgement, %d bytes were sent and %d are buffered", p.bytesSent(transport.Reliable), c.Buffered())
		}
	})
}

func TestDatagramsAreDroppedBehindABacklog(t *testing.T) {
	p := &stubPeer{backlog: maxBufferedDatagrams}
	onStub(t, p, func(t *testing.T, c *conn) {
		c.Send(transport.Datagram, []byte{1})
		synctest.Wait()
		if p.bytesSent(transport.Datagram) != 0 {
			t.Error("it was sent")
		}
	})
}

func TestBadFramesEndTheConnection(t *testing.T) {
	full := func(kind byte) []byte { return append([]byte{kind}, make([]byte, maxPart)...) }
	for name, bad := range map[string]struct {
		count int
		frame []byte
		want  error
	}{
		"nothing":                     {1, nil, errStranger},
		"an empty message":            {1, []byte{frameLast}, errStranger},
		"an endless message":          {transport.MaxReliable/maxPart + 1, full(framePart), errTooLarge},
		"a false acknowledgement":     {1, ackFrame(1), errFlooding},
		"more than the window allows": {2000, full(frameLast), errFlooding},
	} {
		onStub(t, new(stubPeer), func(t *testing.T, c *conn) {
			feed(c, bad.count, bad.frame)
			if err := drain(c); !errors.Is(err, bad.want) {
				t.Errorf("%s: %v", name, err)
			}
		})
	}
}

func TestThePathIsRelayedIfEitherEndSaysSo(t *testing.T) {
	onStub(t, new(stubPeer), func(t *testing.T, c *conn) {
		for _, want := range []Path{NoPath, Relayed, Direct} {
			if feed(c, 1, []byte{framePath, byte(want)}); c.Path() != want {
				t.Errorf("the other end says %v, and the path is %v", want, c.Path())
			}
		}
	})
}

func TestFramesAndSignallingKeepTheirBytes(t *testing.T) {
	if got := []byte{framePart, frameLast, frameAck, frameStart, frameClose, framePath, byte(Direct), byte(Relayed)}; string(got) != "\x00\x01\x02\x03\x04\x05\x01\x02" {
		t.Errorf("the kinds of frame and path are %v", got)
	}
	if got := kindOffer.with(kindAnswer.with(kindCandidate.with(kindRefusal.with("x")))); got != "offer answer candidate refusal x" {
		t.Errorf("the words are %q", got)
	}
	p := new(stubPeer)
	onStub(t, p, func(t *testing.T, c *conn) {
		long := strings.Repeat("a", 4096)
		c.Send(transport.Reliable, []byte(long+"b"))
		c.Send(transport.Datagram, []byte("c"))
		feed(c, 1, []byte("\x00de"))
		feed(c, 1, []byte("\x01f"))
		if _, got, err := c.Receive(); string(got) != "def" || err != nil {
			t.Errorf("it reads %q, %v", got, err)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if sent := bytes.Join(p.sent[1], []byte("|")); !bytes.Contains(sent, []byte("\x00"+long+"|\x01b")) || string(p.sent[0][0]) != "c" {
			t.Errorf("it sends %q", p.sent)
		}
	})
	if got := ackFrame(0x01020304); string(got) != "\x02\x04\x03\x02\x01" || window != 512<<10 {
		t.Errorf("an acknowledgement is %q, and the window %d", got, window)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x00ab|\x01c|\x03|\x05\x02|\x63later|\x02\x00\x00\x00\x00|\x04"))
	f.Fuzz(func(t *testing.T, frames []byte) {
		c, parts := newConn(), new(assembler)
		c.peer = new(stubPeer)
		for frame := range bytes.SplitSeq(frames[:min(len(frames), 16<<10)], []byte("|")) {
			c.onMessage(transport.Reliable, frame)
		}
		_ = c.readFrames(parts) // most are malformed
		delivered := 0
		for _, data, _ := c.Receive(); data != nil; _, data, _ = c.Receive() {
			delivered += len(data)
		}
		if delivered > len(frames) || c.Buffered() != 0 || Path(c.theirPath.Load()) > Relayed {
			t.Fatalf("%d bytes were delivered, %d are buffered, and the path is %d", delivered, c.Buffered(), c.theirPath.Load())
		}
	})
}
