package client

import (
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

const (
	// Checksums go in batches, since a packet costs more than several of them.
	reportInterval = 200 * time.Millisecond
	reportTicks    = 32
	idleInterval   = 50 * time.Millisecond
	// bulkInterval keeps receipts within the limit on packets, at any frame rate.
	bulkInterval    = 7 * time.Millisecond
	latencyInterval = 250 * time.Millisecond
)

func (c *Client) send(m protocol.Message) { c.transmit(transport.Reliable, c.codec.Encode(m)) }

func (c *Client) transmit(channel transport.Channel, data []byte) {
	c.conn.Send(channel, data)
	c.BytesSent += int64(len(data))
}

// LastInput returns the last tick for which this machine has given inputs.
func (c *Client) LastInput() int64 {
	for slot := range c.Welcome.Slots.All() {
		return c.Tracks[slot].Last
	}
	return 0
}

// Submit sends the inputs that have been put on the tracks of this machine's slots for a tick.
func (c *Client) Submit(tick int64) {
	if c.welcomed {
		c.post(tick)
	}
}

func (c *Client) post(tick int64) {
	seat := 0
	for slot := range c.Welcome.Slots.All() {
		c.outbox.Add(tick, seat, c.Tracks[slot].At(tick))
		seat++
	}
	c.newTicks++
}

// SetAway asks the host not to wait for inputs after the last, or to wait again.
func (c *Client) SetAway(away bool) {
	if away == c.away {
		return
	}
	c.away, c.newTicks = away, protocol.MaxSendEvery
	if away && c.Welcome != nil {
		c.awayAfter = c.LastInput()
		c.Certain = min(c.Certain, c.awayAfter)
	}
}

// AskPause asks the host to stop the match, or to go on.
func (c *Client) AskPause(on bool) { c.pause = &protocol.Pause{On: on} }

// SendBotInput gives the next input for a seat that a bot plays.
func (c *Client) SendBotInput(slot int, input []byte) {
	if c.welcomed {
		c.bot = protocol.BotInput{Slot: slot, Input: input}
		c.send(&c.bot)
	}
}

// Report gives the checksum of the next confirmed tick.
func (c *Client) Report(sum uint64) {
	tick := c.firstSum + c.sums.Len()
	switch {
	case c.vouched == nil:
	case tick < c.vouched.Len() && c.vouched.At(tick) == sum:
		// The host needs only the newest, to see how far this player has got.
		c.sums, c.firstSum, c.matched = c.sums[:0], tick, tick
	default:
		c.vouched = nil
	}
	c.sums = c.sums.Append(sum)
}

// Matched returns the last tick whose checksum was one that the host has vouched for, or -1.
func (c *Client) Matched() int64 { return c.matched }

// Reject says that the last snapshot was of no use.
func (c *Client) Reject() {
	if c.welcomed {
		c.send(&protocol.Reject{Epoch: c.hello.Epoch})
	}
	c.hello.Epoch = 0
}

// Flush sends what is due: at most one datagram, and one a tick however often it is called.
func (c *Client) Flush() {
	if !c.welcomed {
		return
	}
	c.flushBulk()
	if c.pause != nil {
		c.send(c.pause)
		c.pause = nil
	}
	interval := idleInterval
	if c.Log != nil {
		interval = min(interval*time.Duration(c.Pace.sendEvery), c.Pace.period()*time.Duration(2*c.Pace.sendEvery+1)/2)
	}
	if c.newTicks < c.Pace.sendEvery && c.now-c.sentAt < interval {
		return
	}
	c.flushLatency()
	// Just before the datagram, so that a transport can put both in one packet.
	if c.now >= c.reportAt || c.firstSum+c.sums.Len()-c.nextSum >= reportTicks {
		c.flushSums()
	}
	c.flushInputs(transport.MaxDatagram - 1) // a lobby adds a byte
}

func (c *Client) flushBulk() {
	if c.now-c.bulkAt < bulkInterval {
		return
	}
	if c.revision > 0 && c.bulkReceived > c.bulkReceipted {
		c.bulkReceipted, c.receipt.Bytes, c.bulkAt = c.bulkReceived, c.bulkReceived, c.now
		c.send(&c.receipt)
	}
	if c.transfers.Len() > 0 {
		c.bulkAt = c.now
		c.transfers.Pump(c.conn, c.send, c.now)
	}
}

// flushLatency keeps the host's idea of this link within half a tick, where two players may share their delay.
func (c *Client) flushLatency() {
	policy := &c.Welcome.Policy
	if c.revision == 0 || policy.Rollback > 0 || policy.Deadline > 0 || c.Pace.watching || !c.Pace.hasPing || c.now < c.latencyAt {
		return
	}
	need := min(int(c.Pace.need()*protocol.ClockSteps), 2*protocol.MaxDelay*protocol.ClockSteps)
	if max(need-c.latency.Need, c.latency.Need-need) > protocol.ClockSteps/2 {
		c.latency, c.latencyAt = protocol.Latency{Need: need, Fixed: c.Pace.fixed != Adaptive, Delay: max(0, c.Pace.fixed)}, c.now+latencyInterval
		c.send(&c.latency)
	}
}

func (c *Client) flushSums() {
	if c.matched >= 0 {
		c.nextSum = max(c.nextSum, min(c.firstSum, c.matched))
	}
	sent := c.nextSum - c.firstSum
	if c.hello.Epoch == 0 || sent < 0 || sent >= c.sums.Len() {
		return
	}
	c.report = protocol.Checksums{Epoch: c.hello.Epoch, First: c.nextSum, Sums: c.sums[len(c.sums.First(sent)):]}
	c.send(&c.report)
	c.nextSum, c.reportAt = c.firstSum+c.sums.Len(), c.now+reportInterval
}

// flushInputs sends the unacknowledged inputs in a datagram if they fit in size, and else on the reliable channel.
func (c *Client) flushInputs(size int) {
	head := protocol.UpHead{Sequence: c.Pace.stamp()}
	if c.Log != nil {
		head.Ack = c.Log.Last()
	}
	if c.revision > 0 {
		head.Away, head.Lag, head.Ahead = c.away, c.Lag, c.parts.Ahead()
	}
	news := int64(c.newTicks)
	c.newTicks, c.sentAt = 0, c.now
	// Large inputs are repeated only a few times. If they were all lost, the acknowledgement is soon overdue,
	// or the match has stopped for them and there is no news.
	if overdue := c.Pace.need() * 1.5; size > 0 && news > 0 && float64(c.outbox.Unacked()) <= overdue {
		var ticks int64
		c.packet, ticks = c.outbox.AppendNewest(c.packet[:0], head, size)
		if ticks >= min(c.outbox.Unacked(), 3*news) {
			c.transmit(transport.Datagram, c.packet)
			return
		}
	}
	for {
		packet, last, all := c.outbox.Append(c.packet[:0], head, protocol.Backlog)
		c.packet = packet
		if all && len(packet) <= size {
			c.transmit(transport.Datagram, packet)
			return
		}
		c.upload.Packet = packet
		c.send(&c.upload)
		c.outbox.Ack(last)
		if all && size == 0 {
			return
		}
	}
}
