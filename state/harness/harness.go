// Package harness lets lockstep inspect look into a capture. It is public only because the format's reader is
// private to package state. Do not call it yourself.
package harness

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/find"
	"github.com/lockstep/lockstep/state/internal/inspect"
)

type (
	// Tree finds single values in a capture.
	Tree = inspect.Tree
	// Node is one line of a Tree.
	Node = inspect.Node
	// Place is one step of a path.
	Place = inspect.Place
	// Stretch remembers what has changed over some ticks.
	Stretch = inspect.Stretch
)

// NewTree reads the bytes of a capture, and keeps them.
func NewTree(capture []byte) (*Tree, error) { return inspect.NewTree(capture) }

// NewStretch starts at a state.
func NewStretch(first *Tree) *Stretch { return inspect.NewStretch(first) }

// Captures returns the struct of the variables that a sealed callback has captured. For any other function it is not valid.
func Captures(function reflect.Value) reflect.Value { return find.Captures(function) }
