package signalling

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

// pastedCall is a call of one message each way.
type pastedCall struct {
	id      callID
	label   string // of the text that it shows
	servers []Server
	pasted  chan string
	shown   atomic.Pointer[string]
	closed  atomic.Bool
}

func newPastedCall(id callID, label string, servers []Server) *pastedCall {
	return &pastedCall{id: id, label: label, servers: servers, pasted: make(chan string, 1)}
}

func (c *pastedCall) Options() Options { return Options{Servers: c.servers, Manual: true} }

func (c *pastedCall) Send(message string) {
	c.shown.CompareAndSwap(nil, new(encodeText(c.label, c.id, message)))
}

func (c *pastedCall) Receive(ctx context.Context) (string, error) {
	select {
	case message := <-c.pasted:
		return message, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *pastedCall) Close() { c.closed.Store(true) }

func (c *pastedCall) text() string {
	if c == nil || c.shown.Load() == nil {
		return ""
	}
	return *c.shown.Load()
}

// PasteCaller is a guest's [Caller] that needs no server. The guest sends the host a request, by chat or any other way,
// and pastes the host's reply. It is safe for concurrent use, and Request and Paste never wait.
type PasteCaller struct {
	servers []Server
	current atomic.Pointer[pastedCall]
}

// NewPasteCaller returns a PasteCaller. Players behind different routers need a STUN server.
func NewPasteCaller(servers ...Server) *PasteCaller {
	return &PasteCaller{servers: slices.Clone(servers)}
}

// Call implements [Caller]. Each call has a new request, which replaces the one before.
func (p *PasteCaller) Call(context.Context) (Call, error) {
	var id callID
	_, _ = rand.Read(id[:]) // it cannot fail
	c := newPastedCall(id, labelRequest, p.servers)
	p.current.Store(c)
	return c, nil
}

// Request returns the text to send to the host. It is "" until a dial has made one, and after that call has ended.
func (p *PasteCaller) Request() string {
	if c := p.current.Load(); c != nil && !c.closed.Load() {
		return c.text()
	}
	return ""
}

// Paste takes the host's reply. After an error, the player can paste again.
func (p *PasteCaller) Paste(reply string) error {
	id, message, err := decodeText(labelReply, reply)
	if err != nil {
		return err
	}
	c := p.current.Load()
	if c == nil || c.id != id || c.closed.Load() {
		return errors.New("signalling: this is the reply to another request, or to one that has ended; send the host your current request")
	}
	select {
	case c.pasted <- message:
	default: // it was pasted twice
	}
	return nil
}

// maxUnanswered is how many pasted requests may wait for the listener.
const maxUnanswered = 16

var errClosed = errors.New("signalling: the host takes no more requests; start hosting again")

// PasteAnswerer is the host's side of [PasteCaller]. It takes one guest's request after another.
// It is safe for concurrent use, and Paste and Reply never wait.
type PasteAnswerer struct {
	servers []Server
	calls   chan *pastedCall
	closed  chan struct{}
	close   sync.Once
	current atomic.Pointer[pastedCall]
}

// NewPasteAnswerer returns a PasteAnswerer. Players behind different routers need a STUN server.
func NewPasteAnswerer(servers ...Server) *PasteAnswerer {
	return &PasteAnswerer{servers: slices.Clone(servers), calls: make(chan *pastedCall, maxUnanswered), closed: make(chan struct{})}
}

// Paste takes a guest's request.
func (p *PasteAnswerer) Paste(request string) error {
	id, message, err := decodeText(labelRequest, request)
	if err != nil {
		return err
	}
	select {
	case <-p.closed:
		return errClosed
	default:
	}
	if last := p.current.Load(); last != nil && last.id == id {
		return nil // a second reply would only compete with the first
	}
	c := newPastedCall(id, labelReply, p.servers)
	c.pasted <- message
	select {
	case p.calls <- c:
		p.current.Store(c)
		return nil
	default:
		return errors.New("signalling: nothing is answering the requests; give this PasteAnswerer to webrtc.Listen")
	}
}

// Reply returns the text for the guest whose request was pasted last, or "" until it is ready.
func (p *PasteAnswerer) Reply() string { return p.current.Load().text() }

// Answer implements [Answerer].
func (p *PasteAnswerer) Answer(ctx context.Context) (Call, error) {
	select {
	case c := <-p.calls:
		return c, nil
	case <-p.closed:
		return nil, errClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close implements [Answerer].
func (p *PasteAnswerer) Close() error {
	p.close.Do(func() { close(p.closed) })
	return nil
}
