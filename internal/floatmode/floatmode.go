// Package floatmode detects threads that treat subnormal floats as zero.
//
// Go never sets that mode and never clears it. C code can, and a library linked with -ffast-math does so as it loads.
package floatmode

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// ErrFlushes is the error of every check here.
var ErrFlushes = errors.New("a thread of this process has flush-to-zero or denormals-are-zero turned on, " +
	"so very small floats give other results than on other machines; a C library built with -ffast-math or -Ofast does that as it loads: " +
	"rebuild it without that flag, or restore the mode with fesetenv after the call that changes it")

// CheckThread looks at the calling thread.
func CheckThread() error {
	// The first result is subnormal, and so is the second's operand. Bits are compared, since == obeys the mode too.
	if math.Float64bits(multiply(0x1p-1022, 0.5)) == 0 || math.Float64bits(multiply(0x1p-1074, 0x1p60)) == 0 {
		return ErrFlushes
	}
	return nil
}

// It is not inlined, or the constants would be folded.
//
//go:noinline
func multiply(x, y float64) float64 { return x * y }

// spareThreads bounds how many threads beyond GOMAXPROCS are visited, since a visit may create them.
const spareThreads = 16

// CheckThreads also looks at the idle threads, to which the scheduler may move the caller at any time.
func CheckThreads() error {
	if err := CheckThread(); err != nil || runtime.GOARCH == "wasm" {
		return err
	}
	threads, _ := runtime.ThreadCreateProfile(nil)
	var arrived, done sync.WaitGroup
	var flushes atomic.Bool
	threads = min(threads, runtime.GOMAXPROCS(0)+spareThreads)
	arrived.Add(threads)
	for range threads {
		done.Go(func() {
			// Each keeps its thread until all have one, so no two see the same.
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			if CheckThread() != nil {
				flushes.Store(true)
			}
			arrived.Done()
			arrived.Wait()
		})
	}
	if done.Wait(); flushes.Load() {
		return ErrFlushes
	}
	return nil
}

var startedClean atomic.Bool

// CheckAtStart is CheckThreads until that has passed once, and then the much cheaper CheckThread.
func CheckAtStart() error {
	if startedClean.Load() {
		return CheckThread()
	}
	err := CheckThreads()
	startedClean.Store(err == nil)
	return err
}
