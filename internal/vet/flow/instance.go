package flow

import (
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Phase is when some code runs.
type Phase uint8

// The phases.
const (
	Startup  Phase = iota // while packages are initialized
	Making                // in New or Loaded
	Stepping              // in Step
	FrontEnd              // anywhere else
)

// Simulates reports whether a phase is one of a game's own hooks.
func (p Phase) Simulates() bool { return p == Making || p == Stepping }

// Instance is a function in one phase, for one call or for many.
type Instance struct {
	Symbol  summary.Symbol
	Code    *summary.Code
	Package *summary.Package
	Phase   Phase
	Callers []*Step // the first leads to it most directly; none for a root
	Entry   *Node   // the guard that it runs under
	Dynamic bool    // it is called through a value or an interface

	typeArgs []summary.Type
	values   []*Node
	copyOf   *Step     // the one call that it was made for
	depth    int       // of such copies
	original *Instance // the outermost of them
	program  *Program
	// isDoubtful is set under a function of a helper package that nothing calls.
	isDoubtful bool
}

// Node returns the node of a value, or nil for a constant.
func (in *Instance) Node(v summary.Value) *Node {
	if v == 0 {
		return nil
	}
	if in.values[v] == nil {
		if variable, ok := in.Code.Globals[v]; ok {
			in.values[v] = in.program.Variable(variable)
		} else {
			in.values[v] = in.program.node(&Object{Phase: in.Phase, Owner: in})
		}
	}
	return in.values[v]
}

// callee is a function with what it needs to run.
type callee struct {
	symbol   summary.Symbol
	typeArgs []summary.Type
	closure  *Node
}

type instanceKey struct {
	symbol    summary.Symbol
	typeArgs  string
	closure   *Node
	phase     Phase
	site      *Step
	forResult bool
}

// Limits on copying, in operations, which keep the graph's size near that of the source.
const (
	maxCopied       = 250
	maxCopiedRarely = 40 // in the front end, and for a call that may have many targets
	maxCopyDepth    = 10
	copyBudget      = 600_000
	maxSeparateUses = 4 // closures of one literal that get an instance of their own, once they are stored
)

// instance returns the instance of a function for a call, which is nil for a root.
func (p *Program) instance(c callee, phase Phase, call *Step, forResult bool) *Instance {
	code := p.code[c.symbol]
	if code == nil || p.isSetAside(p.home[c.symbol]) || code.Entry && p.only == "" && !phase.Simulates() { // a marked function is a root of its own
		return nil
	}
	key := instanceKey{symbol: c.symbol, typeArgs: summary.Spell(c.typeArgs...), closure: c.closure, phase: phase, forResult: forResult}
	if p.copies(c, call) && p.hasRoomAt(call, key) {
		key.site = call
	} else if shared := (instanceKey{symbol: key.symbol, typeArgs: key.typeArgs, phase: phase, forResult: forResult}); c.closure != nil && p.instances[key] == nil {
		if p.uses[shared]++; p.uses[shared] > maxSeparateUses {
			p.instances[key] = p.sharedBy(c, shared)
		}
	}
	in := p.instances[key]
	if in == nil {
		in = p.newInstance(c, key)
		for i, v := range code.Free {
			in.values[v] = c.closure.Object.Captures[i]
		}
		in.isDoubtful = call != nil && call.isDoubtful
	}
	if call != nil && (len(in.Callers) == 0 || in.Callers[len(in.Callers)-1] != call) {
		in.Callers = append(in.Callers, call)
	}
	return in
}

// hasRoomAt bounds the copies that one call makes for closures of one function, since each copy may make another such closure.
func (p *Program) hasRoomAt(call *Step, key instanceKey) bool {
	if key.site = call; key.closure == nil || p.instances[key] != nil {
		return true
	}
	key.closure = nil
	p.uses[key]++
	return p.uses[key] <= maxSeparateUses
}

func (p *Program) newInstance(c callee, key instanceKey) *Instance {
	code := p.code[c.symbol]
	in := &Instance{
		Symbol: c.symbol, Code: code, Package: p.home[c.symbol], Phase: key.phase,
		typeArgs: c.typeArgs, values: make([]*Node, code.Values+1), copyOf: key.site, program: p,
	}
	in.Entry = p.node(&Object{Phase: in.Phase, Owner: in})
	in.Entry.IsGuard, in.original = true, in
	if key.site != nil {
		in.depth, in.original = key.site.depth+1, key.site.original
	}
	p.instances[key], p.size = in, p.size+len(code.Ops)
	p.Instances, p.isUsed[c.symbol] = append(p.Instances, in), true
	p.isSimulated[c.symbol] = p.isSimulated[c.symbol] || in.Phase != FrontEnd
	return in
}

// sharedBy returns the one instance for all further closures of a literal, and joins a closure's variables to its own.
func (p *Program) sharedBy(c callee, key instanceKey) *Instance {
	in := p.instances[key]
	if in == nil {
		in = p.newInstance(c, key)
	}
	step := &Step{in, &summary.Op{}, 0}
	for i, v := range in.Code.Free {
		p.copy(c.closure.Object.Captures[i], in.Node(v), step)
		if slices.ContainsFunc(in.Code.Ops, func(op summary.Op) bool {
			return op.Direct && (op.To == v || op.Kind == summary.Address && op.From == v)
		}) {
			p.copy(in.Node(v), c.closure.Object.Captures[i], step)
		}
	}
	return in
}

// copies reports whether a call gets a copy of its function. A stored closure may be called from anywhere, and does not.
func (p *Program) copies(c callee, call *Step) bool {
	if call == nil || call.depth >= maxCopyDepth || p.size > copyBudget {
		return false
	}
	limit := maxCopied
	if c.closure != nil && c.closure.Object.Maker.original != call.original {
		return false
	} else if call.Phase == FrontEnd || c.closure == nil && call.Op.Kind != summary.Call {
		limit = maxCopiedRarely
	}
	for outer := call; outer != nil; outer = outer.copyOf {
		if outer.Symbol == c.symbol {
			return false
		}
	}
	return p.cost(c.symbol) <= limit
}

// cost is how many operations a copy of a function has, with the copies that it needs in turn.
func (p *Program) cost(symbol summary.Symbol) int {
	cost, known := p.costs[symbol]
	if known || p.code[symbol] == nil {
		return cost
	}
	p.costs[symbol], cost = 0, len(p.code[symbol].Ops)
	for _, op := range p.code[symbol].Ops {
		if op.Kind == summary.Closure && p.code[op.Name] != nil && !p.code[op.Name].Declared || op.Kind == summary.Call && p.cost(op.Name) <= maxCopied {
			cost += p.cost(op.Name)
		}
	}
	p.costs[symbol] = cost
	return cost
}

// call binds a call's arguments, after a receiver if there is one, and its results.
func (p *Program) call(s *Step, c callee, receiver *Node) {
	if p.isSetAside(p.home[c.symbol]) {
		p.callSetAside(s, receiver)
		return
	}
	if p.isAside(s, c.symbol) {
		p.callUnknown(s, receiver)
		return
	}
	in := p.instance(c, s.Phase, s, false)
	if in == nil {
		return
	}
	in.Dynamic = in.Dynamic || s.Op.Kind != summary.Call
	var args []*Node
	if receiver != nil {
		args = []*Node{receiver}
	}
	for _, v := range s.Op.Args {
		args = append(args, s.Node(v))
	}
	for i, param := range in.Code.Params {
		if i < len(args) {
			p.copy(args[i], in.Node(param), s)
		} else {
			p.edge(s.Node(s.Op.Index), in.Node(param), Data, s)
			if s.Phase == FrontEnd { // as an engine gives the window's size
				p.Asked = append(p.Asked, in.Node(param))
			}
		}
	}
	p.control(s, in.Entry)
	if s.Op.Kind != summary.Call {
		p.edge(s.Node(s.Op.From), in.Entry, Choice, s)
	}
	// Through a function that all callers share, one's arguments would reach another's results.
	if in.copyOf == nil && in.Code.Plain && len(in.Code.Results) > 0 {
		in = p.instance(c, s.Phase, s, true)
		for _, result := range s.Op.Results {
			for _, arg := range args {
				p.edge(p.whole(arg, false), s.Node(result), Data, s)
			}
		}
	}
	for i, result := range s.Op.Results[:min(len(s.Op.Results), len(in.Code.Results))] {
		p.copy(in.Node(in.Code.Results[i]), s.Node(result), s)
	}
}

// isAside reports whether a call leads into a library that only the front end uses, such as one of widgets.
// To follow those would be most of the work, and they cannot name the game's variables.
func (p *Program) isAside(s *Step, symbol summary.Symbol) bool {
	return s.Phase == FrontEnd && p.home[symbol] != nil && !p.isOwn[p.home[symbol]] && !p.isSimulated[symbol] && p.cost(symbol) > maxCopiedRarely
}

// control makes a node depend on whether a step runs at all.
func (p *Program) control(s *Step, n *Node) {
	p.edge(s.Node(s.Op.Guard), n, Control, s)
	p.edge(s.Entry, n, Control, s)
}

// write notes a change to memory. To the function that owns or makes the memory, it is no news that it was called.
func (p *Program) write(s *Step, cell *Node) {
	if cell.Object.Owner != s.Instance || s.Code.Names[s.Op.To] != "" {
		p.Writes = append(p.Writes, Write{s, cell})
	}
	for at := s; ; at = at.copyOf {
		p.edge(at.Node(at.Op.Guard), cell, Control, s)
		if cell.Object.Owner == at.Instance || cell.Object.Maker != nil && cell.Object.Maker.Code == at.Code {
			return
		}
		if at.copyOf == nil || at.Dynamic {
			p.edge(at.Entry, cell, Control, s)
			return
		}
	}
}
