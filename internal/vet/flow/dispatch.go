package flow

import (
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// dispatch calls one of the things that a function value or an interface may be.
func (p *Program) dispatch(s *Step, target *Node) {
	object := target.Object
	switch {
	case object.Maker != nil && object.Maker.isDoubtful && s.Phase.Simulates():
	case object.code != "" && s.Op.Manner == summary.Once && len(object.Captures) == 0 && s.Phase.Simulates():
		p.instance(calleeOf(target), Startup, nil, false) // it has nothing of the match, so it is an initializer that runs late
	case object.code != "" && s.Op.Kind == summary.CallValue:
		p.call(s, calleeOf(target), nil)
	case object.held != nil && s.Op.Kind == summary.Invoke:
		p.invoke(s, target)
	case object.Unknown == nil || s.Op.Manner == summary.Building:
	case object.Unknown.Kind == FromMatch && s.Op.Kind == summary.Invoke && s.Op.Manner == summary.Plainly:
		p.invokeAny(s, target)
	default:
		p.callUnknown(s, target)
	}
}

func calleeOf(closure *Node) callee {
	c := callee{symbol: closure.Object.code, typeArgs: closure.Object.typeArgs}
	if len(closure.Object.Captures) > 0 {
		c.closure = closure
	}
	return c
}

// receiverIn returns the type in an interface, and a pointer to its value.
func (p *Program) receiverIn(box *Node) (summary.Type, *Node) {
	if t := *box.Object.held; t.Name == summary.Pointer {
		return t.Args[0], box
	}
	pointer := p.node(&Object{Phase: box.Object.Phase, Owner: box.Object.Maker})
	p.point(pointer, box)
	return *box.Object.held, pointer
}

func (p *Program) invoke(s *Step, box *Node) {
	t, receiver := p.receiverIn(box)
	methods, isRead := p.methods[t.Name]
	if implements(methods, s.Op.Path) && isRead {
		p.call(s, callee{symbol: methods[s.Op.Name], typeArgs: t.Args}, receiver)
	} else if !isRead && s.Op.Manner != summary.Building {
		p.LibraryCalls = append(p.LibraryCalls, LibraryCall{s, string(t.Name + "." + s.Op.Name)})
		p.callUnknown(s, box)
	}
}

func implements(methods map[summary.Symbol]summary.Symbol, wanted []summary.Symbol) bool {
	return !slices.ContainsFunc(wanted, func(name summary.Symbol) bool { return methods[name] == "" })
}

// invokeAny is for an interface in an input, which may hold any type that fits.
func (p *Program) invokeAny(s *Step, target *Node) {
	for _, name := range p.plainTypes {
		if implements(p.methods[name], s.Op.Path) && fits(p.code[p.methods[name][s.Op.Name]], s.Op) {
			receiver := p.node(&Object{Phase: s.Phase, Owner: s.Instance})
			p.point(receiver, p.unknown(target.Object.Unknown, summary.Type{Name: summary.Pointer, Args: []summary.Type{{Name: name}}}))
			p.edge(s.Node(s.Op.From), receiver, Choice, s)
			p.call(s, callee{symbol: p.methods[name][s.Op.Name]}, receiver)
		}
	}
}

func fits(method *summary.Code, call *summary.Op) bool {
	return method != nil && len(method.Params) == 1+len(call.Args) && len(method.Results) == len(call.Results)
}

// callUnknown treats a function or method that is not read as the scanner treats a library's.
func (p *Program) callUnknown(s *Step, target *Node) {
	input := p.unknownCalls[s]
	if input == nil {
		input = p.node(&Object{Phase: s.Phase, Owner: s.Instance})
		p.unknownCalls[s] = input
		p.edge(s.Node(s.Op.From), input, Data, s)
		p.point(input, p.fromLibrary(s))
		for _, v := range s.Op.Args {
			p.edge(p.whole(s.Node(v), s.Phase != FrontEnd), input, Data, s)
			p.watch(s.Node(v), func(callback *Node) { p.callBack(s, callback, input) })
		}
		for _, v := range s.Op.Results {
			p.copy(input, s.Node(v), s)
		}
	}
	if target == nil {
		return
	}
	p.edge(p.whole(target, s.Phase != FrontEnd), input, Data, s)
	if origin := target.Object.Unknown; origin != nil && origin.Kind == FromMatch && s.Op.Kind == summary.CallValue {
		p.edge(input, p.Anywhere, Data, s)
		p.control(s, p.Anywhere)
	} else if s.Op.Kind == summary.CallValue && len(s.Op.Results) > 0 {
		p.copy(p.child(target, summary.Kept), s.Node(s.Op.Results[0]), s)
	}
	if s.Op.Manner == summary.Mutating {
		change := func(cell *Node) {
			p.edge(input, cell, Data, s)
			p.write(s, cell)
		}
		if target.Object.held != nil {
			p.watch(target, change)
		} else {
			change(target)
		}
	}
}

// callSetAside takes the function to keep all that it is given in its first argument, as a method of an interpreter does.
// Its results may lead into any object of the match that the library has made and is given, as with an ECS's component.
func (p *Program) callSetAside(s *Step, receiver *Node) {
	if p.callUnknown(s, receiver); receiver == nil && len(s.Op.Args) > 0 {
		receiver = s.Node(s.Op.Args[0])
	}
	p.watch(receiver, func(cell *Node) {
		p.edge(p.unknownCalls[s], cell, Data, s)
		p.write(s, cell)
	})
	holdsResults := func(cell *Node) {
		if origin := cell.Object.Unknown; origin != nil && origin.Phase.Simulates() {
			p.point(cell, p.fromLibrary(s))
		}
	}
	p.watch(receiver, holdsResults)
	for _, v := range s.Op.Args {
		p.watch(s.Node(v), holdsResults)
	}
}

func (p *Program) callBack(s *Step, callback, input *Node) {
	if callback.Object.code == "" {
		return
	}
	if in := p.instance(calleeOf(callback), s.Phase, s, false); in != nil {
		in.Dynamic = true
		p.control(s, in.Entry)
		p.edge(input, in.Entry, Choice, s)
		for _, param := range in.Code.Params {
			if p.copy(input, in.Node(param), s); s.Phase == FrontEnd {
				p.Asked = append(p.Asked, in.Node(param))
			}
		}
	}
}
