// Package crew shares short loops between goroutines, without allocating.
//
// A step has about a hundred loops of a few microseconds each, and waking a thread takes longer than one of them.
// So helpers spin from the start of a step to its end. Work is claimed rather than handed out: a helper that has no
// core to run on claims nothing, and nobody waits for it.
package crew

import (
	"runtime"
	"sync/atomic"
)

const (
	// MaxWorkers is the largest crew.
	MaxWorkers = 16

	chunksPerWorker = 4
	spinsPerYield   = 1 << 12
	// A rollback runs several steps in a row, so a helper waits this many yields for another step before it ends.
	lingerYields = 16
)

// Span is the items from Start up to End, and the worker that has them.
type Span struct{ Start, End, Worker int }

// Crew is a calling goroutine and its helpers. A nil Crew is the caller alone.
type Crew struct {
	// A round is one loop. This holds its number, then a byte each for its workers and its chunks.
	round  counter
	done   counter                               // chunks of this round
	claims [MaxWorkers * chunksPerWorker]counter // the last round in which each chunk was taken
	open   atomic.Bool

	// A helper reads these only while it holds a chunk, which keeps the round from ending.
	task  interface{ do(Span) }
	items int

	workers int
	running [MaxWorkers]atomic.Bool
	helpers [MaxWorkers]func()
}

// counter has a cache line to itself.
type counter struct {
	atomic.Uint64
	_ [56]byte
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
					c.work(round, worker)
					seen, idle = round, 0
				}
			}
			runtime.Gosched()
		}
		c.running[worker].Store(false)
	}
}

// work takes a worker's own share first, whose data is still in its cache, and then others' from their far ends.
func (c *Crew) work(round uint64, worker int) {
	workers, chunks := int(round>>8&0xff), int(round&0xff)
	if worker >= workers {
		return
	}
	first, end := worker*chunks/workers, (worker+1)*chunks/workers
	var done uint64
	for chunk := first; chunk < end; chunk++ {
		if c.try(round, chunk, worker) {
			done++
		}
	}
	for back := 1; back <= chunks-(end-first); back++ {
		if c.try(round, (first-back+chunks)%chunks, worker) {
			done++
		}
	}
	if done > 0 {
		c.done.Add(done)
	}
}

func (c *Crew) try(round uint64, chunk, worker int) bool {
	if last := c.claims[chunk].Load(); last >= round || !c.claims[chunk].CompareAndSwap(last, round) {
		return false
	}
	chunks := int(round & 0xff)
	c.task.do(Span{c.items * chunk / chunks, c.items * (chunk + 1) / chunks, worker})
	return true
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
	workers := min(c.workers, items/grain)
	chunks := workers * min(chunksPerWorker, items/grain/workers)
	l.owner, l.method = owner, method
	c.task, c.items = l, items
	c.done.Store(0)
	round := (c.round.Load()>>16+1)<<16 | uint64(workers)<<8 | uint64(chunks)
	c.round.Store(round)
	c.work(round, 0)
	for spins := 1; c.done.Load() != uint64(chunks); spins++ {
		if spins%spinsPerYield == 0 {
			runtime.Gosched()
		}
	}
}
