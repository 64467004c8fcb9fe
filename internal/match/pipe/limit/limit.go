// Package limit counts what each network address holds and does. It takes the time as an argument.
package limit

import (
	"maps"
	"net/netip"
	"sync"
	"time"
)

// Source is who a limit applies to: an IPv4 address, or an IPv6 /64, since one subscriber gets at least that many.
type Source struct{ prefix netip.Prefix }

// SourceOf reads a host and port. All that it cannot read share one Source.
func SourceOf(remote string) Source {
	parsed, _ := netip.ParseAddrPort(remote)
	addr := parsed.Addr().Unmap()
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return Source{prefix}
}

func (s Source) String() string { return s.prefix.String() }

// Verdict says which limit of a [Quota] was met.
type Verdict uint8

// The verdicts.
const (
	Granted Verdict = iota
	SourceFull
	AllFull
)

// Quota limits how many of something are held at once. It is safe for concurrent use.
type Quota struct {
	each, all int

	mu    sync.Mutex
	held  map[Source]int
	total int
}

// NewQuota returns a Quota with a limit for each source, and one for all together.
func NewQuota(each, all int) *Quota { return &Quota{each: each, all: all, held: map[Source]int{}} }

// Take takes one, unless a limit is met.
func (q *Quota) Take(s Source) Verdict {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.held[s] >= q.each:
		return SourceFull
	case q.total >= q.all:
		return AllFull
	}
	q.held[s]++
	q.total++
	return Granted
}

// Release gives back one that was granted.
func (q *Quota) Release(s Source) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.total--
	if q.held[s]--; q.held[s] == 0 {
		delete(q.held, s)
	}
}

// Held returns how many are held in all.
func (q *Quota) Held() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.total
}

// maxSources bounds a Rate's memory. Past it, newcomers share one allowance, so that many addresses gain nothing.
const maxSources = 1 << 16

// Rate lets each source do something a number of times at once, and as often again each minute. It is safe for concurrent use.
type Rate struct {
	cost time.Duration

	mu    sync.Mutex
	paid  map[Source]time.Time // when the source's allowance will be whole again
	swept time.Time
}

// NewRate returns a Rate.
func NewRate(perMinute int) *Rate {
	return &Rate{cost: time.Minute / time.Duration(perMinute), paid: map[Source]time.Time{}}
}

// Allows reports whether a source has any allowance left.
func (r *Rate) Allows(s Source, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.swept) >= 10*time.Second {
		r.swept = now
		maps.DeleteFunc(r.paid, func(_ Source, paid time.Time) bool { return !paid.After(now) })
	}
	return r.paid[r.account(s)].Sub(now) <= time.Minute-r.cost
}

// Charge spends one. Attempts that were allowed at the same moment run up a debt, so they gain nothing over time.
func (r *Rate) Charge(s Source, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s = r.account(s)
	r.paid[s] = now.Add(max(0, r.paid[s].Sub(now)) + r.cost)
}

// Take spends one if there is one.
func (r *Rate) Take(s Source, now time.Time) (taken bool) {
	if taken = r.Allows(s, now); taken {
		r.Charge(s, now)
	}
	return taken
}

func (r *Rate) account(s Source) Source {
	if _, known := r.paid[s]; !known && len(r.paid) >= maxSources {
		return Source{}
	}
	return s
}
