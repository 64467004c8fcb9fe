//go:build !linux

package netns

import (
	"errors"
	"os/exec"
)

func isolate(*exec.Cmd) error { return errors.New("this is not Linux") }

func bind(*exec.Cmd, bool) {}
