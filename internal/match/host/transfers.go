package host

import (
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/netplay/transport"
)

// pieceTimeout is how long the next piece of a transfer may take.
const pieceTimeout = 10 * time.Second

// transfers asks members for levels, snapshots and captures, and puts their answers together.
type transfers struct {
	maxSize int

	lastID int
	open   []*transferRequest
}

// transferRequest is a transfer that the host has asked a member for.
type transferRequest struct {
	id        int
	tick      int64
	from      *member
	conn      transport.Conn
	lastPiece time.Duration
	assembly  protocol.Assembly
	done      bool
	result    []byte // empty if it failed
}

// request asks a member for a content. The caller releases the request when it has no more use for it.
func (t *transfers) request(m *member, content protocol.Content, tick int64, now time.Duration) *transferRequest {
	t.lastID++
	m.send(&protocol.Request{Content: content, ID: t.lastID, Tick: tick})
	r := &transferRequest{id: t.lastID, tick: tick, from: m, conn: m.conn, lastPiece: now}
	t.open = append(t.open, r)
	return r
}

// release stops taking pieces for a request, which may be nil.
func (t *transfers) release(r *transferRequest) {
	t.open = slices.DeleteFunc(t.open, func(open *transferRequest) bool { return open == r })
}

// receive takes a piece from a member, and reports whether it is one that was asked for.
func (t *transfers) receive(m *member, p *protocol.Piece, now time.Duration) (wanted bool, err error) {
	for _, r := range t.open {
		switch {
		case r.id != p.ID || r.from != m || r.done:
		case p.Size > t.maxSize:
			r.done = true
		default:
			r.result, r.done, err = r.assembly.Add(p)
			r.lastPiece = now
			return true, err
		}
	}
	return false, nil
}

// settled reports whether the transfer has succeeded or failed.
func (r *transferRequest) settled(now time.Duration) bool {
	return r.done || r.interrupted() || now-r.lastPiece > pieceTimeout
}

// interrupted reports whether the connection that was asked has ended.
func (r *transferRequest) interrupted() bool { return r.conn != r.from.conn }
