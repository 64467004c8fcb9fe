// Package client is a player's end of the protocol. It deals in bytes, and leaves the game to its [Listener].
//
// It has no sockets, goroutines or clocks: a connection that never blocks and the time go in.
package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// ErrHostLost is in the error for a host that cannot be reached, or breaks the protocol.
var ErrHostLost = errors.New("the host is lost")

// Listener is told what the host says, in order, during [Client.Receive].
type Listener interface {
	Admitted()
	// Load hands over a state to go on from, and the agreed checksums up to it if the Hello asked for them.
	Load(load protocol.Load, snapshot []byte, sums protocol.Sums)
	Verified(tick int64)
	// Provide returns what the host has asked for, or nil.
	Provide(content protocol.Content, tick int64) []byte
	Desync(protocol.Desync)
	DesyncFile(data []byte)
	Waiting(lockstep.Slots)
	Interrupted(bool)
	Refused(*protocol.Refusal)
}

// Client is one machine's part in a match, over as many connections as that takes.
type Client struct {
	Welcome *protocol.Welcome // nil until it is admitted
	Start   protocol.Start
	Log     *protocol.Log // nil until the match starts
	Tracks  []protocol.Track
	// Current is set once the log has caught up with the host's.
	Current bool
	Pace    Pace
	// Certain is the last tick whose frame will hold just the inputs on the Tracks, though it is not confirmed.
	Certain  int64
	Presence protocol.Presence
	Pause    protocol.Pause
	// Agreed is the verified checksums from tick 0, in a match that may change its host.
	Agreed protocol.Sums
	// Lag is how many ticks this machine could have run before it read its last inputs, and had no time for.
	Lag int
	// Local says that the host is in this process.
	Local bool

	BytesSent, BytesReceived int64

	hello    protocol.Hello
	dialer   transport.Dialer
	timeout  time.Duration
	listener Listener
	link
	closing <-chan struct{}

	now, heard  time.Duration // they leave out this end's own pauses
	updated     time.Time
	interrupted bool
	waiting     lockstep.Slots
	answers     int // in this update
	refusals    int // dials in a row that found the host gone
	away        bool
	awayAfter   int64 // the last input before it last went away
	parts       protocol.Reassembly

	sums       protocol.Sums // reported and not yet verified
	firstSum   int64
	vouched    protocol.Sums // the agreed checksums from tick 0, while the match is run again
	matched    int64         // the last tick that had its vouched checksum
	desync     int           // the serial of the last that was told
	desyncFile int

	codec   protocol.Codec
	packet  []byte
	report  protocol.Checksums
	upload  protocol.Inputs
	receipt protocol.Receipt
	bot     protocol.BotInput
	pause   *protocol.Pause // asked for, and not yet sent
}

// link is what lasts only as long as one connection.
type link struct {
	conn     transport.Conn // nil between two
	alive    time.Duration  // when it was dialled, or last heard
	welcomed bool
	revision int

	outbox    protocol.Outbox
	newTicks  int
	sentAt    time.Duration
	nextSum   int64
	reportAt  time.Duration
	transfers protocol.Transfers
	latency   protocol.Latency // as the host knows it
	latencyAt time.Duration

	bulkReceived, bulkReceipted int64
	bulkAt                      time.Duration

	assembly   protocol.Assembly
	load       *protocol.Load // whose snapshot is on its way
	agreedSums protocol.Sums
}

const (
	interruptedAfter = time.Second
	redialAfter      = 5 * time.Second // of silence; a changed address shows in no other way
	redialPause      = 500 * time.Millisecond
	admissionTimeout = 20 * time.Second
	// One refusal may be a proxy that is restarting. After this many, goneRedialPause apart, the host has gone.
	goneAfter       = 4
	goneRedialPause = 200 * time.Millisecond
)

// New dials the host. delay is the input delay in ticks, or Adaptive.
func New(hello protocol.Hello, dialer transport.Dialer, listener Listener, delay int, timeout time.Duration) *Client {
	hello.Revision = protocol.Revision
	c := &Client{matched: -1, hello: hello, dialer: dialer, listener: listener, timeout: timeout, Tracks: make([]protocol.Track, hello.Terms.Players)}
	c.Pace = Pace{rate: float64(hello.Terms.TickRate), fixed: delay, Delay: max(0, delay), stopped: true, Speed: 1, Depth: protocol.MaxRollback}
	c.dial()
	return c
}

func (c *Client) dial() {
	c.link = link{conn: c.dialer.Dial(), alive: c.now}
	if c.migrates() {
		c.hello.Held = c.Held()
	}
	c.send(&c.hello)
	c.hello.Attempt++
	c.Pace.newConnection()
}

func (c *Client) migrates() bool { return c.Welcome != nil && c.Welcome.Policy.HostMigration }

// Held returns how much of the match this machine has.
func (c *Client) Held() protocol.Held {
	if c.Log == nil {
		return protocol.Held{}
	}
	return protocol.Held{Last: c.Log.Last(), Verified: c.firstSum, Digest: c.Log.Digest(c.Log.Last())}
}

// Redial connects again at once, to a host that may be another. What the last one said of ticks that it had not confirmed is void.
func (c *Client) Redial(newHost bool) {
	if newHost {
		c.Certain, c.desync, c.desyncFile = 0, 0, 0
		c.parts.Drop()
		for slot := range c.Tracks {
			if c.Welcome != nil && !c.Welcome.Slots.Has(slot) {
				c.Tracks[slot].Last = 0
			}
		}
	}
	c.hangUp()
	c.dial()
}

func (c *Client) hangUp() {
	if c.conn != nil {
		c.closing = c.conn.Close()
	}
	c.link = link{alive: c.now}
}

// Receive reads what has arrived. An error ends this machine's part: it is a [*protocol.End] or wraps [ErrHostLost].
func (c *Client) Receive(now time.Time) error {
	var elapsed time.Duration
	if !c.updated.IsZero() {
		elapsed = max(0, now.Sub(c.updated))
	}
	c.updated, c.now = now, c.now+min(elapsed, protocol.MaxStep)
	c.Pace.advance(elapsed)
	if err := c.drain(); err != nil {
		return err
	}
	c.Pace.steer()
	return c.watch()
}

func (c *Client) watch() error {
	switch silence := c.now - c.heard; {
	case c.Welcome == nil && silence > min(admissionTimeout, c.timeout):
		return fmt.Errorf("%w: it did not answer in %v; check the invite, and that the host is running", ErrHostLost, min(admissionTimeout, c.timeout))
	case c.Welcome == nil:
		return nil
	case silence > c.timeout:
		return fmt.Errorf("%w: nothing came from it for %v, and it could not be reached again", ErrHostLost, c.timeout)
	case c.refusals >= goneAfter:
		return fmt.Errorf("%w: %w, so its process has ended", ErrHostLost, transport.ErrGone)
	case c.interrupted != (silence > interruptedAfter || !c.welcomed):
		c.interrupted = !c.interrupted
		c.listener.Interrupted(c.interrupted)
	}
	if quiet := c.now - c.alive; quiet > redialAfter || c.conn == nil && (quiet > redialPause || c.refusals > 0 && quiet > goneRedialPause) {
		c.hangUp()
		c.dial()
	}
	return nil
}

// Close says goodbye. The channel closes when the connection has.
func (c *Client) Close() <-chan struct{} {
	if c.welcomed {
		c.flushInputs(0)
		c.flushSums()
	}
	if c.conn != nil {
		c.send(&protocol.End{Reason: protocol.Left})
		c.hangUp()
	}
	return c.closing
}
