package client

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// maxReads keeps a flood from holding up the game's frame.
	maxReads = 512
	// maxAnswers does the same for requests, each of which may encode the whole state. The rest are declined.
	maxAnswers = 4
)

func broken(problem string) error { return fmt.Errorf("%w: %s", protocol.ErrMalformed, problem) }

func (c *Client) drain() error {
	c.answers = 0
	for i := 0; i < maxReads && c.conn != nil; i++ {
		channel, data, err := c.conn.Receive()
		switch {
		case err != nil && c.Welcome == nil:
			return fmt.Errorf("%w: %w", ErrHostLost, err)
		case err != nil:
			c.refusals++
			if !errors.Is(err, transport.ErrGone) {
				c.refusals = 0
			}
			c.hangUp() // watch dials again
			continue
		case data == nil:
			return nil
		case channel == transport.Datagram:
			err = c.readDatagram(data)
		default:
			err = c.readMessage(data)
		}
		if end, ok := errors.AsType[*protocol.End](err); ok && end.Reason == protocol.Full && c.Welcome != nil && !c.welcomed {
			c.hangUp() // the seat is still this player's, and the crowd may have gone by the next try
			continue
		}
		c.refusals = 0
		c.heard, c.alive, c.BytesReceived = c.now, c.now, c.BytesReceived+int64(len(data))
		if errors.Is(err, protocol.ErrMalformed) {
			return fmt.Errorf("%w: %w", ErrHostLost, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) readDatagram(data []byte) error {
	down, err := protocol.ParseDown(data)
	if err != nil || !c.welcomed {
		return err
	}
	c.Pace.hear(&down)
	if c.Log == nil {
		return nil
	}
	c.outbox.Ack(down.InputAck)
	last, err := c.merge(down.After+1, down.Frames, down.InParts)
	if err != nil || down.Partial || last != c.Log.Last() {
		return err
	}
	c.Current = true
	if err := protocol.ReadHints(down.Hints, &c.Log.Tail, c.Tracks, c.Welcome.Slots); err != nil {
		return err
	}
	// A promise counts only if the host made it after it had heard that this player is back.
	if down.Binding && !c.away && down.InputAck > c.awayAfter && c.Log.Tail.Present&c.Welcome.Slots != 0 {
		c.Certain = c.Log.Last() + protocol.MaxRollback
		for slot := range (c.Log.Tail.Present &^ c.Welcome.Slots).All() {
			c.Certain = min(c.Certain, c.Tracks[slot].Last)
		}
	}
	return nil
}

func (c *Client) merge(first int64, frames []byte, inParts bool) (last int64, err error) {
	before := c.Log.Last()
	if inParts {
		last, err = c.parts.Add(first-1, frames)
	} else {
		last, err = c.Log.Merge(first, frames)
	}
	if err == nil {
		err = c.parts.Drain()
	}
	if c.Log.Last() > before {
		c.Pace.confirmedAt = c.Pace.now
	}
	return last, err
}

func (c *Client) readMessage(data []byte) error {
	message, err := c.codec.Decode(data)
	switch m := message.(type) {
	case nil:
		return err
	case *protocol.End:
		return m
	case *protocol.Waiting:
		if c.welcomed && m.Slots != c.waiting {
			c.waiting = m.Slots
			c.listener.Waiting(m.Slots)
		}
		return nil
	case *protocol.Welcome:
		return c.welcome(m)
	}
	if !c.welcomed {
		return broken("a message came before the welcome")
	}
	switch m := message.(type) {
	case *protocol.Start:
		return c.start(m)
	case *protocol.Presence:
		c.Presence = *m
		return nil
	case *protocol.Pause:
		c.Pause = *m
		c.Pace.stopAt(m)
		return nil
	case *protocol.Refusal:
		c.listener.Refused(m)
		return nil
	case *protocol.Receipt:
		c.transfers.Flow.Received(m.Bytes, c.now)
		return nil
	case *protocol.Request:
		c.answer(m)
		return nil
	}
	if c.Log == nil {
		return broken("a message came before the start")
	}
	return c.readInPlay(message)
}

func (c *Client) answer(r *protocol.Request) {
	var data []byte
	c.answers++
	if c.answers <= maxAnswers {
		data = c.listener.Provide(r.Content, r.Tick)
	}
	if len(data) > protocol.MaxStateSize {
		data = nil
	}
	// The host waits for one of each content at most, so it has given up on any that is still on its way.
	c.transfers.Cancel(r.Content)
	c.transfers.Add(r.Content, r.ID, data)
}

func (c *Client) readInPlay(message protocol.Message) (err error) {
	switch m := message.(type) {
	case *protocol.Frames:
		c.bulkReceived += int64(len(m.Data))
		_, err = c.merge(m.First, m.Data, false)
	case *protocol.Verified:
		if n := m.Tick + 1 - c.firstSum; n > c.sums.Len() {
			return broken("a tick was verified before its checksum was sent")
		} else if n > 0 {
			if have := c.Agreed.Len() - c.firstSum; c.migrates() && have >= 0 && have < n {
				c.Agreed = append(c.Agreed, c.sums.Range(have, n-have)...)
			}
			c.sums, c.firstSum = c.sums.Drop(n), m.Tick+1
			c.listener.Verified(m.Tick)
		}
	case *protocol.Load:
		c.hello.Epoch, c.load, c.agreedSums = 0, m, nil
		if m.Tick == 0 && !m.Vouched {
			c.loaded(nil)
		}
	case *protocol.Piece:
		return c.readPiece(m)
	case *protocol.Desync:
		if m.Yours {
			c.hello.Epoch = 0
		}
		if m.Serial > c.desync {
			c.desync = m.Serial
			c.listener.Desync(*m)
		}
	default:
		return broken("the host sent a message that only a player may")
	}
	return err
}

func (c *Client) welcome(w *protocol.Welcome) error {
	switch first := c.Welcome; {
	case c.welcomed || w.Slots&^protocol.AllSlots(len(c.Tracks)) != 0:
		return broken("a welcome came twice, or gives slots that do not exist")
	case first != nil && (w.Slots&^first.Slots != 0 || w.Policy != first.Policy):
		return broken("the host changed the slots or the policy")
	case first == nil:
		c.Welcome, c.hello.Token = w, w.Token
		if w.Room != "" {
			c.hello.Room = w.Room
		}
		c.Pace.follow(w)
		c.listener.Admitted()
	}
	c.welcomed, c.nextSum, c.outbox = true, w.NextChecksum, protocol.NewOutbox(c.Welcome.Slots.Len())
	c.revision = min(w.Revision, protocol.Revision)
	c.transfers.Chunks, c.transfers.Local = c.revision > 0, c.Local
	if c.Log != nil {
		for tick := c.Log.Last() + 1; tick <= c.LastInput(); tick++ {
			c.post(tick)
		}
	}
	return nil
}

func (c *Client) start(s *protocol.Start) error {
	if s.Vacant&^protocol.AllSlots(len(c.Tracks)) != 0 || s.Profiles != "" && len(s.Profiles.Unpack()) != len(c.Tracks) || c.Log != nil && *s != c.Start {
		return broken("the setup is impossible, or has changed")
	}
	if c.Log == nil {
		c.Start, c.Log = *s, protocol.NewLog(len(c.Tracks), s.Vacant)
		c.parts = protocol.NewReassembly(protocol.NewPacker(c.Log, s.Vacant))
	}
	return nil
}

func (c *Client) readPiece(p *protocol.Piece) error {
	c.bulkReceived += int64(len(p.Data))
	whole, complete, err := c.assembly.Add(p)
	switch {
	case !complete:
	case p.Content == protocol.DesyncFile && p.ID > c.desyncFile:
		c.desyncFile = p.ID
		c.listener.DesyncFile(whole)
	case c.load == nil || p.ID != c.load.Epoch:
	case p.Content == protocol.AgreedSums:
		c.agreedSums = whole
		if c.load.Tick == 0 {
			c.loaded(nil)
		}
	case p.Content == protocol.Snapshot:
		c.loaded(whole)
	}
	return err
}

func (c *Client) loaded(snapshot []byte) {
	load, sums := *c.load, c.agreedSums
	c.load, c.agreedSums, c.hello.Epoch = nil, nil, load.Epoch
	// Tick 0 is reported like any other, since New can differ too. A snapshot's tick is agreed already.
	c.sums, c.firstSum, c.vouched, c.matched = c.sums[:0], 0, sums, -1
	if load.Tick > 0 {
		c.firstSum, c.vouched = load.Tick+1, nil
	}
	c.nextSum = c.firstSum
	if c.migrates() {
		c.Agreed = slices.Clone(sums)
	}
	c.listener.Load(load, snapshot, sums)
}

// Download returns how much has arrived of a snapshot, or zeros if none is on its way.
func (c *Client) Download() (received, size int) { return c.assembly.Progress(protocol.Snapshot) }
