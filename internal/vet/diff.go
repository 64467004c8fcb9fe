package vet

import (
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
)

// Diff shows the change as a unified diff, with its path taken from a directory.
func (c Change) Diff(dir string) string {
	name := c.Path
	if short, err := filepath.Rel(dir, name); err == nil {
		name = filepath.ToSlash(short)
	}
	return udiff.Unified("a/"+name, "b/"+name, string(c.Old), string(c.New))
}
