// Package inspect prints and compares stored states.
package inspect

import (
	"github.com/lockstep/lockstep/state/internal/wire"
)

// homes gives every block the one path that a programmer would call its own: units[3], and not selected,
// which may point elsewhere on the next tick.
type homes struct {
	*wire.Image
	of    []home
	order []int          // of the blocks that have a home; a parent comes before its children
	keys  map[int]string // the steps to entries whose keys refer to blocks, by the key's offset

	references []int
	waiting    [ranks][]edge
}

type home struct {
	found   bool
	parent  int
	slot    int        // the offset of the reference in the records
	step    string     // from the parent
	ref     *wire.Path // of the reference
	path    *wire.Path // of the block
	indexed bool
}

// An edge is a reference, or with no value, a map whose entries are yet to be looked at.
type edge struct {
	from, to int
	value    wire.Value
}

// The ranks of edges, from the best claim to a block down.
const (
	owns = iota
	refers
	pointsInside
	holdsKeys
	ranks
)

func findHomes(im *wire.Image) *homes {
	h := &homes{Image: im, of: make([]home, len(im.Blocks)), keys: map[int]string{}, references: countReferences(im)}
	for n := 1; n <= len(im.Roots); n++ {
		h.of[n] = home{found: true, step: im.Roots[n-1].Name, path: im.RootPath(n), ref: im.RootPath(n)}
		h.order = append(h.order, n)
		h.expand(n)
	}
	for rank := 0; rank < ranks; {
		if len(h.waiting[rank]) == 0 {
			rank++
			continue
		}
		e := h.waiting[rank][0]
		if h.waiting[rank] = h.waiting[rank][1:]; rank == holdsKeys {
			h.expandParts(e.to)
		} else if !h.of[e.to].found {
			h.settle(e)
		}
		rank = 0
	}
	return h
}

func countReferences(im *wire.Image) []int {
	references := make([]int, len(im.Blocks))
	for n := 1; n < len(im.Blocks); n++ {
		im.Blocks[n].Leaves(wire.IsIndirect, func(v wire.Value) bool {
			references[target(im, v)]++
			return true
		})
	}
	return references
}

func (h *homes) target(v wire.Value) int { return target(h.Image, v) }

// target returns the block that an indirect record leads to, or 0.
func target(im *wire.Image, v wire.Value) int {
	switch v.Type.Kind {
	case wire.String:
		return 0
	case wire.Interface:
		v.At += 8
	}
	return im.Block(v)
}

func (h *homes) settle(e edge) {
	parent := h.owner(e.from)
	local := h.descend(nil, h.of[parent].indexed, e.from, e.value)
	ref := h.descend(h.of[parent].path, h.of[parent].indexed, e.from, e.value)
	path, indexed := h.Enter(ref, e.value)
	h.of[e.to] = home{true, parent, e.value.At, local.String(), ref, path, indexed}
	h.order = append(h.order, e.to)
	h.expand(e.to)
}

// owner returns the map that a block of entries belongs to, or the block itself.
func (h *homes) owner(n int) int {
	if h.Blocks[n].Role == wire.AsEntries {
		return h.Blocks[n].Parent
	}
	return n
}

func (h *homes) descend(path *wire.Path, indexed bool, n int, v wire.Value) *wire.Path {
	path, _ = h.Descend(path, indexed, n, v.At, v.Type, h.keyStep)
	return path
}

func (h *homes) keyStep(key wire.Value) string {
	if step, named := h.keys[key.At]; named {
		return step
	}
	return h.KeyStep(key)
}

func (h *homes) expand(n int) {
	if b := &h.Blocks[n]; b.Role == wire.AsMap && b.More != 0 {
		h.waiting[holdsKeys] = append(h.waiting[holdsKeys], edge{to: n})
		return
	}
	h.expandParts(n)
}

func (h *homes) expandParts(first int) {
	for n, b := range h.Parts(first) {
		for i := 0; b.HoldsEntries() && b.Type.Key.Indirect && b.Type.Key.Kind != wire.String && b.Size() > 0 && i < b.Count; i++ {
			key, _ := b.Entry(i)
			h.keys[key.At] = "[" + h.Literal(key, h.nameIfKnown) + "]"
		}
		b.Leaves(wire.IsIndirect, func(v wire.Value) bool {
			if to := h.target(v); to != 0 && !h.of[to].found {
				rank := h.rank(b, v, to)
				h.waiting[rank] = append(h.waiting[rank], edge{n, to, v})
			}
			return true
		})
	}
}

func (h *homes) rank(from *wire.Block, v wire.Value, to int) int {
	switch {
	case h.isInside(to):
		return pointsInside
	case h.references[to] == 1, from.Role == wire.AsData && v.Type == from.Type, from.Role == wire.AsMap && v.Type == from.Type.Elem:
		return owns
	}
	return refers
}

// isInside reports whether all of a block is part of another.
func (h *homes) isInside(n int) bool {
	b := &h.Blocks[n]
	return b.Host != 0 && !b.Shared && b.Offset <= h.Blocks[b.Host].Size()-b.Size()
}

// hostPath returns the path of the place in another block at which block n starts.
func (h *homes) hostPath(n int) string {
	b := &h.Blocks[n]
	host := &h.of[b.Host]
	start := h.Blocks[b.Host].Start
	path, _ := h.Descend(host.path, host.indexed, b.Host, start+min(b.Offset, wire.MaxSize-start), b.Type, h.keyStep)
	return path.String()
}

func (h *homes) nameIfKnown(v wire.Value) string {
	n := h.Block(v)
	switch b := &h.Blocks[n]; {
	case b.Shared:
		return h.SharedName(v)
	case b.Role == wire.AsRoot:
		return "&" + h.of[n].path.String()
	case h.isInside(n) && h.of[b.Host].found:
		return wire.Reference(v.Type, h.hostPath(n), b.Count)
	case h.of[n].found:
		return h.of[n].ref.String()
	}
	return ""
}

// isOwner reports whether v is the reference that its block is printed under.
func (h *homes) isOwner(v wire.Value) bool {
	n := h.target(v)
	b := &h.Blocks[n]
	return n != 0 && b.Role != wire.AsRoot && !b.Shared && !h.isInside(n) && h.of[n].slot == v.At
}
