package job

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// RunChild runs a command that must not outlive this process, even if that is killed. The command must call EndWithParent.
func RunChild(cmd *exec.Cmd) error {
	done := make(chan error)
	go func() {
		err := start(cmd, false)
		if err == nil {
			err = cmd.Wait()
		}
		done <- err
	}()
	return <-done
}

// EndWithParent makes this process exit when its parent has gone, on the systems where the parent cannot arrange that.
func EndWithParent() {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" && runtime.GOARCH != "wasm" {
		go exitWhenOrphaned(os.Getppid())
	}
}

func exitWhenOrphaned(parent int) {
	const adopter = 1 // the parent from the start, if the real one was already gone
	for parent != adopter && os.Getppid() == parent {
		time.Sleep(pollInterval)
	}
	os.Exit(1)
}
