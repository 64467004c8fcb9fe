package flow

import (
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// run adds a step to the graph.
func (p *Program) run(s *Step) {
	op := s.Op
	to, from := s.Node(op.To), s.Node(op.From)
	switch op.Kind {
	case summary.Copy:
		p.transfer(s, from, to)
		p.edge(s.Node(op.Guard), to, Control, s)
	case summary.Mix:
		p.edge(p.whole(from, !op.Direct), to, Data, s)
	case summary.Load:
		p.choose(s, from, to)
		p.each(s, from, func(cell *Node) { p.transfer(s, cell, to) })
	case summary.Address:
		p.choose(s, from, to)
		p.each(s, from, func(cell *Node) { p.point(to, cell) })
	case summary.Store:
		p.store(s, from, to)
	case summary.Reset:
		p.each(s, to, func(cell *Node) { p.Resets = append(p.Resets, Write{s, cell}) })
	case summary.Change:
		p.change(s, to, map[*Node]bool{})
	case summary.Alloc:
		p.point(to, p.made(s, func() *Node {
			return p.node(&Object{Phase: s.Phase, Maker: s.Instance, IsMap: op.Name == summary.AMap})
		}))
	case summary.Opaque:
		p.opaque(s, to)
	case summary.Box:
		p.box(s, from, to)
	case summary.Assert:
		p.assert(s, from, to)
	case summary.Closure:
		closure := p.closure(s)
		p.point(to, closure)
		p.offer(s, closure)
	case summary.Call:
		p.call(s, callee{symbol: op.Name, typeArgs: summary.Substitute(op.Types, s.typeArgs)}, nil)
	case summary.CallValue, summary.Invoke:
		for _, result := range op.Results {
			p.edge(from, s.Node(result), Choice, s)
		}
		p.watch(from, func(target *Node) { p.dispatch(s, target) })
	case summary.Branch:
		p.edge(from, to, Data, s)
		p.edge(s.Node(op.Guard), to, Control, s)
		to.IsGuard = true
		p.Branches = append(p.Branches, s)
	case summary.Mark:
		p.Marks[op.Name] = append(p.Marks[op.Name], s)
	case summary.Hook:
		p.hooks = append(p.hooks, s)
	}
	if variable, ok := s.Code.Globals[op.From]; ok && op.Direct {
		p.Mentions[to] = Mention{s, variable}
	}
}

func (p *Program) transfer(s *Step, from, to *Node) {
	if s.Op.Scalar {
		p.edge(from, to, Data, s)
	} else {
		p.copy(from, to, s)
	}
}

// each visits the memory that a step's place may be.
func (p *Program) each(s *Step, base *Node, visit func(*Node)) {
	if base != nil && s.Op.Direct {
		visit(p.descend(base, s.Op.Path))
		return
	}
	p.watch(base, func(target *Node) {
		if target.Object.code == "" && (target.Object.held == nil || target.Parent != nil || len(s.Op.Path) == 0 || s.Op.Path[0] != summary.Element) {
			visit(p.descend(target, s.Op.Path))
		}
	})
}

func (p *Program) choose(s *Step, base, result *Node) {
	if !s.Op.Direct {
		p.edge(base, result, Choice, s)
	}
	p.edge(s.Node(s.Op.Index), result, Choice, s)
}

func (p *Program) store(s *Step, from, base *Node) {
	if s.Phase.Simulates() && !s.Op.Direct {
		p.stores = append(p.stores, s)
	}
	for _, field := range s.Op.Path {
		p.Assigned[field] = true
	}
	p.each(s, base, func(cell *Node) {
		if p.transfer(s, from, cell); s.Op.Manner != summary.Building {
			p.choose(s, base, cell)
			p.write(s, cell)
		}
	})
}

// change writes through a pointer, or through one in an interface, and on to what a library's object wraps.
func (p *Program) change(s *Step, pointer *Node, seen map[*Node]bool) {
	p.watch(pointer, func(target *Node) {
		if seen[target] || target.Object.code != "" {
			return
		}
		if seen[target] = true; target.Object.held != nil && target.Parent == nil {
			p.change(s, target, seen)
			return
		}
		p.edge(s.Node(s.Op.From), target, Data, s)
		if p.write(s, target); target.Name != "" {
			p.Assigned[target.Name] = true
		}
		if !s.Op.Scalar {
			p.point(target, p.fromLibrary(s))
		}
		if target.Object.Unknown != nil && target.Parent == nil {
			p.change(s, p.child(target, summary.Wrapped), seen)
		}
	})
}

type objectKey struct {
	op, caller *summary.Op
	typeArgs   string
	phase      Phase
}

// made returns the one object that a step makes for all calls from one place. More would cost much, and tell little.
func (p *Program) made(s *Step, build func() *Node) *Node {
	key := objectKey{op: s.Op, typeArgs: summary.Spell(s.typeArgs...), phase: s.Phase}
	if s.copyOf != nil {
		key.caller = s.copyOf.Op
	}
	if p.objects[key] == nil {
		p.objects[key] = build()
	}
	return p.objects[key]
}

func (p *Program) fromLibrary(s *Step) *Node {
	return p.made(s, func() *Node {
		object := p.unknown(&Origin{Phase: s.Phase}, summary.Type{})
		object.Object.Maker, object.Object.IsOutlet = s.Instance, s.Op.Name == summary.AnOutlet
		return object
	})
}

func (p *Program) opaque(s *Step, to *Node) {
	// As Sim.State gives it.
	if state := p.states[summary.Spell(s.Op.Types[0].With(s.typeArgs))]; state != nil && s.Phase == FrontEnd {
		p.copy(state, to, s)
	} else {
		p.point(to, p.fromLibrary(s))
	}
}

func (p *Program) box(s *Step, from, to *Node) {
	t := s.Op.Types[0].With(s.typeArgs)
	if t.Interface {
		p.copy(from, to, s)
		return
	}
	box := p.made(s, func() *Node {
		return p.node(&Object{Phase: s.Phase, Maker: s.Instance, IsMap: s.Op.Name == summary.AMap, held: &t})
	})
	p.copy(from, box, s)
	p.edge(from, to, Data, s)
	p.point(to, box)
	p.offer(s, box)
}

func (p *Program) assert(s *Step, from, to *Node) {
	t := s.Op.Types[0].With(s.typeArgs)
	if t.Interface {
		p.copy(from, to, s)
		return
	}
	if s.Op.Name == summary.Untyped && s.Phase.Simulates() {
		p.Untyped = append(p.Untyped, to)
	}
	wanted := summary.Spell(t)
	p.edge(from, to, Choice, s)
	p.watch(from, func(target *Node) {
		if held := target.Object.held; held != nil && summary.Spell(*held) == wanted {
			p.copy(target, to, s)
		} else if target.Object.Unknown != nil {
			held := p.child(target, summary.Symbol("["+wanted+"]"))
			p.fields[held.Name] = summary.Field{Type: t}
			p.copy(held, to, s)
		}
	})
}

func (p *Program) closure(s *Step) *Node {
	object := &Object{Phase: s.Phase, code: s.Op.Name, Maker: s.Instance, typeArgs: s.typeArgs}
	if code := p.code[s.Op.Name]; code != nil && code.Declared {
		object.typeArgs = summary.Substitute(s.Op.Types, s.typeArgs)
	}
	if len(s.Op.Args) == 0 {
		return p.made(s, func() *Node { return p.node(object) })
	}
	for _, v := range s.Op.Args {
		object.Captures = append(object.Captures, s.Node(v))
	}
	return p.node(object)
}
