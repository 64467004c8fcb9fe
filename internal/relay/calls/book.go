package calls

import (
	"maps"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/match/wire"
)

// memory is how long a code is known after its host has gone, which outlasts its entry in the cluster's directory.
// Until then a call to it is no wrong guess, so guests who redial a lost host can still call its successor.
const memory = 2 * time.Minute

// State is what a relay knows of a code.
type State uint8

// The states.
const (
	Unknown State = iota
	Present
	Away // its connection was lost, and it may come back
	Gone // it said goodbye
)

// Book is the codes that are listed at one relay. It is safe for concurrent use.
type Book struct {
	most int

	mu      sync.Mutex
	entries map[wire.Code]entry
	swept   time.Time
}

type entry struct {
	secret wire.Secret
	host   *Host
	state  State
	since  time.Time
}

func (e entry) expired(now time.Time) bool { return e.state != Present && now.Sub(e.since) > memory }

// NewBook returns a Book that remembers no hosts that have left while it has more than most codes.
func NewBook(most int) *Book { return &Book{most: most, entries: map[wire.Code]entry{}} }

// Add lists a host, in place of an earlier connection with the same secret. It reports false if another secret has the code.
func (b *Book) Add(code wire.Code, secret wire.Secret, h *Host, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now.Sub(b.swept) > memory/8 {
		b.swept = now
		maps.DeleteFunc(b.entries, func(_ wire.Code, e entry) bool { return e.expired(now) })
	}
	old, known := b.entries[code]
	if known && !old.expired(now) && old.secret != secret {
		return false
	}
	b.entries[code] = entry{secret, h, Present, now}
	return true
}

// Remove notes that a host's connection is over, unless a later one has taken its place.
func (b *Book) Remove(code wire.Code, h *Host, state State, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := b.entries[code]; {
	case e.host != h:
	case len(b.entries) > b.most:
		delete(b.entries, code)
	default:
		b.entries[code] = entry{e.secret, nil, state, now}
	}
}

// Find returns a code's state, and its host if that is Present.
func (b *Book) Find(code wire.Code, now time.Time) (*Host, State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if e := b.entries[code]; !e.expired(now) {
		return e.host, e.state
	}
	return nil, Unknown
}
