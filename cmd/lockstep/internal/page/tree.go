package page

import (
	"slices"
	"strconv"

	"github.com/lockstep/lockstep/state"
)

// node is a step of some paths that differ.
type node struct {
	Name       string
	Difference *state.Difference
	Children   []*node
	Leaves     int
	Open       bool
}

// Below this many values every branch starts open; above it only the first of each level does.
const openLeaves = 12

func newTree(differences []state.Difference) []*node {
	root := &node{}
	for i := range differences {
		at := root
		for _, step := range steps(differences[i].Path) {
			k := slices.IndexFunc(at.Children, func(n *node) bool { return n.Name == step && n.Difference == nil })
			if k < 0 {
				k, at.Children = len(at.Children), append(at.Children, &node{Name: step})
			}
			at = at.Children[k]
			at.Leaves++
		}
		if at.Children != nil { // a slice's length differs, and so do its elements
			at.Children = append(at.Children, &node{Name: "(itself)", Leaves: 1})
			at = at.Children[len(at.Children)-1]
		}
		at.Difference = &differences[i]
	}
	root.tidy(len(differences) <= openLeaves)
	return root.Children
}

// tidy joins each step that has no siblings to the one before it.
func (n *node) tidy(allOpen bool) {
	for i, child := range n.Children {
		for len(child.Children) == 1 {
			only := child.Children[0]
			child.Name, child.Difference, child.Children = child.Name+only.Name, only.Difference, only.Children
		}
		child.Open = allOpen || i == 0
		child.tidy(allOpen)
	}
}

// steps splits units[7].pos before each dot and bracket that is not inside a key.
func steps(path string) (list []string) {
	start, depth := 0, 0
	for at := 0; at < len(path); at++ {
		if c := path[at]; depth == 0 && at > start && (c == '.' || c == '[') {
			list, start = append(list, path[start:at]), at
		}
		switch path[at] {
		case '"':
			if quoted, err := strconv.QuotedPrefix(path[at:]); err == nil {
				at += len(quoted) - 1
			}
		case '[', '(':
			depth++
		case ']', ')':
			depth--
		}
	}
	return append(list, path[start:])
}
