package spy

import (
	"reflect"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"time"
)

const maxSettle = 200 * time.Millisecond

// hookGoroutine is the one that runs the game's hooks. Only it waits for the others, or they would wait for each other.
var hookGoroutine atomic.Value

func init() { hookGoroutine.Store(goroutineName()) } // for package variables

func goroutineName() string {
	header := make([]byte, 32)
	name, _, _ := strings.Cut(string(header[:runtime.Stack(header, false)]), "[")
	return name
}

var (
	// unordered is set once goroutines have been left to the scheduler.
	unordered atomic.Bool
	// counters is the goroutine that last used each count of a pin, since the hook began.
	counters map[any]string
)

// noteCounting is for a pin whose answer depends on how many came before it. The caller holds mu.
func noteCounting(count any) {
	if !unordered.Load() || log.Contended {
		return
	}
	if counters == nil {
		counters = map[any]string{}
	}
	name := goroutineName()
	log.Contended, counters[count] = counters[count] != "" && counters[count] != name, name
}

// Hold comes before a statement that starts a goroutine, or after one that wakes it. Its result is for Settle.
// Pinned, it leaves one processor: a new goroutine then cannot get ahead, and the scheduler's counts are exact.
func Hold(site int) (processors int) {
	if !hit(site) {
		unordered.Store(true)
		return 0
	}
	if goroutineName() != hookGoroutine.Load() {
		return 0
	}
	return runtime.GOMAXPROCS(1)
}

// Settle waits until the other goroutines have ended or blocked, so that they run one at a time and in order.
// Running them inline instead would deadlock on a channel.
func Settle(processors int) {
	if processors == 0 {
		return
	}
	defer runtime.GOMAXPROCS(processors)
	samples := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	for quiet, began := 0, time.Now(); quiet < 2 && time.Since(began) < maxSettle; {
		runtime.Gosched()
		metrics.Read(samples)
		if quiet++; samples[0].Value.Uint64()+samples[1].Value.Uint64() > 1 {
			quiet = 0
		}
	}
}

// Settled stands for a channel that is received from. The last receive may have woken its sender.
func Settled[C any](site int, channel C) C {
	Settle(Hold(site))
	return channel
}

// OneWorker stands for a parallel.Loop. Values can be given only if its chunks run in one order.
func OneWorker[L any](site int, loop L) L {
	if hit(site) || config.Gives {
		valueOf(&loop).FieldByName("Workers").SetInt(1)
	} else {
		unordered.Store(true)
	}
	return loop
}

// Case stands for the channel in case number i of a select. Pinned, it turns off the cases after the first that
// is ready, which it notes in chosen. A send on an unbuffered channel cannot be seen to be ready.
func Case[C any](site, i int, chosen *bool, sends bool, channel C) (pinned C) {
	if !hit(site) {
		return channel
	}
	if i > 0 && *chosen {
		return pinned
	}
	c := reflect.ValueOf(channel)
	ready := sends && c.Len() < c.Cap() || !sends && c.Len() > 0
	// Only a receive shows a channel that is closed or has a sender waiting. What it takes is passed on in another.
	if !ready && !sends {
		value, open := c.TryRecv()
		if ready = value.IsValid(); open {
			relay := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, value.Type()), 1)
			relay.Send(value)
			channel = relay.Convert(c.Type()).Interface().(C)
		}
	}
	*chosen = ready
	return channel
}
