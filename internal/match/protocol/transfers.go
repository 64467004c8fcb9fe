package protocol

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/netplay/transport"
)

// Transfers sends transfers one after another, as fast as a connection takes them.
type Transfers struct {
	// Chunks is for revision 1, where transfers are compressed and the Flow paces them.
	Chunks bool
	// Local says that the other end is in this process, so compressing would only cost time.
	Local bool
	Flow  Flow

	queue []outgoing
}

// outgoing is a transfer with all of its data, and the place to go on from.
type outgoing struct {
	Piece
	sums     SumReader // if it is set, Data has only the block, which begins at dataAt
	dataAt   int
	block    []byte // the compressed form of the data at Offset, if that is smaller
	blockEnd int
}

// pumpSize is how much one Pump compresses at most, which takes a few milliseconds.
const pumpSize = 4 * blockSize

// Add queues data, which must not change afterwards.
func (t *Transfers) Add(content Content, id int, data []byte) {
	t.queue = append(t.queue, outgoing{Piece: Piece{Content: content, ID: id, Size: len(data), Data: data, Chunk: t.Chunks}})
}

// AddSums queues the first n agreed checksums, and reads them a block at a time.
func (t *Transfers) AddSums(id int, agreed SumReader, n int64) {
	t.queue = append(t.queue, outgoing{Piece: Piece{Content: AgreedSums, ID: id, Size: int(n) * sumSize, Chunk: t.Chunks}, sums: agreed})
}

// Cancel drops the transfers of a content.
func (t *Transfers) Cancel(content Content) {
	t.queue = slices.DeleteFunc(t.queue, func(o outgoing) bool { return o.Content == content })
}

// Holds reports whether a transfer of a content is queued.
func (t *Transfers) Holds(content Content) bool {
	return slices.ContainsFunc(t.queue, func(o outgoing) bool { return o.Content == content })
}

// Len returns how many are queued.
func (t *Transfers) Len() int { return len(t.queue) }

// Room returns how many bytes the next message of bulk should have, or 0 if the connection has enough to do.
func (t *Transfers) Room(conn transport.Conn) int {
	switch queued := conn.Buffered(); {
	case queued >= MaxWindow || !t.Chunks && queued >= Backlog:
		return 0
	case t.Chunks && !t.Local:
		return t.Flow.Room()
	}
	return pieceSize
}

// Sent notes a message of bulk.
func (t *Transfers) Sent(size int, now time.Duration) {
	if t.Chunks {
		t.Flow.Sent(size, now)
	}
}

// Pump sends pieces until the connection has enough to do.
func (t *Transfers) Pump(conn transport.Conn, send func(Message), now time.Duration) {
	for compressed := 0; len(t.queue) > 0; {
		o, room := &t.queue[0], t.Room(conn)
		if room == 0 {
			return
		}
		if o.Offset == o.blockEnd {
			if compressed >= pumpSize {
				return
			}
			o.beginBlock(t.Chunks && !t.Local)
			compressed += blockSize
		}
		piece := o.take(room)
		send(&piece)
		t.Sent(len(piece.Data), now)
		if o.Offset == o.Size {
			t.queue = slices.Delete(t.queue, 0, 1)
		}
	}
}

func (o *outgoing) beginBlock(compress bool) {
	o.blockEnd, o.Compressed = min(o.Offset+blockSize, o.Size), false
	if o.sums != nil {
		o.Data, o.dataAt = append(o.Data[:0], o.sums.Range(int64(o.Offset/sumSize), int64((o.blockEnd-o.Offset)/sumSize))...), o.Offset
	}
	if compress {
		o.block = compressor().EncodeAll(o.Data[o.Offset-o.dataAt:o.blockEnd-o.dataAt], o.block[:0])
		o.Compressed = len(o.block) < o.blockEnd-o.Offset
	}
}

// take returns the next piece of the block.
func (o *outgoing) take(room int) Piece {
	piece := o.Piece
	if !o.Compressed {
		o.Offset = min(o.Offset+room, o.blockEnd)
		piece.Data = o.Data[piece.Offset-o.dataAt : o.Offset-o.dataAt]
		return piece
	}
	o.Within = min(o.Within+room, len(o.block))
	piece.Data, piece.More = o.block[piece.Within:o.Within], o.Within < len(o.block)
	if !piece.More {
		o.Offset, o.Within = o.blockEnd, 0
	}
	return piece
}
