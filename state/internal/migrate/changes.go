package migrate

import (
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/state/internal/load"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// changeFinder goes through the types of a file, and never its values.
type changeFinder struct {
	*matcher
	queue  []placedPair
	seen   map[*pair]bool
	shapes map[[2]*wire.Type]bool
	listed map[string]bool
	Report
}

// Report is how the types of a target differ from a file's.
type Report struct {
	List       []string
	Uncompared []string // the stored fields that Compare passes over
	Shifted    bool     // equal values have other records, and so another checksum
}

type placedPair struct {
	*pair
	where    string
	embedded bool // the struct around it tells of its fields
}

// Changes lists how the types of the target differ from the file's.
// In a sample, a type that the target cannot find is gone. In a real state it may only be one that this match has not had.
func Changes(im *wire.Image, target load.Target, sample bool) Report {
	c := changeFinder{matcher: newMatcher(target.Compiler), seen: map[*pair]bool{}, shapes: map[[2]*wire.Type]bool{}, listed: map[string]bool{}}
	c.roots(im, target)
	for _, t := range im.Dynamic {
		if held := c.heldIn(anyType, t); held.pair != nil {
			if now := held.own.Wire.Name; now != t.Name {
				c.Shifted = true
				c.add("the type %s was named %s", now, t.Name)
			}
			c.begin(held.pair, t.Name)
		} else if sample {
			c.Shifted = true
			c.add("the type %s is gone, or is not registered", t.Name)
		}
	}
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		c.visit(c.queue[0])
	}
	return c.Report
}

func (c *changeFinder) add(format string, args ...any) {
	if change := fmt.Sprintf(format, args...); !c.listed[change] {
		c.listed[change], c.List = true, append(c.List, change)
	}
}

func (c *changeFinder) passOver(where string) {
	if !c.listed[where] {
		c.listed[where], c.Uncompared = true, append(c.Uncompared, where)
	}
}

// follow queues a field or a root. A container whose elements cannot be compared is named as a whole.
func (c *changeFinder) follow(p placedPair) {
	if !p.isComparable() {
		c.passOver(p.where)
	}
	c.queue = append(c.queue, p)
}

func (c *changeFinder) roots(im *wire.Image, target load.Target) {
	blocks := c.matchRoots(im, target.Roots)
	for i, n := range blocks {
		root := target.Roots[i]
		if c.Shifted = c.Shifted || n != i+1; n == 0 {
			c.add("the variable %s is new", root.Name)
			continue
		}
		if was := im.Roots[n-1].Name; was != root.Name {
			c.add("the variable %s was named %s", root.Name, was)
		}
		c.begin(c.pair(im.Roots[n-1].Type, root.Plan), im.RootPath(n).String())
	}
	for i, root := range im.Roots {
		if !slices.Contains(blocks, i+1) {
			c.Shifted = true
			c.add("the variable %s is gone", root.Name)
			c.passOver(root.Name)
		}
	}
}

func (c *changeFinder) begin(p *pair, where string) {
	c.follow(placedPair{pair: p, where: where})
	c.Shifted = c.Shifted || !c.sameShape(p.stored, p.own.Wire)
}

// sameShape goes by position, as a checksum does.
func (c *changeFinder) sameShape(stored, own *wire.Type) bool {
	for queue := [][2]*wire.Type{{stored, own}}; len(queue) > 0; queue = queue[1:] {
		a, b := queue[0][0], queue[0][1]
		if a == nil || c.shapes[queue[0]] {
			continue
		}
		if a.Kind != b.Kind || a.Len != b.Len || a.Form != b.Form || len(a.Fields) != len(b.Fields) {
			return false
		}
		c.shapes[queue[0]] = true
		queue = append(queue, [2]*wire.Type{a.Key, b.Key}, [2]*wire.Type{a.Elem, b.Elem})
		for i, f := range a.Fields {
			queue = append(queue, [2]*wire.Type{f.Type, b.Fields[i].Type})
		}
	}
	return true
}

func (c *changeFinder) visit(p placedPair) {
	stored, own := p.stored, p.own.Wire
	if stored.Kind != own.Kind || stored.Len != own.Len || stored.Form != own.Form || p.cells != nil {
		c.add("%s was %s, and is %s", p.where, describe(stored), describe(own))
	}
	if p.cells != nil {
		if !c.seen[p.pair] || p.cells.stored.Kind <= wire.Opaque {
			c.queue = append(c.queue, placedPair{pair: p.cells, where: p.where + "[…]"})
		}
		c.seen[p.pair] = true
		return
	}
	if stored.Kind == wire.Array && own.Kind == wire.Array && own.Len < stored.Len {
		c.passOver(fmt.Sprintf("%s[%d:]", p.where, own.Len))
	}
	// A slice of numbers is gone through for each field that has one, so that all are named.
	leadsOn := stored.Elem == nil || stored.Elem.Kind > wire.Opaque || stored.Key != nil && stored.Key.Kind > wire.Opaque
	if stored.Kind != own.Kind || leadsOn && c.seen[p.pair] {
		return
	}
	c.seen[p.pair] = true
	if stored.Kind == wire.Struct {
		c.fields(p)
	}
	if p.key != nil {
		c.queue = append(c.queue, placedPair{pair: p.key, where: "the key of " + p.where})
	}
	if p.elem != nil {
		if stored.Kind != wire.Pointer && stored.Kind != wire.Form {
			p.where += "[…]"
		}
		c.queue = append(c.queue, placedPair{pair: p.elem, where: p.where})
	}
}

func (c *changeFinder) fields(p placedPair) {
	fields, owner := c.fieldsOf(p.pair), p.own.Wire.Name
	if p.own.Go.Name() == "" || p.own.Wire.IsGrid() {
		owner = p.where
	}
	for i, f := range fields.moves {
		c.Shifted = c.Shifted || f.storedAt != f.ownAt
		if f.from != f.to {
			c.add("%s.%s was named %s", owner, f.to, f.from)
		} else if i > 0 && f.storedAt < fields.moves[i-1].storedAt && fields.moves[i-1].from == fields.moves[i-1].to {
			c.add("the fields of %s are in another order", owner)
		}
		c.follow(placedPair{f.pair, owner + "." + f.to, f.embedded})
	}
	if p.embedded {
		return
	}
	for _, f := range fields.gone {
		c.add("%s.%s is gone", owner, f.path)
		c.passOver(owner + "." + f.path)
	}
	for _, f := range fields.added {
		c.add("%s.%s is new", owner, f.path)
	}
}
