//go:build !js

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// directory is the desktop's volume.
type directory string

func openStore(dir string) (*store, error) {
	if dir == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return nil, errors.New("there is no configuration directory to keep replays in; name one with --dir")
		}
		dir = filepath.Join(config, "lockstep-arcade")
	}
	return newStore(directory(dir), false), os.MkdirAll(dir, 0o755)
}

func (d directory) path(name string) string { return filepath.Join(string(d), name) }

func diskError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w: %w", errStorageFull, err)
	}
	return fmt.Errorf("%w: %w", errStorageRefused, err)
}

func (d directory) read(name string) ([]byte, error) {
	data, err := os.ReadFile(d.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return data, diskError(err)
}

func (d directory) write(name string, data []byte) error {
	partial := d.path(fmt.Sprintf("%s.%d.partial", name, os.Getpid()))
	err := os.WriteFile(partial, data, 0o644)
	if err == nil {
		err = os.Rename(partial, d.path(name))
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
	}
	return diskError(err)
}

func (d directory) extend(name string, offset int, data []byte) error {
	file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return diskError(err)
	}
	_, err = file.WriteAt(data, int64(offset))
	return diskError(errors.Join(err, file.Close()))
}

func (d directory) remove(name string) error {
	if err := os.Remove(d.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return diskError(err)
	}
	return nil
}

func (d directory) names() (names []string, err error) {
	entries, err := os.ReadDir(string(d))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, diskError(err)
}

func (d directory) export(name string, data []byte) (where string, err error) {
	if stored, readErr := d.read(name); readErr != nil || !bytes.Equal(stored, data) {
		err = d.write(name, data)
	}
	return "The file is " + d.path(name), err
}
