package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Library is the path of the module under guard.
const Library = "github.com/lockstep/lockstep"

// Tree is the checkout, as seen from a guard's package.
var Tree = Must(filepath.Abs("../.."))

// Go is the go command.
var Go = Program{Args: []string{"go"}}

// Setting returns a variable that a step of .ci/run sets.
func Setting(t *testing.T, name, step string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Fatalf("%s is not set; run these tests with .ci/run %s", name, step)
	}
	return value
}

// Module copies a directory of the tree to dir, and makes it a user's module that requires the library in another.
// Its dependencies have that library's own versions.
func Module(t *testing.T, dir, source, library string) string {
	t.Helper()
	Must(0, os.CopyFS(dir, os.DirFS(filepath.Join(Tree, source))))
	// A relative path means the same to Wine.
	mod := fmt.Sprintf("module example.com/game\n\ngo 1.26.0\n\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %q\n", Library, Must(filepath.Rel(dir, library)))
	Write(filepath.Join(dir, "go.mod"), mod)
	Write(filepath.Join(dir, "go.sum"), Read(filepath.Join(library, "go.sum")))
	Go.In(dir).Run(t, "list", "-mod=mod", "-deps", ".")
	return dir
}

// Build compiles the package in dir to a file.
func Build(t *testing.T, file, dir string, env ...string) Program {
	t.Helper()
	Program{Args: Go.Args, Dir: dir, Env: env}.Run(t, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", file, ".")
	return Program{Args: []string{file}}
}

// Write replaces a file's text.
func Write(path, text string) { Must(0, os.WriteFile(path, []byte(text), 0o600)) }
