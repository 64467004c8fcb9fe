// Package link joins the summaries of a game's packages, and keeps the hazards that can reach its state.
package link

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Finding is a hazard that a simulation reaches.
type Finding struct {
	summary.Site
	Chain []Call // from the entry point
	// Others are further places that read the same local data.
	Others []summary.Site
	// Excused is set for a library's own memory in a game with a Restored hook, which may well deal with it.
	Excused bool
	// AtStartup is set if the value that matters is taken while the program starts.
	AtStartup bool
	// Seeds is the only package variable that gets that value. It is set for a sealed build.
	Seeds summary.Symbol
	// Holder is the package variable that a sealed build would give to the Sim, and so mend this.
	Holder summary.Symbol
}

// Call is a function on the way to a finding, and the place that leads to it.
type Call struct {
	Function string
	From     summary.Position
}

// linker judges one game.
type linker struct {
	*flow.Program
	*memory
	allowed   map[summary.Allowance]bool
	variables map[summary.Symbol]declaration
	held      map[summary.Symbol]nodes // by each variable, as far as that has been asked
	settled   nodes                    // lasting memory that is written, and always holds the same
	findings  []Finding
}

type declaration struct {
	summary.Variable
	pkg *summary.Package
}

// Findings returns the findings of the entry points in one package, in order of position.
// If a variable is named, only the hooks that it holds count.
// The gap, if there is one, says why some may be missing.
func Findings(path, variable string, packages map[string]*summary.Package) (findings []Finding, gap string) {
	game := Games(path, packages)
	if len(game) == 0 {
		return nil, ""
	}
	var only summary.Symbol
	if variable != "" {
		only = summary.Symbol(path + "." + variable)
	}
	l := newLinker(game, only, packages)
	l.memory = survey(l.Program, nil)
	l.judgeSites()
	l.findHiddenEffects()
	l.findGlobals()
	l.findLocalData()
	switch {
	case l.GaveUp():
		gap = tooLarge
	case len(l.Aside) > 0:
		gap = strings.Join(l.Aside, " and ") + " is too tangled to follow, so nothing inside it was judged"
	case variable != "" && !slices.ContainsFunc(l.Instances, func(in *flow.Instance) bool { return in.Phase == flow.Stepping }):
		gap = "the function that is " + variable + "'s Step could not be found in the source"
	}
	return Merge(l.findings), gap
}

const tooLarge = "the program is too large to follow to the end, so findings may be missing; keep the rules in a package that imports less"

func newLinker(game []*summary.Package, only summary.Symbol, packages map[string]*summary.Package) *linker {
	l := &linker{
		Program: flow.Analyze(game, only, packages), allowed: map[summary.Allowance]bool{},
		settled: nodes{}, held: map[summary.Symbol]nodes{}, variables: map[summary.Symbol]declaration{},
	}
	for _, pkg := range l.Packages {
		for _, allowance := range pkg.Allowed {
			l.allowed[allowance] = true
		}
		for symbol, variable := range pkg.Variables {
			l.variables[symbol] = declaration{variable, pkg}
		}
	}
	return l
}

// Games returns a package, if it has entry points, and those with any that it takes a game from.
func Games(path string, packages map[string]*summary.Package) (found []*summary.Package) {
	for queue, i := []string{path}, 0; i < len(queue); i++ {
		pkg := packages[queue[i]]
		if pkg == nil {
			continue
		}
		if pkg.HasEntries {
			found = append(found, pkg)
		}
		for _, lender := range pkg.Borrows {
			if !slices.Contains(queue, lender) {
				queue = append(queue, lender)
			}
		}
	}
	return found
}

// judgeSites keeps the sites that the scanner has found, where they run and matter.
func (l *linker) judgeSites() {
	type use struct {
		symbol  summary.Symbol
		phase   flow.Phase
		dynamic bool
	}
	judged := map[use]bool{}
	instances := slices.Clone(l.Instances)
	slices.SortStableFunc(instances, func(a, b *flow.Instance) int { return int(b.Phase) - int(a.Phase) }) // a chain from Step is the most telling
	for _, in := range instances {
		node, key := in.Package.Nodes[in.Symbol], use{in.Symbol, in.Phase, in.Dynamic}
		if node == nil || in.Phase == flow.FrontEnd || judged[key] {
			continue
		}
		judged[key] = true
		sites := node.Sites
		if in.Dynamic { // its caller does not know it, so cannot have sorted its result
			sites = slices.Concat(sites, node.Unordered)
		}
		for _, site := range sites {
			if (l.Sealed || !site.OnlySealed) && l.holds(site, in.Phase) && !l.isAllowed(site.At, site.Cause) {
				l.findings = append(l.findings, Finding{Site: site, Chain: chain(in), AtStartup: l.mattersAtStartup(site)})
			}
		}
	}
}

func (l *linker) holds(site summary.Site, phase flow.Phase) bool {
	return slices.ContainsFunc(l.Marks[site.Value], func(mark *flow.Step) bool {
		subject := mark.Node(mark.Op.From)
		switch {
		case site.When == summary.IfStepped:
			return phase == flow.Stepping
		case site.When == summary.IfSimulated && phase.Simulates():
			return true
		case !l.matters[mark.Node(mark.Op.To)] || mark.Phase == flow.FrontEnd:
			return false
		case site.When == summary.IfDisordered:
			return l.callsInOrder(mark.Node(mark.Op.To))
		case site.When == summary.IfKept:
			isKept := func(n *flow.Node) bool { return n != subject && (l.ofMatch[n] || l.holder[n] != "") }
			return (site.Variable == "" || !l.ruled[l.Variable(site.Variable)]) && slices.ContainsFunc(flow.Reachable([]*flow.Node{subject}, nodes{}, isOwnPart(subject)), isKept)
		case site.When == summary.IfGivenMap:
			seen := nodes{}
			isEncoded := func(n *flow.Node) bool { return !seen[n.Parent] || isExported(n) }
			return slices.ContainsFunc(flow.Reachable([]*flow.Node{subject}, seen, isEncoded), func(n *flow.Node) bool { return n.Object.IsMap })
		}
		return true
	})
}

// callsInOrder reports whether the call under a guard changes something that matters, and is not known to commute.
func (l *linker) callsInOrder(guard *flow.Node) bool {
	return slices.ContainsFunc(guard.Out, func(e *flow.Edge) bool {
		if e.Kind != flow.Control {
			return l.callsInOrder(e.To) // from the mark to its guard
		}
		if callee := e.To.Object.Owner; e.To.IsGuard && callee.Package.Nodes[callee.Symbol] != nil && callee.Package.Nodes[callee.Symbol].Commutes {
			return false
		}
		return l.matters[e.To]
	})
}

// isOwnPart keeps a search to what one call of a library has made.
func isOwnPart(result *flow.Node) func(*flow.Node) bool {
	return func(n *flow.Node) bool {
		return n == result || len(result.Targets) > 0 && n.Object.Unknown == result.Targets[0].Object.Unknown
	}
}

func isExported(n *flow.Node) bool {
	dot := strings.LastIndexByte(string(n.Name), '.')
	return dot < 0 || n.Name[0] == '[' || token.IsExported(string(n.Name[dot+1:]))
}

func (l *linker) isAllowed(at summary.Position, cause hazard.Cause) bool {
	return l.allowed[summary.Allowance{File: at.File, Line: at.Line, Cause: cause}]
}

// Merge sorts findings by position, and keeps one of those that several routes lead to.
func Merge(findings []Finding) []Finding {
	// Nested products start at one column, and end at different ones.
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, a.At.Column-b.At.Column, cmp.Compare(a.Cause, b.Cause), b.Length-a.Length)
	}
	slices.SortStableFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b Finding) bool {
		isNear := a.Cause == hazard.GlobalVar && a.At.File == b.At.File && a.At.Line == b.At.Line || a.Cause == hazard.LocalData && a.At == b.At
		return compare(a, b) == 0 || a.Cause == b.Cause && isNear
	})
}

func position(s *flow.Step) summary.Position {
	return summary.Position{File: s.Code.File, Line: int(s.Op.At.Line), Column: int(s.Op.At.Column)}
}

// siteAt describes a finding at a step.
func siteAt(s *flow.Step, cause hazard.Cause, message, advice string) summary.Site {
	return summary.Site{
		At: position(s), Length: int(s.Op.At.Length), Package: s.Package.Path, Function: s.Code.Name, Cause: cause, Message: message, Advice: advice,
	}
}

func chain(in *flow.Instance) (calls []Call) {
	for seen := map[*flow.Instance]bool{}; !seen[in]; {
		seen[in] = true
		call, name := Call{From: summary.Position{File: in.Code.File, Line: int(in.Code.At.Line), Column: int(in.Code.At.Column)}}, in.Code.Name
		if len(in.Callers) > 0 {
			call.From, in = position(in.Callers[0]), in.Callers[0].Instance
		}
		if call.Function = name; name != "" {
			calls = append(calls, call)
		}
	}
	slices.Reverse(calls)
	return calls
}
