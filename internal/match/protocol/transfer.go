package protocol

import (
	"slices"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Content is what a transfer holds.
type Content uint8

// The contents.
const (
	Level      Content = iota // the setup's
	Snapshot                  // from Sim.Marshal
	Capture                   // from Sim.Capture
	AgreedSums                // from tick 0 to a snapshot
	DesyncFile
)

// Request asks a player for a transfer. One of no bytes declines.
type Request struct {
	Content Content
	ID      int
	Tick    int64
}

func (*Request) kind() kind { return kindRequest }

func (r *Request) layout(f *fields) {
	number(f, &r.Content, int64(Capture))
	f.serial(&r.ID)
	f.tick(&r.Tick)
}

// Piece is a part of a transfer. Pieces are small, so that other messages can pass between them.
type Piece struct {
	Content      Content
	ID           int // of the request, the load's epoch or the desync's serial
	Size, Offset int
	Data         []byte
}

const pieceSize = 16 << 10

func (*Piece) kind() kind { return kindPiece }

func (p *Piece) layout(f *fields) {
	number(f, &p.Content, int64(DesyncFile))
	f.serial(&p.ID)
	number(f, &p.Size, MaxLogSize)
	number(f, &p.Offset, MaxLogSize)
	f.tail(&p.Data)
	f.require(!f.reading || len(p.Data) == min(pieceSize, p.Size-p.Offset), "a piece has the wrong size")
}

// Assembly puts a transfer together. Its memory grows with what has arrived, never with what is claimed.
type Assembly struct {
	head Piece
	data []byte
}

// Add takes a piece, and returns the whole once it is complete. A first piece abandons what came before.
func (a *Assembly) Add(p *Piece) (whole []byte, complete bool, err error) {
	if p.Offset == 0 {
		*a = Assembly{head: Piece{Content: p.Content, ID: p.ID, Size: p.Size}}
	}
	if p.Content != a.head.Content || p.ID != a.head.ID || p.Size != a.head.Size || p.Offset != len(a.data) {
		return nil, false, malformed("the pieces of a transfer are out of order")
	}
	a.data = append(a.data, p.Data...)
	if len(a.data) < p.Size {
		return nil, false, nil
	}
	whole, *a = a.data, Assembly{}
	return whole, true, nil
}

// Transfers sends transfers one after another, as fast as a connection takes them.
type Transfers struct {
	queue []Piece // each with all of its data, and the offset to go on from
}

// Add queues data, which must not change afterwards.
func (t *Transfers) Add(content Content, id int, data []byte) {
	t.queue = append(t.queue, Piece{Content: content, ID: id, Size: len(data), Data: data})
}

// Cancel drops the transfers of a content.
func (t *Transfers) Cancel(content Content) {
	t.queue = slices.DeleteFunc(t.queue, func(p Piece) bool { return p.Content == content })
}

// Holds reports whether a transfer of a content is queued.
func (t *Transfers) Holds(content Content) bool {
	return slices.ContainsFunc(t.queue, func(p Piece) bool { return p.Content == content })
}

// Len returns how many are queued.
func (t *Transfers) Len() int { return len(t.queue) }

// Pump sends pieces until the connection has enough to do.
func (t *Transfers) Pump(conn transport.Conn, send func(Message)) {
	for len(t.queue) > 0 && conn.Buffered() < Backlog {
		next := &t.queue[0]
		piece := *next
		next.Offset = min(next.Offset+pieceSize, next.Size)
		piece.Data = next.Data[piece.Offset:next.Offset]
		send(&piece)
		if next.Offset == next.Size {
			t.queue = slices.Delete(t.queue, 0, 1)
		}
	}
}
