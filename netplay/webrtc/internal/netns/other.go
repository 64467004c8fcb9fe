//go:build !linux

package netns

import (
	"errors"
	"os/exec"
	"testing"
)

var errNotLinux = errors.New("this is not Linux")

func slowCable(testing.TB, string, string, Line) error { return errNotLinux }

func isolate(*exec.Cmd) error { return errNotLinux }

func bind(*exec.Cmd, bool) {}
