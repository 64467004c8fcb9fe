//go:build !linux

package job

import "os/exec"

func start(cmd *exec.Cmd, _ bool) error { return cmd.Start() }
