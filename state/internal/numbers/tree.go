package numbers

import (
	"strconv"

	"github.com/lockstep/lockstep/state/internal/wire"
)

// node is a place that states have had.
type node struct {
	path, class, holder string
	summed              bool

	field  int32 // its own number's index, or noField
	parts  []*node
	keyed  map[uint64]*node // by a map's key, or by the type in an interface
	rest   *node
	memo   memo
	isFlat bool // it has no references, so that its parts are always the same
	quiet  bool // it is flat, and all its numbers are ignored
}

const noField = -1

// newNode returns nil once there are too many.
func (r *Reader) newNode(holder *node, step, classStep string, t *wire.Type) *node {
	if r.nodes >= maxNodes {
		return nil
	}
	r.nodes++
	return &node{path: holder.path + step, class: holder.class + classStep, holder: holder.path, summed: holder.summed, field: noField, isFlat: !t.Indirect}
}

func (n *node) part(i int) *node {
	if i < len(n.parts) {
		return n.parts[i]
	}
	return nil
}

func (r *Reader) addPart(n *node, i int, step, classStep string, t *wire.Type) *node {
	part := r.newNode(n, step, classStep, t)
	if part != nil {
		n.parts = append(n.parts, make([]*node, max(0, i+1-len(n.parts)))...)
		n.parts[i] = part
	}
	return part
}

func (r *Reader) element(n *node, i int, t *wire.Type) *node {
	// The other nodes are for what turns up later in a match.
	if part := n.part(i); part != nil || r.nodes >= maxNodes/2 || i >= ownElements && r.nodes >= maxNodes/4 {
		return part
	}
	return r.addPart(n, i, "["+strconv.Itoa(i)+"]", "[]", t)
}

func (r *Reader) restOf(n *node, t *wire.Type) *node {
	if n.rest == nil {
		if n.rest = r.newNode(n, "[*]", "[]", t); n.rest != nil {
			n.rest.summed = true
		}
	}
	return n.rest
}

func (r *Reader) addKeyed(n *node, key uint64, step, classStep string, t *wire.Type) *node {
	part := r.newNode(n, step, classStep, t)
	if part != nil {
		if n.keyed == nil {
			n.keyed = map[uint64]*node{}
		}
		n.keyed[key] = part
	}
	return part
}

// Ignore implements [search.NumberReader].
func (r *Reader) Ignore(ignored []bool) {
	r.top.hush(ignored)
	r.isSameChoice = false
}

func (n *node) hush(ignored []bool) (quiet bool) {
	if n == nil {
		return true
	}
	quiet = n.field == noField || int(n.field) < len(ignored) && ignored[n.field]
	for _, part := range n.parts {
		quiet = part.hush(ignored) && quiet
	}
	for _, part := range n.keyed {
		part.hush(ignored)
	}
	n.quiet = n.rest.hush(ignored) && quiet && n.isFlat
	return n.quiet
}
