//go:build !js

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// store is a directory.
type store struct{ dir string }

func openStore(dir string) (*store, error) {
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return nil, errors.New("there is no configuration directory to keep replays in; name one with --dir")
		}
		dir = filepath.Join(config, "lockstep-arcade")
	}
	return &store{dir}, os.MkdirAll(dir, 0o755)
}

// brokenFile tells its writer why it could not be made, so that a game goes on without it.
type brokenFile struct{ err error }

func (f brokenFile) Write([]byte) (int, error) { return 0, f.err }
func (f brokenFile) Close() error              { return nil }

func (s *store) create(name string) io.WriteCloser {
	file, err := os.Create(filepath.Join(s.dir, name))
	if err != nil {
		return brokenFile{err}
	}
	return file
}

func (s *store) read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(s.dir, name)) }

func (s *store) names() (names []string) {
	entries, _ := os.ReadDir(s.dir) // then there is nothing to list
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (s *store) export(name string) string { return "It is in " + filepath.Join(s.dir, name) }

func announce(string) {}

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
		return "", errors.New("the clipboard could not be read with " + args[0] + "; install that, or drop a file with the text on this window")
	}
	return string(text), nil
}
