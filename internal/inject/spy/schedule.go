package spy

import (
	"reflect"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const maxSettle = 200 * time.Millisecond

var settling atomic.Bool

// Hold comes before a statement that starts a goroutine, or after one that wakes it. Its result is for Settle.
// Pinned, it leaves one processor: a new goroutine then cannot get ahead, and the scheduler's counts are exact.
func Hold(site int) (processors int) {
	if !hit(site) || !settling.CompareAndSwap(false, true) {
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
	defer settling.Store(false)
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

var readyCase atomic.Int64

// Case stands for the channel in case number i of a select. Pinned, it turns off the cases after the first that
// is ready. Only a buffered channel can be seen to be ready without using it.
func Case[C any](site, i int, sends bool, channel C) (pinned C) {
	if !hit(site) {
		return channel
	}
	if i == 0 {
		readyCase.Store(0)
	}
	if readyCase.Load() == int64(site)+1 {
		return pinned
	}
	if c := reflect.ValueOf(channel); sends && c.Len() < c.Cap() || !sends && c.Len() > 0 {
		readyCase.Store(int64(site) + 1)
	}
	return channel
}
