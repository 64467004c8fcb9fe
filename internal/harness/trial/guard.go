package trial

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Catch runs work, and describes a panic in it.
func Catch(marker *job.Marker, work func()) (crash *job.Crash) {
	defer func() {
		if r := recover(); r != nil {
			at, _ := marker.Position()
			marker.Leave()
			crash = &job.Crash{At: at, Problem: "panics", Detail: fmt.Sprint(r), Stack: report.ParseStack(string(debug.Stack()))}
		}
	}()
	work()
	return nil
}

const (
	watchInterval = 50 * time.Millisecond
	// New may load a large level.
	newAllowance = 6
	// An endless loop that appends would exhaust the machine before its time was up.
	maxGrowthInOneCall = 4 << 30
)

// Supervise runs work on a goroutine of its own. If one call into the game takes too long,
// it returns while that goroutine still runs, since Go cannot stop one.
func Supervise(marker *job.Marker, timeout time.Duration, work func()) *job.Crash {
	done, header := make(chan *job.Crash, 1), make(chan string, 1)
	go func() {
		id, _, _ := strings.Cut(string(debug.Stack()), "[")
		header <- id
		var crash *job.Crash
		returned := false
		defer func() {
			if !returned {
				at, _ := marker.Position()
				crash = &job.Crash{At: at, Problem: "ends its goroutine", Stack: report.ParseStack(string(debug.Stack()))}
			}
			done <- crash
		}()
		crash, returned = Catch(marker, work), true
	}()
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	// Time is counted in polls, so that a suspended machine does not look like an endless loop.
	var last job.Position
	var waited time.Duration
	var heapBefore uint64
	for {
		select {
		case crash := <-done:
			return crash
		case <-ticker.C:
		}
		at, inGame := marker.Position()
		if waited += watchInterval; !inGame || at != last {
			last, waited, heapBefore = at, 0, HeapSize()
			continue
		}
		limit := timeout
		if at.Hook == report.New {
			limit *= newAllowance
		}
		if waited > limit {
			return &job.Crash{At: at, Problem: fmt.Sprintf("%s within %v", report.DidNotReturn, limit), Stack: stackOf(<-header)}
		}
		if HeapSize() > heapBefore+maxGrowthInOneCall {
			return &job.Crash{At: at, Problem: "took 4 GiB of memory " + report.WithoutReturning, Stack: stackOf(<-header)}
		}
	}
}

// HeapSize returns the bytes that objects take, dead or alive.
func HeapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func stackOf(header string) []report.Frame {
	all := make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if strings.HasPrefix(stack, header) {
			return report.ParseStack(stack)
		}
	}
	return nil
}
