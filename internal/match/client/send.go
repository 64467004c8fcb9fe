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
	c.hasNews = true
}

// Report gives the checksum of the next confirmed tick.
func (c *Client) Report(sum uint64) { c.sums = c.sums.Append(sum) }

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
	interval := idleInterval
	if c.Log != nil {
		interval = min(interval, c.Pace.period()*3/2)
	}
	if !c.hasNews && c.now-c.sentAt < interval {
		return
	}
	// Just before the datagram, so that a transport can put both in one packet.
	if c.now >= c.reportAt || c.firstSum+c.sums.Len()-c.nextSum >= reportTicks {
		c.flushSums()
	}
	c.flushInputs(transport.MaxDatagram)
	if c.transfers.Len() > 0 {
		c.transfers.Pump(c.conn, c.send)
	}
}

func (c *Client) flushSums() {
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
	var ack int64
	if c.Log != nil {
		ack = c.Log.Last()
	}
	c.hasNews, c.sentAt = false, c.now
	sequence := c.Pace.stamp()
	for {
		packet, last, all := c.outbox.Append(c.packet[:0], sequence, ack, protocol.Backlog)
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
