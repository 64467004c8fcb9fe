//go:build !linux && !windows

package job

import "os/exec"

// start leaves it to the child to end with this process. See EndWithParent.
func start(cmd *exec.Cmd, _ bool) error { return cmd.Start() }
