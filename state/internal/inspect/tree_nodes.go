package inspect

import (
	"math"
	"strings"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// Node is one line of a tree.
type Node struct {
	Path     string `json:"path"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Value    string `json:"value"`
	Children int    `json:"children"`
	Numeric  bool   `json:"numeric"`
	Link     string `json:"link,omitempty"` // the path of the object's own place, if this only refers to it
	Changed  bool   `json:"changed,omitempty"`
	Was      string `json:"was,omitempty"` // empty if it was not there
}

// Children returns some of the children of the value at a path, and how many there are. The empty path is the state.
// Those that differ from before, which may be nil, are marked.
func (t *Tree) Children(path string, from, count int, before *Tree) (nodes []Node, total int) {
	children, earlier := t.listAt(path), list{}
	if before != nil {
		earlier = before.listAt(path)
	}
	for i := max(0, from); i < children.len && len(nodes) < count; i++ {
		step, s := children.step(i), t.follow(children.value(i))
		node := t.node(path, step, s)
		if j, found := earlier.find(step); !found {
			node.Changed = before != nil
		} else if was := before.follow(earlier.value(j)); before.digest(was) != t.digest(s) {
			node.Changed, node.Was = true, before.text(was)
		}
		nodes = append(nodes, node)
	}
	return nodes, children.len
}

func (t *Tree) listAt(path string) list {
	if path == "" {
		return t.top()
	}
	if s, _, found := t.at(t.steps(path)); found {
		return t.children(s)
	}
	return list{}
}

func (t *Tree) node(parent, step string, s spot) Node {
	node := Node{
		Path: joined([]string{parent, step}), Name: strings.TrimPrefix(step, "."),
		Type: t.im.TypeName(s.named), Value: t.text(s), Children: t.children(s).len,
	}
	if _, isCallback := s.named.Callback(); isCallback {
		node.Type = "func"
	}
	node.Numeric = !math.IsNaN(t.number(s, node.Value)) || s.Type.Kind == wire.Float32 || s.Type.Kind == wire.Float64
	if home := t.link(s.via); home != "" {
		node.Link = joined(t.steps(home))
		if node.Link == "" {
			node.Link = rootName
		}
	}
	return node
}

// Limits on a search.
const (
	maxSearched    = 3_000_000
	maxSearchDepth = 200
)

type searcher struct {
	*Tree
	text        string
	limit, left int
	found       []Node
	cut         bool
}

// Search returns up to limit values whose path or value has the text, in either case, and whether it left any out.
func (t *Tree) Search(text string, limit int) (found []Node, cut bool) {
	s := searcher{Tree: t, text: strings.ToLower(text), limit: limit, left: maxSearched}
	s.among(t.top(), "", false, 0)
	return s.found, s.cut
}

// among does not list the children of a path that matched for their paths too.
func (s *searcher) among(children list, parent string, matched bool, depth int) {
	for i := range children.len {
		if s.left--; s.left < 0 || len(s.found) == s.limit || depth == maxSearchDepth {
			s.cut = true
			return
		}
		step, at := children.step(i), s.follow(children.value(i))
		path, inner := joined([]string{parent, step}), s.children(at)
		matches := matched || strings.Contains(strings.ToLower(path), s.text)
		if matches && !matched || at.Type.Kind <= wire.String && strings.Contains(strings.ToLower(s.im.Scalar(at.Value)), s.text) {
			node := s.node(parent, step, at)
			node.Name = node.Path
			s.found = append(s.found, node)
		}
		if inner.len > 0 && s.link(at.via) == "" {
			s.among(inner, path, matches, depth+1)
		}
	}
}
