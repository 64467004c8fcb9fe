// Package parallel runs loops on all cores, with a result that does not depend on how many there are.
//
// A loop is cut into chunks of a size that the game fixes. Each chunk has its own random numbers, and results are
// combined in the order of the chunks. What is left to the game is that no chunk writes what another reads or
// writes; the race detector checks that.
package parallel

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Loop describes a loop over the items from 0 to Items-1.
type Loop struct {
	Items int
	// ChunkSize is how many items a worker takes at a time; 0 means 256. Changing it changes the results.
	ChunkSize int
	// Seed picks the chunks' random numbers. Draw a new one for each loop, from a generator in the state.
	Seed uint64
	// Workers is the most goroutines to use; 0 means GOMAXPROCS. It never changes the results.
	Workers int
}

// Chunk is the items from Start up to, but not including, End.
type Chunk struct {
	Index      int
	Start, End int

	seed uint64
}

// Rand returns a new generator at the start of this chunk's own stream.
func (c Chunk) Rand() *rand.Rand {
	// A PCG's streams from neighbouring seeds are related, so the seeds are scattered first.
	high := scatter(c.seed + scatter(uint64(c.Index)+1))
	return rand.New(rand.NewPCG(high, scatter(high^c.seed)))
}

func scatter(x uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	for range 3 {
		x *= golden
		x ^= x >> 32
	}
	return x
}

// Panic is what a loop panics with when a chunk has. Every other chunk still runs, and the first by index is the
// one passed on, so even a failure is the same on every machine.
type Panic struct {
	Chunk int
	Value any    // nil if the chunk ended its goroutine
	Stack string // of the chunk
}

func (p *Panic) Error() string {
	if p.Value == nil {
		return fmt.Sprintf("parallel: chunk %d ended its goroutine\n%s", p.Chunk, p.Stack)
	}
	return fmt.Sprintf("parallel: chunk %d: %v\n%s", p.Chunk, p.Value, p.Stack)
}

// Unwrap returns the Value if it is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Value.(error)
	return err
}

func (l Loop) chunks() (count, size int) {
	if l.Items < 0 || l.ChunkSize < 0 || l.Workers < 0 {
		panic(fmt.Sprintf("parallel: the Items, ChunkSize and Workers of %+v cannot be negative", l))
	}
	size = cmp.Or(l.ChunkSize, 256)
	return l.Items/size + min(l.Items%size, 1), size
}

// For calls body once for each chunk, in no fixed order, and returns when all have ended. Loops may be nested.
func For(loop Loop, body func(Chunk)) {
	count, size := loop.chunks()
	r := &run{loop: loop, body: body, count: count, size: size}
	r.pending.Add(count)
	for range min(count, cmp.Or(loop.Workers, runtime.GOMAXPROCS(0))) - 1 {
		go r.work()
	}
	// For the chunks and not the workers: one that wakes late finds nothing to do, and delays nobody.
	r.work()
	r.wait()
	if r.failure != nil {
		panic(r.failure)
	}
}

// Reduce calls body for each chunk as [For] does, and combines the results from first to last:
// combine(combine(r0, r1), r2). With no items it returns the zero T.
func Reduce[T any](loop Loop, body func(Chunk) T, combine func(sofar, next T) T) (result T) {
	count, _ := loop.chunks()
	results := make([]T, count)
	For(loop, func(c Chunk) { results[c.Index] = body(c) })
	for i, next := range results {
		if i == 0 {
			result = next
		} else {
			result = combine(result, next)
		}
	}
	return result
}

type run struct {
	loop        Loop
	body        func(Chunk)
	count, size int

	taken, ended atomic.Int64
	pending      sync.WaitGroup

	mu      sync.Mutex
	failure *Panic
}

func (r *run) work() {
	for index := r.taken.Add(1) - 1; index < int64(r.count); index = r.taken.Add(1) - 1 {
		r.do(int(index))
	}
}

func (r *run) do(index int) {
	returned := false
	defer func() {
		if !returned {
			r.fail(&Panic{index, recover(), string(debug.Stack())})
		}
		r.ended.Add(1)
		r.pending.Done()
	}()
	start := index * r.size
	r.body(Chunk{index, start, start + min(r.size, r.loop.Items-start), r.loop.Seed})
	returned = true
}

func (r *run) fail(p *Panic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil || p.Chunk < r.failure.Chunk {
		r.failure = p
	}
}

// The last chunks end within microseconds, and waking from a sleep can take longer than a whole chunk.
const spins = 1 << 16

func (r *run) wait() {
	for range spins {
		if r.ended.Load() == int64(r.count) {
			break
		}
	}
	r.pending.Wait()
}
