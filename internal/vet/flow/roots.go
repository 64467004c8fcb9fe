package flow

import (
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
		p.States = append(p.States, p.states[key])
	}
	return p.states[key]
}

func (p *Program) hook(s *Step, function *Node) {
	if !slices.Contains(p.game, s.Package) || s.Phase.Simulates() {
		return
	}
	state, hook := p.state(s.Op.Types[0].With(s.typeArgs)), report.Hook(s.Op.Name)
	if hook != report.New && hook != report.Step && hook != report.Loaded {
		p.shown = append(p.shown, shownHook{function, state})
		return
	}
	phase := Making
	if hook == report.Step {
		phase = Stepping
	}
	p.watch(function, func(closure *Node) {
		in := p.instance(calleeOf(closure), phase, nil, false)
		if in == nil || len(in.Code.Params) == 0 {
			return
		}
		in.Dynamic = true
		p.give(in.Node(in.Code.Params[len(in.Code.Params)-1]))
		if hook == report.New {
			p.copy(in.Node(in.Code.Results[0]), state, nil)
			p.isMade[state] = true
		} else {
			p.copy(state, in.Node(in.Code.Params[0]), nil)
		}
	})
}

func (p *Program) give(param *Node) {
	p.point(param, p.unknown(&Origin{Kind: FromMatch, Phase: Stepping}, ""))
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
		return !p.isUsed[symbol] && slices.ContainsFunc(pkg.Code[symbol].Ops, func(op summary.Op) bool { return op.Kind == summary.Hook })
	}) {
		p.frontEnd(symbol)
	}
	for _, symbol := range functions(p.game, func(pkg *summary.Package, symbol summary.Symbol) bool { return pkg.Code[symbol].Entry }) {
		p.entry(p.instance(callee{symbol: symbol}, Stepping, nil, false))
	}
	p.solve()
	for _, state := range p.States {
		if !p.isMade[state] || len(state.Targets) == 0 {
			p.point(state, p.unknown(&Origin{Kind: FromMatch, Phase: Making}, ""))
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
		p.solve()
		for _, symbol := range functions(own, func(pkg *summary.Package, symbol summary.Symbol) bool {
			return !p.isUsed[symbol] && isRoot(pkg, symbol)
		}) {
			p.frontEnd(symbol).isDoubtful = !slices.Contains(p.game, p.home[symbol]) && !isMain(p.home[symbol], symbol)
		}
	}
	p.solve()
}

// fillEmpty lets a reference in the state that no code at hand sets lead to more state, as after a load or by reflection.
func (p *Program) fillEmpty() {
	origin := &Origin{Kind: FromMatch, Phase: Making}
	for _, n := range Reachable(p.States, map[*Node]bool{}, p.IsCompared) {
		if n.Parent != nil && n.Object.Phase.Simulates() && len(n.copies) > 0 && len(n.Targets)+len(n.Children) == 0 && !p.Assigned[n.Name] && n.Name[0] != '[' {
			p.point(n, p.unknown(origin, string(n.Name)))
		}
	}
	p.solve()
}

func (p *Program) frontEnd(symbol summary.Symbol) *Instance {
	in := p.instance(callee{symbol: symbol}, FrontEnd, nil, false)
	for i, v := range in.Code.Params {
		if state := p.states[summary.Spell(in.Code.Types[i])]; state != nil {
			p.copy(state, in.Node(v), nil)
		} else {
			p.point(in.Node(v), p.unknown(&Origin{Kind: FromCaller, Phase: FrontEnd}, ""))
			p.Asked = append(p.Asked, in.Node(v))
		}
	}
	return in
}
