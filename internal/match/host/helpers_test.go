package host

import (
	"bytes"
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
	"github.com/lockstep/lockstep/replay"
)

const testRate tickRate = 100

// fakeConn is a connection whose other end is the test.
type fakeConn struct {
	incoming            [][]byte
	messages, datagrams [][]byte
	closed              bool
}

func (c *fakeConn) Send(channel transport.Channel, data []byte) {
	if channel == transport.Reliable {
		c.messages = append(c.messages, bytes.Clone(data))
	} else {
		c.datagrams = append(c.datagrams, bytes.Clone(data))
	}
}

func (c *fakeConn) Receive() (transport.Channel, []byte, error) {
	if len(c.incoming) == 0 {
		return 0, nil, nil
	}
	data := c.incoming[0]
	c.incoming = c.incoming[1:]
	return transport.Reliable, data, nil
}

func (c *fakeConn) Close() <-chan struct{} {
	c.closed = true
	return nil
}

func (*fakeConn) Buffered() int          { return 0 }
func (*fakeConn) Notify(chan<- struct{}) {}

func saying(m protocol.Message) *fakeConn {
	return &fakeConn{incoming: [][]byte{new(protocol.Codec).Encode(m)}}
}

// sent returns the messages of one type that a member's connection has carried.
func sent[M protocol.Message](m *member) (messages []M) {
	for _, data := range m.conn.(*fakeConn).messages {
		message, _ := new(protocol.Codec).Decode(data)
		if message, ok := message.(M); ok {
			messages = append(messages, message)
		}
	}
	return messages
}

func helloFor(players, seats int) *protocol.Hello {
	return &protocol.Hello{Protocol: protocol.Version, Seats: seats, Terms: protocol.Terms{Game: "test", TickRate: int(testRate), Players: players}}
}

// players returns connected members with one slot each, which have loaded tick 0.
func players(count int) (members []*member) {
	for slot := range count {
		m := newMember(helloFor(count, 1), lockstep.SlotsOf(slot))
		m.connect(new(fakeConn), new(protocol.Codec), m.hello, 0)
		m.loaded = true
		members = append(members, m)
	}
	return members
}

func sumsOf(values ...uint64) (sums protocol.Sums) {
	for _, value := range values {
		sums = sums.Append(value)
	}
	return sums
}

// answer completes a request with one piece.
func answer(t *testing.T, from *transfers, r *transferRequest, data string) {
	t.Helper()
	if wanted, err := from.receive(r.from, &protocol.Piece{ID: r.id, Size: len(data), Data: []byte(data)}, r.lastPiece); !wanted || err != nil {
		t.Fatalf("the answer was not taken: %v", err)
	}
}

// quietLog returns the log of a match of two in which nothing happens.
func quietLog(ticks int) *protocol.Log {
	log := protocol.NewLog(2, 0)
	for range ticks {
		log.Add(&lockstep.Frame[[]byte]{Inputs: make([][]byte, 2)})
	}
	return log
}

var testHeader = replay.Header{Game: "test", Checksums: replay.AllChecksums, Setup: lockstep.Setup{Players: 2, TickRate: int(testRate)}}

func ticksInReplay(t *testing.T, data []byte) (ticks int) {
	t.Helper()
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, err := range file.Frames() {
		if err != nil {
			t.Fatal(err)
		}
		ticks++
	}
	return ticks
}
