package flow

import (
	"go/token"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// shownHook is Draw, Outcome or Bot, which wait until the simulation has been followed.
type shownHook struct{ function, state *Node }

func (p *Program) state(t summary.Type) *Node {
	key := summary.Spell(t)
	if p.states[key] == nil {
		p.states[key] = p.node(&Object{Phase: Making})
		p.States, p.stateTypes = append(p.States, p.states[key]), append(p.stateTypes, t)
	}
	return p.states[key]
}

// startHooks runs the hooks that have been found, apart from those of other games.
func (p *Program) startHooks() {
	var held []*Node
	if p.only != "" {
		held = Reachable([]*Node{p.Variable(p.only)}, map[*Node]bool{}, nil)
	}
	for _, s := range p.hooks {
		function := s.Node(s.Op.From)
		isHeld := slices.ContainsFunc(function.Targets, func(closure *Node) bool { return slices.Contains(held, closure) })
		if isHeld || p.only == "" && slices.Contains(p.game, s.Package) {
			p.hook(s, function)
		}
	}
}

func (p *Program) hook(s *Step, function *Node) {
	state, hook := p.state(s.Op.Types[0].With(s.typeArgs)), report.Hook(s.Op.Name)
	if hook == report.Draw || hook == report.Outcome || hook == report.Bot {
		p.shown = append(p.shown, shownHook{function, state})
		return
	}
	phase := Making
	p.Restores = p.Restores || hook == report.Restored
	if hook == report.Step {
		phase = Stepping
	}
	p.watch(function, func(closure *Node) {
		in := p.instance(calleeOf(closure), phase, nil, false)
		if in == nil || len(in.Code.Params) == 0 {
			return
		}
		in.Dynamic = true
		if last := len(in.Code.Params) - 1; last > 0 || hook == report.New {
			p.give(in, last)
		}
		if hook == report.New {
			p.copy(in.Node(in.Code.Results[0]), state, nil)
			p.isMade[state] = true
		} else {
			p.copy(state, in.Node(in.Code.Params[0]), nil)
		}
	})
}

func (p *Program) give(in *Instance, index int) {
	param := in.Node(in.Code.Params[index])
	p.point(param, p.unknown(&Origin{Kind: FromMatch, Phase: Stepping}, in.Code.Types[index]))
	p.Given = append(p.Given, param)
}

// functions lists the declared functions of some packages.
func functions(packages []*summary.Package, wanted func(*summary.Package, summary.Symbol) bool) (list []summary.Symbol) {
	for _, pkg := range packages {
		for _, symbol := range slices.Sorted(maps.Keys(pkg.Code)) {
			if pkg.Code[symbol].Declared && wanted(pkg, symbol) {
				list = append(list, symbol)
			}
		}
	}
	return list
}

// startGames finds the games that no package variable holds, and the marked functions.
func (p *Program) startGames() {
	for _, symbol := range functions(p.game, func(pkg *summary.Package, symbol summary.Symbol) bool {
		return p.only == "" && !p.isUsed[symbol] && !pkg.Code[symbol].Entry && slices.ContainsFunc(pkg.Code[symbol].Ops, func(op summary.Op) bool { return op.Kind == summary.Hook })
	}) {
		p.frontEnd(symbol)
	}
	p.solve()
	p.startHooks()
	for _, symbol := range functions(p.game, func(pkg *summary.Package, symbol summary.Symbol) bool { return pkg.Code[symbol].Entry && p.only == "" }) {
		p.entry(p.instance(callee{symbol: symbol}, Stepping, nil, false))
	}
	p.solve()
	for i, state := range p.States {
		if !p.isMade[state] || len(state.Targets) == 0 {
			p.point(state, p.unknown(&p.unmade, p.stateTypes[i]))
		}
	}
	p.solve()
}

// entry takes all that a marked function is given or returns for state. With neither, its package's variables are.
func (p *Program) entry(in *Instance) {
	in.Dynamic = true
	for i, v := range slices.Concat(in.Code.Params, in.Code.Results) {
		state := p.state(in.Code.Types[i])
		if i < len(in.Code.Params) {
			p.copy(state, in.Node(v), nil)
			p.Given = append(p.Given, in.Node(v))
		} else if in.Code.Types[i].Name != "error" {
			p.copy(in.Node(v), state, nil)
			p.isMade[state] = true
		}
	}
	if in.Code.Plain {
		all := p.state(summary.Type{})
		for _, variable := range slices.Sorted(maps.Keys(in.Package.Variables)) {
			p.point(all, p.Variable(variable))
		}
	}
}

// startFrontEnd runs the module's other functions. Those that nothing calls are for a program that is not read.
func (p *Program) startFrontEnd() {
	p.initialize(FrontEnd)
	for _, hook := range p.shown {
		p.watch(hook.function, func(closure *Node) {
			if in := p.instance(calleeOf(closure), FrontEnd, nil, false); in != nil {
				p.copy(hook.state, in.Node(in.Code.Params[0]), nil)
			}
		})
	}
	own := slices.DeleteFunc(slices.Clone(p.Packages), func(pkg *summary.Package) bool { return !p.IsOwn(pkg) })
	isNamed := map[summary.Symbol]bool{}
	for _, pkg := range own {
		for caller, code := range pkg.Code {
			for _, op := range code.Ops {
				isNamed[op.Name] = isNamed[op.Name] || code.Name != "" && op.Name != caller && (op.Kind == summary.Call || op.Kind == summary.Closure)
			}
		}
	}
	isMain := func(pkg *summary.Package, symbol summary.Symbol) bool { return string(symbol) == pkg.Path+".main" }
	if len(functions(own, isMain)) > 0 { // so what the other packages do not call is dead
		own = slices.DeleteFunc(own, func(pkg *summary.Package) bool {
			return !slices.Contains(p.game, pkg) && pkg.Code[summary.Symbol(pkg.Path+".main")] == nil
		})
	}
	for _, isRoot := range []func(*summary.Package, summary.Symbol) bool{
		isMain, func(_ *summary.Package, symbol summary.Symbol) bool { return !isNamed[symbol] },
	} {
		p.solveFrontEnd()
		for _, symbol := range functions(own, func(pkg *summary.Package, symbol summary.Symbol) bool {
			return !p.isUsed[symbol] && isRoot(pkg, symbol)
		}) {
			if in := p.frontEnd(symbol); in != nil {
				in.isDoubtful = !slices.Contains(p.game, in.Package) && !isMain(in.Package, symbol)
			}
		}
	}
	p.solveFrontEnd()
}

func (p *Program) offer(s *Step, value *Node) {
	if s.Phase == FrontEnd && p.isOwn[s.Package] && !s.isDoubtful {
		p.offered = append(p.offered, value)
	}
}

// solveFrontEnd also runs the callbacks and methods that the front end has handed to a library which is not followed.
func (p *Program) solveFrontEnd() {
	for p.solve(); len(p.offered) > 0; p.solve() {
		offered := p.offered
		p.offered = nil
		for _, value := range offered {
			if value.Object.held == nil {
				p.runUnused(calleeOf(value), nil)
				continue
			}
			t, receiver := p.receiverIn(value)
			for _, name := range slices.Sorted(maps.Keys(p.methods[t.Name])) {
				if token.IsExported(string(name)) {
					p.runUnused(callee{symbol: p.methods[t.Name][name], typeArgs: t.Args}, receiver)
				}
			}
		}
	}
}

func (p *Program) runUnused(c callee, receiver *Node) {
	if !p.isUsed[c.symbol] && p.isOwn[p.home[c.symbol]] {
		p.ask(p.instance(c, FrontEnd, nil, false), receiver)
	}
}

// catchStrayStores is for marked functions, whose state is not known. What they store where no pointer leads may be in it.
func (p *Program) catchStrayStores() {
	for _, s := range p.stores {
		if base := s.Node(s.Op.To); !p.HasHooks() && base != nil && len(base.Targets) == 0 {
			p.edge(s.Node(s.Op.From), p.Anywhere, Data, s)
			p.control(s, p.Anywhere)
		}
	}
}

// fillEmpty lets a reference in the state that no code at hand sets lead to more state, as after a load or by reflection.
func (p *Program) fillEmpty() {
	for _, n := range Reachable(p.States, map[*Node]bool{}, p.IsCompared) {
		if n.Parent != nil && n.Object.Phase.Simulates() && len(n.copies) > 0 && len(n.Targets)+len(n.Children) == 0 && !p.Assigned[n.Name] && n.Name[0] != '[' {
			p.point(n, p.unknown(&p.unmade, p.fields[n.Name].Type))
		}
	}
	p.solve()
}

func (p *Program) frontEnd(symbol summary.Symbol) *Instance {
	return p.ask(p.instance(callee{symbol: symbol}, FrontEnd, nil, false), nil)
}

// ask gives a function of the front end the state, where it takes one, and otherwise what only this machine knows.
func (p *Program) ask(in *Instance, receiver *Node) *Instance {
	if in == nil {
		return nil
	}
	types := in.Code.Types[:max(0, len(in.Code.Types)-len(in.Code.Results))]
	for i, v := range in.Code.Params[len(in.Code.Params)-len(types):] {
		if state := p.states[summary.Spell(types[i])]; state != nil {
			p.copy(state, in.Node(v), nil)
		} else if receiver == nil || in.Code.Params[0] != v {
			p.point(in.Node(v), p.unknown(&p.asked, types[i]))
			p.Asked = append(p.Asked, in.Node(v))
		}
	}
	if receiver != nil {
		p.copy(receiver, in.Node(in.Code.Params[0]), nil)
	}
	return in
}
