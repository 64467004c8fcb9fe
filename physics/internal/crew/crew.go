// Package crew shares short loops between goroutines, without allocating.
//
// A step has about a hundred loops of a few microseconds each, and waking a thread takes longer than one of them.
// So helpers spin from the start of a step to its end. Each has the same share of every loop, whose data is then still
// in its cache. A helper that has no core to run on claims nothing, and the caller does its share.
package crew

import (
	"runtime"
	"sync/atomic"
)

const (
	// MaxWorkers is the largest crew.
	MaxWorkers = 16

	spinsPerYield = 1 << 17
	// patience is how long the caller waits before it looks at a helper's claim, which takes that out of its cache.
	patience = 1 << 11
	// A rollback runs several steps in a row, so a helper waits this many yields for another step before it ends.
	lingerYields = 2
	cacheLine    = 128 // two, since CPUs fetch them in pairs
)

// Span is the items from Start up to End, and the worker whose share they are.
type Span struct{ Start, End, Worker int }

// Crew is a calling goroutine and its helpers. A nil Crew is the caller alone.
type Crew struct {
	// A round is one loop. This holds its number, and in the lowest byte how many shares it has.
	round atomic.Uint64
	// A helper reads these only while it holds a share, which keeps the round from ending.
	task  interface{ do(Span) }
	items int
	open  atomic.Bool
	_     [cacheLine]byte

	workers int
	absent  [MaxWorkers]bool // the caller did that helper's last share
	running [MaxWorkers]atomic.Bool
	helpers [MaxWorkers]func()

	claimed, done [MaxWorkers]counter // the last round in which each share was
}

type counter struct {
	_ [cacheLine - 8]byte
	atomic.Uint64
}

// Start makes the crew a number of workers strong, the caller included, until Stop.
func (c *Crew) Start(workers int) {
	c.workers = workers
	c.open.Store(true)
	for worker := 1; worker < workers; worker++ {
		if c.helpers[worker] == nil {
			c.helpers[worker] = c.newHelper(worker)
		}
		if c.running[worker].CompareAndSwap(false, true) {
			go c.helpers[worker]() //lockstep:allow goroutine the spans of a loop write nothing that another reads
		}
	}
}

// Stop lets the helpers end.
func (c *Crew) Stop() { c.open.Store(false) }

func (c *Crew) newHelper(worker int) func() {
	return func() {
		var seen uint64
		for idle := 0; c.open.Load() || idle < lingerYields; idle++ {
			for range spinsPerYield {
				if round := c.round.Load(); round != seen {
					c.try(round, worker)
					seen, idle = round, 0
				}
			}
			runtime.Gosched()
		}
		c.running[worker].Store(false)
	}
}

// try does a share unless it has been claimed.
func (c *Crew) try(round uint64, worker int) bool {
	last := c.claimed[worker].Load()
	if worker >= int(round&0xff) || last >= round || !c.claimed[worker].CompareAndSwap(last, round) {
		return false
	}
	c.do(round, worker)
	c.done[worker].Store(round)
	return true
}

func (c *Crew) do(round uint64, worker int) {
	shares := int(round & 0xff)
	c.task.do(Span{c.items * worker / shares, c.items * (worker + 1) / shares, worker})
}

// await returns when a share is done, and does it if its helper is late.
func (c *Crew) await(round uint64, worker int) {
	if c.absent[worker] && c.try(round, worker) {
		return
	}
	c.absent[worker] = false
	for spins := 1; c.done[worker].Load() != round; spins++ {
		if spins == patience {
			c.absent[worker] = c.try(round, worker)
		} else if spins%spinsPerYield == 0 {
			runtime.Gosched()
		}
	}
}

// Loop runs methods of a T. It is storage for the call, since a closure would be allocated.
type Loop[T any] struct {
	owner  *T
	method func(*T, Span)
}

func (l *Loop[T]) do(span Span) { l.method(l.owner, span) }

// Run calls a method on spans that cover the items, and returns when all have ended.
// grain is the fewest items that are worth passing to another core.
func (l *Loop[T]) Run(c *Crew, items, grain int, owner *T, method func(*T, Span)) {
	if c == nil || items < 2*grain {
		method(owner, Span{End: items})
		return
	}
	shares := min(c.workers, items/grain)
	l.owner, l.method = owner, method
	c.task, c.items = l, items
	round := (c.round.Load()>>8+1)<<8 | uint64(shares)
	c.round.Store(round)
	c.do(round, 0)
	for worker := 1; worker < shares; worker++ {
		c.await(round, worker)
	}
}
