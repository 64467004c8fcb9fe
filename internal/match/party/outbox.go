package party

import (
	"fmt"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// outbox keeps a member's commands until the host has them, and sends them no faster than it allows.
type outbox struct {
	commands []protocol.Command // those that have been sent have a Serial
	last     int64
	sent     int // how many of commands, on this connection
	credit   float64
}

// Ask queues a command. It returns an error if the host would refuse it, or too many are waiting.
func (n *Node) Ask(c protocol.Command) error {
	if n.Roster != nil {
		if err := permits(n.Roster, n.ID, &c); err != nil {
			return err
		}
	}
	return n.outbox.add(c)
}

func (o *outbox) add(c protocol.Command) error {
	// A game may set its profile on each key that is typed, and only the last counts.
	if i := len(o.commands) - 1; i >= 0 && c.Op != protocol.OpSay {
		if before := &o.commands[i]; before.Serial == 0 && before.Op == c.Op && before.Member == c.Member {
			*before = c
			return nil
		}
	}
	if len(o.commands) >= maxWaiting && c.Op != protocol.OpOut {
		return fmt.Errorf("%d messages and requests are waiting, and %d go out in a second; send fewer", maxWaiting, commandRate)
	}
	o.commands = append(o.commands, c)
	return nil
}

func (o *outbox) refill(elapsed time.Duration) {
	o.credit = min(commandBurst, o.credit+commandRate*elapsed.Seconds())
}

// ack forgets the commands that the host has. A new process goes on counting from those of the last.
func (o *outbox) ack(serial int64) {
	before := len(o.commands)
	o.commands = slices.DeleteFunc(o.commands, func(c protocol.Command) bool { return c.Serial != 0 && c.Serial <= serial })
	o.sent, o.last = max(0, o.sent-before+len(o.commands)), max(o.last, serial)
}

func (o *outbox) flush(to wire) {
	for ; o.sent < len(o.commands) && o.credit >= 1; o.sent++ {
		c := &o.commands[o.sent]
		if c.Serial == 0 {
			o.last++
			c.Serial = o.last
		}
		o.credit--
		to.send(c)
	}
}

// chats keeps a member from getting a message twice.
type chats struct {
	last   int64           // from this host
	recent []protocol.Chat // from any
}

// fresh reports whether a message is new. A sender gives a new host all that the last had not acknowledged.
func (c *chats) fresh(chat *protocol.Chat) bool {
	if chat.Serial <= c.last {
		return false
	}
	c.last = chat.Serial
	bare := *chat
	bare.Serial = 0
	if slices.Contains(c.recent, bare) {
		return false
	}
	c.recent = append(c.recent[max(0, len(c.recent)+1-4*maxWaiting):], bare)
	return true
}
