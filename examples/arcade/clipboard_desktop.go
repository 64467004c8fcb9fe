//go:build !js

package main

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// Ebitengine has no clipboard, so the system's own programs are used.
func clipboardCommands() (copying, pasting []string) {
	switch {
	case runtime.GOOS == "darwin":
		return []string{"pbcopy"}, []string{"pbpaste"}
	case runtime.GOOS == "windows":
		return []string{"clip"}, []string{"powershell", "-NoProfile", "-Command", "Get-Clipboard"}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return []string{"wl-copy"}, []string{"wl-paste"}
	}
	return []string{"xclip", "-selection", "clipboard"}, []string{"xclip", "-selection", "clipboard", "-o"}
}

const clipboardTimeout = 3 * time.Second

func copyText(text string) (copied bool) {
	ctx, cancel := context.WithTimeout(context.Background(), clipboardTimeout)
	defer cancel()
	args, _ := clipboardCommands()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin = strings.NewReader(text)
	return cmd.Run() == nil
}

func pasteText() (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), clipboardTimeout)
	defer cancel()
	_, args := clipboardCommands()
	text, err := exec.CommandContext(ctx, args[0], args[1:]...).Output()
	if err != nil {
		return "", problem("Copy something first, or drop a file on this window. The clipboard is read with " + args[0] + ", which must be installed.")
	}
	return string(text), nil
}
