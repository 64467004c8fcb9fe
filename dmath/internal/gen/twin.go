package main

import (
	"os"
	"path/filepath"
	"strings"
)

// float32Twin returns a file of dmath rewritten for package f32. A generic
// type would spare the copy, but its aliases would hide their methods from the
// documentation and put an internal name into every state dump.
func float32Twin(root, name string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		return nil, err
	}
	narrow := strings.NewReplacer("package dmath", "package f32", "float64", "float32")
	return []byte(narrow.Replace(string(source))), nil
}
