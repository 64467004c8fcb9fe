package flow

import (
	"strings"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Origin stands for all the memory that one piece of unread code provides. It has one object of each type.
type Origin struct {
	Kind    OriginKind
	Phase   Phase
	objects map[string]*Node
	exempt  *Origin // of what its skipped fields lead to
}

// OriginKind is who provides some memory.
type OriginKind uint8

// The kinds of origin.
const (
	FromLibrary OriginKind = iota
	FromMatch              // the setup, the tick, or a state that no hook makes
	FromCaller             // of a function of the front end
)

// unknown returns what a reference of some type leads to.
func (g *graph) unknown(origin *Origin, t summary.Type) *Node {
	if origin.objects == nil {
		origin.objects = map[string]*Node{}
	}
	key := summary.Spell(t)
	if origin.objects[key] == nil {
		origin.objects[key] = g.node(&Object{Phase: origin.Phase, Unknown: origin, reached: t})
	}
	return origin.objects[key]
}

// fillUnknown lets a piece of unknown memory point to more of it.
func (g *graph) fillUnknown(n *Node) {
	if !n.isSource && n.Object.Unknown != nil {
		n.isSource = true
		g.inherit(n, n.Root())
	}
}

// inherit makes a part of something unknown point to what its type implies.
func (g *graph) inherit(part, whole *Node) {
	origin := whole.Object.Unknown
	if origin == nil {
		return
	}
	for n := part; n != nil; n = n.Parent {
		if g.isExempt(n.Name) && origin.exempt != origin {
			if origin.exempt == nil {
				origin.exempt = &Origin{Kind: origin.Kind, Phase: origin.Phase}
				origin.exempt.exempt = origin.exempt
			}
			origin = origin.exempt
		}
	}
	t := g.typeOf(part, whole.Object.reached)
	if t.Name != summary.Scalar {
		target := g.unknown(origin, t)
		if g.point(part, target); target.Object.Via == "" && g.fields[part.Name].Type.Name != "" {
			target.Object.Via = part.Name
		}
	}
}

// typeOf works out a node's type from its field, or from that of the references to its object.
func (g *graph) typeOf(n *Node, reached summary.Type) summary.Type {
	if field, ok := g.fields[n.Name]; ok {
		return field.Type
	}
	outer := reached
	if n.Parent != nil && n.Parent.Parent != nil {
		outer = g.typeOf(n.Parent, reached)
	}
	switch {
	case n.Name == summary.Key && len(outer.Args) > 0, n.Parent == nil && outer.Name == summary.Pointer:
		return outer.Args[0]
	case n.Name == summary.Element && len(outer.Args) > 0:
		return outer.Args[len(outer.Args)-1]
	case n.Name == summary.Element: // of a named type, which may hold itself
		return summary.Type{Name: summary.Symbol(strings.TrimSuffix(string(outer.Name), "[]")) + "[]"}
	}
	return summary.Type{Name: n.Name}
}
