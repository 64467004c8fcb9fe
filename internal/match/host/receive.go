package host

import (
	"errors"
	"fmt"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// maxReads keeps one connection from holding up an update.
	maxReads = 256
	// A player may send packetBurst packets at once, and then four a tick and packetSlack more each second.
	packetBurst = 2048
	packetSlack = 200
)

var errPacketRate = errors.New("this player sent more than four packets a tick; call Update with the real time")

func (h *Host) receive(m *member, elapsed time.Duration) {
	m.packetCredit = min(packetBurst, m.packetCredit+4*h.rate.ticksIn(elapsed)+packetSlack*elapsed.Seconds())
	for i := 0; i < maxReads && m.conn != nil; i++ {
		channel, data, err := m.conn.Receive()
		if err != nil {
			m.disconnect() // its place is kept for its token
		}
		if data == nil {
			return
		}
		m.heard = h.now
		m.packetCredit--
		switch {
		case m.packetCredit < 0:
			err = errPacketRate
		case channel == transport.Datagram:
			err = h.readPacket(m, data, true)
		default:
			err = h.readMessage(m, data)
		}
		if err != nil {
			h.expel(m, protocol.Endf(protocol.Violation, "%v", err))
		}
	}
}

func (h *Host) readPacket(m *member, data []byte, isDatagram bool) error {
	up, err := protocol.ParseUp(data)
	if err != nil {
		return err
	}
	if isDatagram && (!m.hasEcho || protocol.Newer(up.Sequence, m.echo) > 0) {
		m.echo, m.echoAt, m.hasEcho = up.Sequence, h.now, true
		m.parts.ack, m.parts.ahead = up.Ack, up.Ahead
		h.noteAway(m, &up)
	}
	if !h.sequencer.started() {
		return nil
	}
	if up.Ack > h.sequencer.log.Last() {
		return fmt.Errorf("%w: a frame was acknowledged before it was sent", protocol.ErrMalformed)
	}
	h.sequencer.log.Seek(&m.acked, up.Ack)
	if !m.active() {
		return nil
	}
	before := m.inbox.Last
	fresh, err := h.sequencer.readInputs(m, &up)
	if last := m.inbox.Last; last > before {
		m.lapsed = m.lapsed && h.clock.pastDeadline(last)
		// One that is far behind is catching up. One that only just misses each deadline needs a slower clock.
		counts := !m.lapsed || !h.clock.pastDeadline(last+int64(h.rate.ticksIn(clockSlack)))
		if counts && !h.clock.stopped() && m.seated(h.sequencer.present()) {
			ticks := h.clock.lateness(before+1-int64(up.Lag)) - h.pair.allowance(m)
			m.lateness.note(ticks/float64(h.rate), h.now)
		}
	}
	if fresh {
		h.clock.resume()
	}
	return err
}

func (h *Host) noteAway(m *member, up *protocol.Up) {
	if m.away && !up.Away {
		h.clock.resume()
	}
	m.away, m.awayAfter = up.Away, up.Last
}

func (h *Host) readMessage(m *member, data []byte) error {
	message, err := h.codec.Decode(data)
	switch message := message.(type) {
	case nil:
		return err
	case *protocol.Inputs:
		return h.readPacket(m, message.Packet, false)
	case *protocol.Checksums:
		return h.readChecksums(m, message)
	case *protocol.Piece:
		if message.Chunk {
			m.bulkReceived += int64(len(message.Data))
		}
		wanted, err := h.transfers.receive(m, message, h.now)
		if wanted {
			m.packetCredit++ // it was asked for, so it is not charged
		}
		return err
	case *protocol.Receipt:
		m.outgoing.Flow.Received(message.Bytes, h.now)
	case *protocol.Latency:
		m.latency = *message
	case *protocol.Pause:
		h.readPause(m, message.On)
	case *protocol.BotInput:
		h.readBotInput(m, message)
	case *protocol.Reject:
		m.rejectSnapshot(message.Epoch)
	case *protocol.End:
		h.dismiss(m, protocol.Endf(protocol.Left, "the player left"))
		m.disconnect()
		m.gone = true
	default:
		return fmt.Errorf("%w: a player sent a message that only a host may", protocol.ErrMalformed)
	}
	return nil
}

// readBotInput does not charge for an input that is used, since there can be only one for each seat and tick.
func (h *Host) readBotInput(m *member, in *protocol.BotInput) {
	if h.sequencer.bots.read(m, in, h.rate) {
		m.packetCredit++
	}
}

func (h *Host) readChecksums(m *member, c *protocol.Checksums) error {
	if !m.loaded || c.Epoch != m.epoch {
		return nil // of a state that it has since been told to drop
	}
	if c.First > m.reported()+1 && c.First <= m.vouched {
		m.checked, m.sums = c.First-1, m.sums[:0] // it has compared those itself
	}
	if err := m.addSums(c.First, c.Sums, h.feed.end(m, h.sequencer.log).Tick); err != nil {
		return err
	}
	// The log bounds how many of these there can be, so one who catches up is not charged for them.
	m.packetCredit++
	if m.seated(h.sequencer.present()) {
		h.progressed = h.now
	}
	return nil
}
