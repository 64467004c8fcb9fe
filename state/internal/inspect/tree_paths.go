package inspect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

const rootName = "(root)"

// keptSteps look like type assertions, but lead to values of their own.
var keptSteps = []string{".(generation)", ".(status)", wire.KeyItself}

// steps splits a path as a dump, a diff or a person writes it. Pointers and interfaces are followed without being asked.
func (t *Tree) steps(path string) (steps []string) {
	path = strings.TrimSpace(path)
	if inner, isLength := strings.CutPrefix(path, "len("); isLength {
		path = inner
	}
	for path != "" {
		name, taken := t.variableAt(path), 1
		switch {
		case len(steps) == 0 && name != "":
			steps, taken = append(steps, "."+name), len(name)
		case strings.HasPrefix(path, rootName):
			if taken = len(rootName); path == rootName && t.parts(t.follow(t.im.Blocks[1].Elem(0)).Value).len == 0 {
				steps = append(steps, "."+rootName)
			}
		case path[0] == '[' || strings.HasPrefix(path, ".("):
			if taken = bracketed(path); path[0] == '[' || slices.Contains(keptSteps, path[:taken]) {
				steps = append(steps, path[:taken])
			}
		case !strings.ContainsAny(path[:1], ".*&()"):
			taken = strings.IndexAny(path+".", ".[)")
			steps = append(steps, "."+path[:taken])
		}
		path = path[taken:]
	}
	return steps
}

// variableAt returns the name of the package variable that a path starts with, which may have dots of its own.
func (t *Tree) variableAt(path string) (name string) {
	for _, root := range t.im.Roots[1:] {
		if rest, ok := strings.CutPrefix(path, root.Name); ok && len(root.Name) > len(name) && (rest == "" || strings.ContainsAny(rest[:1], ".[)")) {
			name = root.Name
		}
	}
	return name
}

// bracketed returns the length of the text up to the end of its first brackets.
func bracketed(text string) int {
	open := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '"' {
			quoted, _ := strconv.QuotedPrefix(text[i:]) // a quote with no end is one more letter
			i += max(0, len(quoted)-1)
		} else if c == '[' || c == '(' {
			open++
		} else if c == ']' || c == ')' {
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func joined(steps []string) string { return strings.TrimPrefix(strings.Join(steps, ""), ".") }

// Place is one step of a path: a child of the value at Parent.
type Place struct {
	Parent string `json:"parent"`
	Index  int    `json:"index"`
}

// Locate returns a path as the Tree writes it, and as many of its steps as the state has.
func (t *Tree) Locate(path string) (plain string, way []Place, found bool) {
	steps := t.steps(path)
	_, places, found := t.at(steps)
	children := t.top()
	for depth, i := range places {
		steps[depth] = children.step(i)
		way = append(way, Place{joined(steps[:depth]), i})
		children = t.children(t.follow(children.value(i)))
	}
	return joined(steps), way, found
}
