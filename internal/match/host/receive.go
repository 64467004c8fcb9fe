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
	// inputBurst is how many bytes of input a slot may save up.
	inputBurst = 8 * protocol.MaxInputRate
)

var errPacketRate = errors.New("this player sent more than four packets a tick; call Update with the real time")

func (h *Host) receive(m *member, elapsed time.Duration) {
	m.packets = min(packetBurst, m.packets+4*h.ticksIn(elapsed)+packetSlack*elapsed.Seconds())
	for i := 0; i < maxReads && m.conn != nil; i++ {
		channel, data, err := m.conn.Receive()
		if err != nil {
			m.disconnect() // its place is kept for its token
		}
		if data == nil {
			return
		}
		if m.heard, m.packets = h.now, m.packets-1; m.packets < 0 {
			err = errPacketRate
		} else if channel == transport.Datagram {
			err = h.readPacket(m, data, true)
		} else {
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
	}
	if h.log == nil {
		return nil
	}
	if up.Ack > h.log.Last() {
		return fmt.Errorf("%w: a frame was acknowledged before it was sent", protocol.ErrMalformed)
	}
	if h.log.Seek(&m.acked, up.Ack); !m.active() {
		return nil
	}
	before := h.lastInput(m)
	changed, err := m.inbox.Read(&up, h.log.Last(), h.tracks)
	if h.lastInput(m) > before {
		h.clock.held = false
	}
	if m.credit -= float64(changed); err == nil && m.credit < 0 {
		return fmt.Errorf("this player's inputs changed by more than %d bytes a second; send less, or spread it over more ticks", protocol.MaxInputRate)
	}
	return err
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
		return h.readPiece(m, message)
	case *protocol.Reject:
		h.rejected(m, message.Epoch)
	case *protocol.End:
		h.dismiss(m, protocol.Endf(protocol.Left, "the player left"))
		m.disconnect()
		m.gone = true
	default:
		return fmt.Errorf("%w: a player sent a message that only a host may", protocol.ErrMalformed)
	}
	return nil
}

func (h *Host) readChecksums(m *member, c *protocol.Checksums) error {
	if !m.loaded || c.Epoch != m.epoch {
		return nil // of a state that it has since been told to drop
	}
	if c.First != m.reported()+1 || m.reported()+c.Sums.Len() > h.log.Last() {
		return fmt.Errorf("%w: checksums are out of order, or of ticks that are not confirmed", protocol.ErrMalformed)
	}
	// The log bounds how many of these there can be, so one who catches up is not charged for them.
	m.sums, m.packets = append(m.sums, c.Sums...), m.packets+1
	if h.seated(m) {
		h.progressed = h.now
	}
	return nil
}
