package trial

import (
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// clockIsCoarse is set where time.Now moves in steps longer than a tick: here, of up to 15.6 ms.
const clockIsCoarse = true

var (
	kernel  = windows.NewLazySystemDLL("kernel32.dll")
	counter = kernel.NewProc("QueryPerformanceCounter")

	countsPerSecond = sync.OnceValue(func() int64 { return query(kernel.NewProc("QueryPerformanceFrequency")) })
)

func query(proc *windows.LazyProc) (n int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&n))) // neither call can fail
	return n
}

// A stopwatch measures times too short for the system's clock.
type stopwatch struct{ began int64 }

func startStopwatch() stopwatch { return stopwatch{query(counter)} }

func (s stopwatch) elapsed() time.Duration {
	counts := query(counter) - s.began
	return time.Duration(float64(counts) * float64(time.Second) / float64(countsPerSecond()))
}
