// Package quic carries a match over QUIC: inputs in datagrams, and the rest on one stream. All of it is encrypted.
//
// A player who hosts needs no certificate authority. [Listen] makes a certificate, and the invite pins it.
package quic

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/lockstep/lockstep/internal/match/pipe"
	"github.com/lockstep/lockstep/netplay/transport"
)

// alpn names the framing. The match's own protocol has its version in the hello, where a refusal can explain itself.
const alpn = "lockstep/1"

const (
	closedOnPurpose quicgo.ApplicationErrorCode = iota
	closedOnError
	closedBusy
)

// A window is how much the other end may send ahead of the reader. It costs memory only while it is used, and grows
// only while it is read quickly. The largest carries 300 Mbit/s over a round trip of 100 ms.
const (
	firstWindow = 512 << 10
	maxWindow   = 4 << 20
)

func settings(streams int64) *quicgo.Config {
	return &quicgo.Config{
		EnableDatagrams: true, MaxIncomingStreams: streams, MaxIncomingUniStreams: -1,
		// It keeps a connection open while only the game's loop is paused.
		KeepAlivePeriod: 5 * time.Second,
		// The smallest packets pass every path and hold any datagram, so probes for larger ones would be waste.
		InitialPacketSize: 1200, DisablePathMTUDiscovery: true,
		InitialStreamReceiveWindow: firstWindow, MaxStreamReceiveWindow: maxWindow,
		InitialConnectionReceiveWindow: firstWindow, MaxConnectionReceiveWindow: maxWindow,
	}
}

// serve moves bytes between a connection and its queues until either ends, and then closes the connection.
func serve(c *pipe.Conn, conn *quicgo.Conn, stream *quicgo.Stream) {
	var pumps sync.WaitGroup
	pumps.Go(func() { c.Fail(explain(readMessages(c, stream))) })
	pumps.Go(func() {
		if err := write(c, conn, stream); err != nil {
			c.Close() // what has arrived is still read, and the reader has the same error
		}
	})
	pumps.Go(func() {
		for data, err := conn.ReceiveDatagram(c.Context()); err == nil; data, err = conn.ReceiveDatagram(c.Context()) {
			c.Deliver(transport.Datagram, data)
		}
	})
	// This one gets the datagrams that come while write waits for the stream.
	pumps.Go(func() {
		for _, data := c.Take(nil, transport.Datagram); data != nil; _, data = c.Take(data, transport.Datagram) {
			_ = conn.SendDatagram(data) // as good as lost
		}
	})
	<-c.Context().Done()
	hangUp(conn, closedOnPurpose)
	pumps.Wait()
}

func readMessages(c *pipe.Conn, stream io.Reader) error {
	in := bufio.NewReaderSize(stream, 1<<10)
	var message bytes.Buffer
	limited := io.LimitedReader{R: in}
	for {
		size, err := binary.ReadUvarint(in)
		if err != nil {
			return err
		}
		if err := pipe.CheckSize(transport.Reliable, size); err != nil {
			return err
		}
		// It grows with what arrives, not with what is claimed.
		if message.Reset(); size <= pipe.MaxReused && message.Cap() > pipe.MaxReused {
			message = bytes.Buffer{}
		}
		limited.N = int64(size)
		if _, err := message.ReadFrom(&limited); err != nil {
			return err
		} else if limited.N > 0 {
			return io.ErrUnexpectedEOF
		}
		c.Deliver(transport.Reliable, message.Bytes())
	}
}

func hangUp(conn *quicgo.Conn, code quicgo.ApplicationErrorCode) {
	_ = conn.CloseWithError(code, "") // it always returns nil
}

var errBusy = errors.New("quic: the host is too busy for another connection; try again")

// explain leaves out the reason that the other end gave, which could be any text.
func explain(err error) error {
	closed, isClose := errors.AsType[*quicgo.ApplicationError](err)
	failed, isFailure := errors.AsType[*quicgo.TransportError](err)
	switch {
	case errors.Is(err, io.EOF) || isClose && closed.ErrorCode == closedOnPurpose:
		return transport.ErrClosed
	case isClose && closed.ErrorCode == closedBusy || isFailure && failed.ErrorCode == quicgo.ConnectionRefused:
		return errBusy
	case isClose:
		return fmt.Errorf("quic: the connection was ended with code %d", closed.ErrorCode)
	case isFailure && failed.Remote:
		return fmt.Errorf("quic: the other end gave up with %v", failed.ErrorCode)
	}
	return fmt.Errorf("quic: %w", err)
}
