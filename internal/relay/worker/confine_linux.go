package worker

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// CanConfine says whether [Confine] holds a process to its limit on this system.
const CanConfine = true

// The shell tells its process id and becomes the program. The score has the kernel kill it before the worker.
const announce = `echo 1000 2>/dev/null >/proc/self/oom_score_adj; echo $$ >"$0"; exec "$@"`

// Confine returns the command to run in place of args, and calls exceeded if its resident memory passes the limit
// before the context ends. scratch is the path of a file that it may write.
//
// It polls, because no resource limit fits a Go program: one on address space counts what the runtime only reserves,
// and one on data lets any single allocation through.
func Confine(ctx context.Context, args []string, scratch string, limit int64, exceeded func()) []string {
	_ = os.Remove(scratch) // it may not exist
	go func() {
		poll := time.NewTicker(10 * time.Millisecond)
		defer poll.Stop()
		for resident(scratch) <= limit {
			select {
			case <-ctx.Done():
				return
			case <-poll.C:
			}
		}
		exceeded()
	}()
	return append([]string{"/bin/sh", "-c", announce, scratch}, args...)
}

// resident returns 0 for a process that has not started, or has ended.
func resident(pidFile string) int64 {
	text, _ := os.ReadFile(pidFile)
	pid, whole := strings.CutSuffix(string(text), "\n")
	if !whole {
		return 0
	}
	var size, pages int64
	text, _ = os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}
