package transporttest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lockstep/lockstep/netplay/memnet"
	"github.com/lockstep/lockstep/netplay/quic"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/netplay/transport/transporttest"
	"github.com/lockstep/lockstep/netplay/websocket"
)

func ExampleCheck() {
	fmt.Println(transporttest.Check(transporttest.Transport{
		Open: func() (transport.Listener, transport.Dialer, error) {
			listener, err := websocket.Listen(websocket.Config{})
			if err != nil {
				return nil, nil, err
			}
			dialer, err := websocket.NewDialer(listener.Invite(""))
			return listener, dialer, err
		},
	}))
	// Output: <nil>
}

func TestQUICConforms(t *testing.T) {
	err := transporttest.Check(transporttest.Transport{Open: func() (transport.Listener, transport.Dialer, error) {
		listener, err := quic.Listen(quic.Config{})
		if err != nil {
			return nil, nil, err
		}
		dialer, err := quic.NewDialer(listener.Invite(""), nil)
		return listener, dialer, err
	}})
	if err != nil {
		t.Error(err)
	}
}

// onMemnet returns a transport on a bad link, whose dialled connections go through wrap.
func onMemnet(wrap func(transport.Conn) transport.Conn) transporttest.Transport {
	var network *memnet.Network
	return transporttest.Transport{
		Open: func() (transport.Listener, transport.Dialer, error) {
			network = memnet.New(1)
			link := network.Link(memnet.Conditions{RTT: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.2, Duplicate: 0.1, Reorder: 0.1})
			return network, dialFunc(func() transport.Conn { return wrap(link.Dial()) }), nil
		},
		Wait: func() { network.Advance(10 * time.Millisecond); time.Sleep(time.Millisecond) },
	}
}

type dialFunc func() transport.Conn

func (f dialFunc) Dial() transport.Conn { return f() }

func TestMemnetConforms(t *testing.T) {
	if err := transporttest.Check(onMemnet(func(c transport.Conn) transport.Conn { return c })); err != nil {
		t.Error(err)
	}
}

// faulty is a connection with one planted fault.
type faulty struct {
	transport.Conn
	fault    string
	held     [][]byte
	sends    int
	released chan struct{} // lets a method that hangs end with the test
}

func (c *faulty) Send(channel transport.Channel, data []byte) {
	c.sends++
	reliable := channel == transport.Reliable
	switch {
	case c.fault == "loses the first message" && c.sends == 1:
	case c.fault == "doubles a message" && c.sends == 50:
		c.Conn.Send(channel, data)
		c.Conn.Send(channel, data)
	case c.fault == "cuts large messages":
		c.Conn.Send(channel, data[:min(len(data), 256<<10)])
	case c.fault == "cuts large datagrams" && !reliable:
		c.Conn.Send(channel, data[:min(len(data), 1024)])
	case c.fault == "has one channel":
		c.Conn.Send(transport.Reliable, data)
	case c.fault == "keeps the caller's bytes" && len(data) == 1000 && len(c.held) < 2:
		if c.held = append(c.held, data); len(c.held) == 2 {
			c.Conn.Send(channel, c.held[0])
			c.Conn.Send(channel, c.held[1])
		}
	case c.fault == "waits for room" && c.Conn.Buffered() > 600<<10:
		<-c.released
		panic("the test is over")
	default:
		c.Conn.Send(channel, data)
	}
}

func (c *faulty) Receive() (transport.Channel, []byte, error) {
	channel, data, err := c.Conn.Receive()
	switch {
	case c.fault == "returns empty bytes" && data == nil && err == nil:
		data = []byte{}
	case c.fault == "hides ErrClosed" && err != nil:
		err = errors.New("end of file")
	}
	return channel, data, err
}

func (c *faulty) Buffered() int {
	switch c.fault {
	case "buffers nothing":
		return 0
	case "never drains":
		return c.Conn.Buffered() + 1
	}
	return c.Conn.Buffered()
}

func (c *faulty) Notify(wake chan<- struct{}) {
	switch c.fault {
	case "never signals":
	case "waits to signal":
		select {
		case wake <- struct{}{}:
			c.Conn.Notify(wake)
		case <-c.released:
			panic("the test is over")
		}
	default:
		c.Conn.Notify(wake)
	}
}

func (c *faulty) Close() <-chan struct{} {
	if done := c.Conn.Close(); c.fault != "never finishes closing" {
		return done
	}
	return nil
}

func expectBroken(t *testing.T, planted transporttest.Transport, rule string) {
	t.Helper()
	if err := transporttest.Check(planted); err == nil || !strings.Contains(err.Error(), rule) {
		t.Errorf("want the rule %q to be broken, got: %v", rule, err)
	}
}

func TestAPlantedFaultBreaksItsRule(t *testing.T) {
	for fault, rule := range map[string]string{
		"loses the first message": "before a connection is up", "returns empty bytes": "returns nil",
		"doubles a message": "once, whole", "cuts large messages": "once, whole", "keeps the caller's bytes": "keeps a copy",
		"cuts large datagrams": "datagrams arrive unaltered", "has one channel": "on the reliable channel",
		"never signals": "a signal for a message", "waits to signal": "did not return", "waits for room": "did not return",
		"buffers nothing": "cannot pace itself", "never drains": "to be 0",
		"hides ErrClosed": "does not wrap", "never finishes closing": "from Close",
	} {
		t.Run(fault, func(t *testing.T) {
			// Time passes only while the check waits, so a short Timeout holds on any machine.
			synctest.Test(t, func(t *testing.T) {
				released := make(chan struct{})
				defer close(released)
				planted := onMemnet(func(c transport.Conn) transport.Conn { return &faulty{Conn: c, fault: fault, released: released} })
				planted.Timeout = time.Second
				expectBroken(t, planted, rule)
			})
		})
	}
}

type stubbornListener struct{ transport.Listener }

func (stubbornListener) Close() error { return nil }

func TestAFaultyDialerOrListenerBreaksItsRule(t *testing.T) {
	for rule, plant := range map[string]func(transport.Listener, transport.Dialer) (transport.Listener, transport.Dialer){
		"a listener that closes": func(l transport.Listener, d transport.Dialer) (transport.Listener, transport.Dialer) {
			return stubbornListener{l}, d
		},
		"can dial again": func(l transport.Listener, d transport.Dialer) (transport.Listener, transport.Dialer) {
			var last transport.Conn
			return l, dialFunc(func() transport.Conn {
				if last != nil {
					last.Close()
				}
				last = d.Dial()
				return last
			})
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			sound := onMemnet(func(c transport.Conn) transport.Conn { return c })
			expectBroken(t, transporttest.Transport{Wait: sound.Wait, Timeout: time.Second, Open: func() (transport.Listener, transport.Dialer, error) {
				l, d, err := sound.Open()
				l, d = plant(l, d)
				return l, d, err
			}}, rule)
		})
	}
}
