package party

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/client"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// Listener is told what happens, in order, during [Node.Receive].
type Listener interface {
	// Entered comes on each connection. newHost says that it is not to the host of the one before.
	Entered(enter *protocol.Enter, newHost bool)
	// Roster comes once the Node has the new one. The first time, before is nil.
	Roster(before *protocol.Roster)
	Chat(*protocol.Chat)
	Denied(*protocol.Denial)
	Interrupted(bool)
	// Match returns this machine's copy of the last match that it was in, or nil.
	Match() (number int, c *client.Client)
}

// NodeConfig is one machine's part in a lobby.
type NodeConfig struct {
	Hello     protocol.Hello // but for its Key
	Secret    protocol.Token
	Returning bool   // an earlier process had the Secret
	Level     []byte // that the Hello names
	Timeout   time.Duration

	// Dialer reaches the first host. If it is nil, this machine is that.
	Dialer    transport.Dialer
	Listeners []transport.Listener
	// Dial reaches a member by the address that it gave. It may be nil.
	Dial   func(address string) (transport.Dialer, error)
	Server Config
}

// Node is one machine in a lobby, over as many connections and hosts as that takes. It is not safe for concurrent use.
type Node struct {
	Roster *protocol.Roster // nil until it is admitted
	ID     int

	config   NodeConfig
	listener Listener
	identity identity
	codec    protocol.Codec
	stopwatch
	heard       time.Duration
	interrupted bool
	closing     []<-chan struct{}

	link     *link // to the host; nil between two
	dialling dialling
	term     int64  // it follows no host of an earlier one
	run      uint64 // of the last host

	outbox  outbox
	chats   chats
	level   level
	offered level // by this member, in a change of settings that is on its way

	lane      *lane
	laneEntry int
	lastLane  uint8
	logTerm   int64

	door      *door
	server    *Server // nil unless this machine is the host
	election  election
	newcomers []*caller
}

// NewNode starts to connect.
func NewNode(config NodeConfig, listener Listener) *Node {
	n := &Node{config: config, listener: listener, identity: newIdentity(config.Secret), level: levelOf(config.Level)}
	n.config.Hello.Revision, n.config.Hello.Knock.Key = protocol.Revision, n.identity.key()
	n.door, n.outbox.credit = &door{key: n.identity.key()}, commandBurst
	if config.Returning {
		n.config.Hello.Token = n.identity.key().Token()
	}
	if config.Dialer == nil {
		n.host(newServer(config.Server, n.door))
		n.server.roster.Host, n.server.roster.Voters = 1, protocol.Electorate{Chair: 1, Members: []int{1}}
		n.server.open(&n.config.Hello)
		n.server.enrol(&n.config.Hello) // first, whoever else is knocking already
	}
	n.dial()
	return n
}

func (n *Node) host(s *Server) {
	n.server, s.stopwatch = s, n.stopwatch
	if n.level.complete {
		s.level = n.level
	}
}

// Receive reads what has arrived. An error ends this machine's part: it is a [*protocol.End] or wraps [client.ErrHostLost].
func (n *Node) Receive(now time.Time) error {
	n.outbox.refill(n.advance(now))
	if err := n.readHost(); err != nil {
		return err
	}
	if err := n.readCalls(); err != nil {
		return err
	}
	if err := n.watch(); err != nil {
		return err
	}
	n.dial()
	return nil
}

func (n *Node) migrates() bool { return n.Roster != nil && n.Roster.Settings.Policy.HostMigration }

func (n *Node) watch() error {
	silence, timeout := n.now-n.heard, n.config.Timeout
	switch {
	case n.Roster == nil && silence > min(admissionTimeout, timeout):
		return fmt.Errorf("%w: it did not answer in %v; check the invite, and that the host is running", client.ErrHostLost, min(admissionTimeout, timeout))
	case n.Roster == nil:
		return nil
	case n.interrupted != (silence > disconnectedAfter || n.link == nil):
		n.interrupted = !n.interrupted
		n.listener.Interrupted(n.interrupted)
	}
	if n.link != nil && silence > redialAfter {
		n.hangUp()
	}
	switch {
	case n.migrates():
		return n.elect()
	case silence > timeout:
		return fmt.Errorf("%w: nothing came from it for %v, and it could not be reached again", client.ErrHostLost, timeout)
	case n.dialling.hostGone():
		return fmt.Errorf("%w: %w, so its process has ended", client.ErrHostLost, transport.ErrGone)
	}
	return nil
}

// Flush sends what is due, and then serves the others if this machine is the host.
func (n *Node) Flush(now time.Time) {
	if l := n.link; l != nil && l.rostered {
		n.outbox.flush(l.wire)
		n.level.ask(l.wire, n.now)
		if l.wantedLevel != nil && (n.level.answer(l.wire, l.wantedLevel) || n.offered.answer(l.wire, l.wantedLevel)) {
			l.wantedLevel = nil
		}
	}
	n.beat()
	n.accept()
	if n.server == nil {
		return
	}
	elapsed := n.server.advance(now)
	for _, c := range n.door.poll(n.now) {
		n.server.admit(c)
	}
	n.server.serve(now, elapsed)
}

// maxAccepts keeps a flood of connections from holding up a frame.
const maxAccepts = 32

func (n *Node) accept() {
	for _, l := range n.config.Listeners {
		for i := 0; i < maxAccepts && l != nil; i++ {
			select {
			case conn := <-l.Incoming():
				n.door.add(conn, nil, n.now)
			default:
				l = nil
			}
		}
	}
}

// Level returns the level of the settings, and how much of it has arrived.
func (n *Node) Level() (data []byte, size int, complete bool) {
	return n.level.data, n.level.size, n.level.complete
}

// Offer keeps a level for the host to fetch.
func (n *Node) Offer(data []byte) { n.offered = levelOf(data) }

// Dialer returns the way to the match of an entry.
func (n *Node) Dialer(entry int) transport.Dialer { return laneDialer{n, entry} }

type laneDialer struct {
	node  *Node
	entry int
}

func (d laneDialer) Dial() transport.Conn {
	n := d.node
	n.lane.fail(transport.ErrClosed)
	n.lastLane = n.lastLane%math.MaxUint8 + 1
	n.lane, n.laneEntry = &lane{id: n.lastLane}, d.entry
	n.openLane()
	return n.lane
}

func (n *Node) openLane() {
	if l := n.link; l != nil && n.lane != nil && n.lane.err == nil {
		l.send(&protocol.Lane{ID: n.lane.id, Open: true, Entry: n.laneEntry})
		n.lane.join(l.wire)
	}
}

var errLinkLost = errors.New("the connection to the lobby was lost")

func (n *Node) hangUp() {
	if n.link == nil {
		return
	}
	n.lane.fail(errLinkLost)
	n.link.conn.Close()
	n.link = nil
}

// Close leaves the lobby. A host hands it over if the policy allows, and otherwise ends it.
// Each channel closes when a connection has.
func (n *Node) Close() []<-chan struct{} {
	if n.link != nil && n.server == nil {
		n.link.send(&protocol.Goodbye{End: protocol.End{Reason: protocol.Left}})
		n.closing = append(n.closing, n.link.conn.Close())
	}
	switch s := n.server; {
	case s == nil:
	case s.elects():
		n.closing = append(n.closing, s.handOver(s.successor())...)
	default:
		n.closing = append(n.closing, s.Close("the host has left")...)
	}
	n.hangUp()
	n.dialling.hangUp()
	n.dialling.standby.drop()
	n.election.dismiss()
	for _, c := range n.newcomers {
		c.refuse(errNotHost)
	}
	n.server, n.newcomers = nil, nil
	return slices.Concat(n.closing, n.door.close())
}
