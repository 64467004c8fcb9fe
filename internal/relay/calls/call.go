package calls

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/netplay/signalling"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	maxCallTime  = 30 * time.Second
	maxCallBytes = 16 << 10 // each way. All of a host's calls together stay below the backlog at which it is dropped
)

var (
	endTooMuch = protocol.Endf(protocol.Violation, "each end of a call may send %d messages and %d bytes in all, and one sent more; turn off some network adapters", signalling.MaxMessages, maxCallBytes)
	endTooLong = protocol.Endf(protocol.TimedOut, "a call may last %v; try again", maxCallTime)
)

// EndAway is for a call to a host whose connection to the relay is lost.
var EndAway = protocol.Endf(protocol.TimedOut, "the host has lost its connection to the relay; try again in a moment")

// allowance is what one end of a call has sent.
type allowance struct{ messages, bytes int }

func (a *allowance) spend(text string) bool {
	a.messages, a.bytes = a.messages+1, a.bytes+len(text)
	return a.messages <= signalling.MaxMessages && a.bytes <= maxCallBytes
}

type call struct {
	guest    transport.Conn
	ended    chan *protocol.End
	fromHost allowance // the host's goroutine owns it
}

func (c *call) end(why *protocol.End) {
	select {
	case c.ended <- why:
	default:
	}
}

func (c *call) toGuest(text string) {
	if c.fromHost.spend(text) {
		c.guest.Send(transport.Reliable, wire.Direct{Kind: wire.Signal, Text: text}.Encode())
	} else {
		c.end(endTooMuch)
	}
}

func (c *call) serve(hostDone <-chan struct{}, toHost func(text string)) *protocol.End {
	wake, timeout := make(chan struct{}, 1), time.After(maxCallTime)
	c.guest.Notify(wake)
	var fromGuest allowance
	for {
		_, data, err := c.guest.Receive()
		if err != nil {
			return nil //nolint:nilerr // that is how a guest hangs up
		}
		if data != nil {
			if end := forward(data, &fromGuest, toHost); end != nil {
				return end
			}
			continue
		}
		select {
		case <-wake:
		case why := <-c.ended:
			return why
		case <-hostDone:
			return EndAway
		case <-timeout:
			return endTooLong
		}
	}
}

// forward counts a message of a later release too, though it passes over it.
func forward(data []byte, sent *allowance, toHost func(text string)) *protocol.End {
	m, err := wire.ParseDirect(data)
	switch {
	case err != nil && wire.IsDirect(data):
		return protocol.Endf(protocol.Violation, "%v", err)
	case !sent.spend(m.Text):
		return endTooMuch
	case m.Kind == wire.Signal:
		toHost(m.Text)
	}
	return nil
}
