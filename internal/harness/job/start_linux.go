package job

import (
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// start must run on a goroutine that ends after the command does. It keeps that goroutine's thread,
// since a child inherits the thread's CPUs and is killed when the thread ends.
func start(cmd *exec.Cmd, oneCPU bool) error {
	runtime.LockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	var allowed, one unix.CPUSet
	if oneCPU && unix.SchedGetaffinity(0, &allowed) == nil {
		for cpu := 0; one.Count() == 0 && cpu < 1024; cpu++ {
			if allowed.IsSet(cpu) {
				one.Set(cpu)
			}
		}
		_ = unix.SchedSetaffinity(0, &one) // without it, only runtime.NumCPU stays the same
	}
	return cmd.Start()
}
