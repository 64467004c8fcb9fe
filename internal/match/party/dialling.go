package party

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	admissionTimeout = 20 * time.Second
	redialAfter      = 5 * time.Second // of silence; a changed address shows in no other way
	redialPause      = 200 * time.Millisecond
	// One refusal may be a proxy that is restarting. After this many in a row, the host has gone.
	goneAfter = 4
)

// dialling is a member's calls to its host, and to those who may be the next.
type dialling struct {
	calls    []*call
	refusals int // dials in a row that found the host gone

	firstKey  protocol.Key // of the host that the Config's Dialer reaches
	referrals int
	standby   standby
	dialers   map[string]transport.Dialer
}

// call is a connection that no host has taken yet.
type call struct {
	wire
	to     int // 0 for the first host
	key    protocol.Key
	since  time.Duration // when it was dialled, last heard, or failed
	proved bool
}

func (d *dialling) hostGone() bool { return d.refusals >= goneAfter }

func (d *dialling) hangUp() {
	for _, c := range d.calls {
		c.hangUp(0)
	}
	d.calls = nil
}

func (c *call) hangUp(now time.Duration) {
	if c.conn != nil {
		c.conn.Close()
	}
	c.conn, c.since, c.proved = nil, now, false
}

// heirs returns the members who are next in line, in order.
func heirs(r *protocol.Roster) (ids []int) {
	for _, m := range r.Members {
		if m.Address != "" && m.ID != r.Host && len(ids) < maxHeirs {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// targets returns whom this member should be calling.
func (n *Node) targets() (ids []int) {
	switch {
	case n.link != nil:
	case n.server != nil:
		ids = append(ids, n.server.roster.Host)
	case n.Roster == nil:
		ids = append(ids, 0)
	case n.Roster.Host != n.ID && n.election.successor == 0:
		ids = append(ids, n.Roster.Host)
	}
	// A host with no lease looks for one that has replaced it.
	if s := n.server; s == nil && n.election.lost || s != nil && n.Roster != nil && s.lease.lapsed && s.now-s.lease.lapsedAt > lostAfter-leaseLength {
		ids = append(ids, slices.DeleteFunc(n.election.line(n.Roster), func(id int) bool { return id == n.ID })...)
	}
	return ids
}

func (n *Node) dial() {
	n.keepStandby()
	d, targets := &n.dialling, n.targets()
	d.calls = slices.DeleteFunc(d.calls, func(c *call) bool {
		if !slices.Contains(targets, c.to) {
			c.hangUp(n.now)
			return true
		}
		return false
	})
	for _, id := range targets {
		i := slices.IndexFunc(d.calls, func(c *call) bool { return c.to == id })
		if i < 0 {
			i, d.calls = len(d.calls), append(d.calls, &call{to: id, since: n.now - redialPause})
		}
		c := d.calls[i]
		if n.Roster != nil && c.conn != nil && n.now-c.since > redialAfter {
			c.hangUp(n.now - redialPause)
		}
		if c.conn == nil && n.now-c.since >= redialPause {
			n.place(c)
		}
	}
}

func (n *Node) place(c *call) {
	c.wire, c.since = wire{n.connect(c), &n.codec}, n.now
	c.send(&n.config.Hello)
	n.config.Hello.Attempt++
}

// connect returns nil if there is no way to the member.
func (n *Node) connect(c *call) transport.Conn {
	d := &n.dialling
	if n.server != nil && c.to == n.server.roster.Host {
		near, far := pipe.Pair()
		n.door.add(far, nil, n.now)
		return near
	}
	var line protocol.Member
	if n.Roster != nil && c.to != 0 {
		line = *n.Roster.Find(c.to)
	}
	if c.key = line.Key; n.config.Dialer != nil && (c.to == 0 || line.Key == d.firstKey) {
		return n.config.Dialer.Dial()
	}
	if dialer := n.dialerOf(line.Address); dialer != nil {
		return dialer.Dial()
	}
	return nil
}

// dialerOf returns nil for an address that the game refuses.
func (n *Node) dialerOf(address string) transport.Dialer {
	d := &n.dialling
	if d.dialers[address] == nil && address != "" && n.config.Dial != nil {
		if len(d.dialers) > 2*maxHeirs || d.dialers == nil {
			d.dialers = map[string]transport.Dialer{}
		}
		if dialer, err := n.config.Dial(address); err == nil {
			d.dialers[address] = dialer
		}
	}
	return d.dialers[address]
}

func (n *Node) readCalls() error {
	for _, c := range n.dialling.calls {
		for i := 0; i < maxReads && c.conn != nil; i++ {
			channel, data, err := c.conn.Receive()
			if data == nil && err == nil {
				break
			}
			if err == nil && channel == transport.Reliable {
				c.since = n.now
				err = n.readAnswer(c, data)
			}
			if err != nil {
				if err := n.callFailed(c, err); err != nil {
					return err
				}
			}
		}
	}
	return n.readHost()
}

// callFailed returns the error if it ends this machine's part.
func (n *Node) callFailed(c *call, err error) error {
	c.hangUp(n.now)
	end, isEnd := errors.AsType[*protocol.End](err)
	switch {
	case n.Roster == nil && isEnd:
		return err
	case n.Roster == nil:
		return fmt.Errorf("%w: %w", client.ErrHostLost, err)
	case isEnd && end.Reason != protocol.Full && end.Reason != protocol.TimedOut && (c.to == n.Roster.Host || end.Reason == protocol.Kicked):
		return err
	case c.to != n.Roster.Host:
	case errors.Is(err, transport.ErrGone):
		n.dialling.refusals++
	default:
		n.dialling.refusals = 0
	}
	return nil
}

func (n *Node) readAnswer(c *call, data []byte) error {
	message, err := n.codec.Decode(data)
	switch m := message.(type) {
	case nil:
		return err
	case *protocol.End:
		if !c.proved && m.Reason >= protocol.OtherSetup && m.Reason <= protocol.OtherResults {
			return errNoLobbies // it has taken the knock for a build of another game
		}
		return m
	case *protocol.Waiting: // in a relay's queue
		if n.Roster == nil {
			n.heard = n.now
		}
	case *protocol.Welcome:
		c.send(&protocol.End{Reason: protocol.Left})
		return errNoLobbies
	case *protocol.Challenge:
		if c.proved || c.key != (protocol.Key{}) && c.key != m.Key {
			return fmt.Errorf("%w: another machine answers at the host's address", transport.ErrGone)
		}
		if n.Roster == nil {
			n.dialling.firstKey = m.Key
		}
		c.proved = true
		c.send(n.identity.prove(m, n.term))
	case *protocol.Enter:
		return n.readEnter(c, m)
	case *protocol.Referral:
		n.follow(c, m)
	case *protocol.Canvass:
		n.vote(c, m)
	case *protocol.Fetch:
		c.send(n.tail(m))
	default:
		return errOutOfPlace
	}
	return nil
}

var (
	errOutdated  = errors.New("the host has been replaced")
	errNoLobbies = protocol.Endf(protocol.Refused, "the host is of an older release, which has no lobbies; update it")
)

func (n *Node) readEnter(c *call, e *protocol.Enter) error {
	own := n.server != nil && e.Run == n.server.run
	if !c.proved || e.Term < n.term && !own || n.server != nil && !own && n.server.hasLease() {
		return errOutdated
	}
	conn := c.conn
	c.conn = nil
	if n.server != nil && !own {
		n.abdicate()
	}
	n.enter(conn, e)
	return nil
}
