package link

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/hazard"

	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Sealed is what a sealed build needs to know of the games in one package.
type Sealed struct {
	States    []string           // their types, each as "import/path.Name"
	Variables []summary.Symbol   // those that belong to the Sim
	Tables    []summary.Symbol   // the read-only ones that a state can point into
	Callbacks []summary.Position // the function literals that a state can hold
	// Findings are those that remain once variables and captures are state.
	Findings []Finding
	Aside    []string // the modules that were too tangled to follow
	Gap      string
}

// ForSealing judges a package that has entry points. The packages must be only those that it imports,
// because every program that links it must get the same answer.
func ForSealing(path string, packages map[string]*summary.Package) Sealed {
	l := newLinker([]*summary.Package{packages[path]}, "", packages)
	l.Sealed = true
	s := Sealed{Aside: l.Aside}
	// What an adopted variable depends on matters too.
	for known := -1; known < len(s.Variables); {
		known = len(s.Variables)
		l.memory, l.settled = survey(l.Program, s.Variables), nodes{}
		s.Variables = append(s.Variables, l.toAdopt()...)
	}
	slices.Sort(s.Variables)
	s.Tables = l.tables()
	l.judgeSites()
	l.findGlobals()
	for i, f := range l.findings {
		if f.IsTooEarly() {
			l.findings[i].Seeds = l.seededBy(f.Site)
		}
	}
	s.Findings = slices.DeleteFunc(Merge(l.findings), func(f Finding) bool {
		return f.Excused || slices.ContainsFunc(f.Chain, func(c Call) bool { return l.isAllowed(c.From, f.Cause) })
	})
	held := map[summary.Position]bool{}
	for n := range l.ofMatch {
		if code := l.CodeOf(n); code != nil && !code.Declared {
			held[summary.Position{File: code.File, Line: int(code.At.Line), Column: int(code.At.Column)}] = true
		}
	}
	s.Callbacks, s.States = slices.SortedFunc(maps.Keys(held), summary.Position.Compare), l.StateNames()
	if l.GaveUp() {
		s.Gap = tooLarge
	}
	return s
}

// toAdopt returns the variables that the state depends on, and the game's own that only the simulation writes.
// Others are left out, because a front end that wrote to one would change the state.
func (l *linker) toAdopt() (variables []summary.Symbol) {
	type write struct {
		op     *summary.Op
		holder summary.Symbol
	}
	done := map[write]bool{}
	adopt := func(w flow.Write, wanted func(summary.Symbol) bool) {
		if done[write{w.Op, l.holder[w.Cell]}] { // one statement can have thousands of cells
			return
		}
		done[write{w.Op, l.holder[w.Cell]}] = true
		at, variable := l.mention(w)
		if l.adoptable(variable) != "" && !slices.Contains(variables, variable) && !l.isExcused(w) && !l.isAllowedWrite(w, at, variable) && wanted(variable) {
			variables = append(variables, variable)
		}
	}
	for _, w := range l.harmfulWrites() {
		adopt(w, func(summary.Symbol) bool { return true })
	}
	shown := nodes{}
	for _, w := range l.Writes {
		shown[w.Cell] = shown[w.Cell] || w.Phase == flow.FrontEnd
	}
	isRecord := func(variable summary.Symbol) bool {
		for n := range l.heldBy(variable) {
			if shown[n] {
				return false
			}
		}
		return l.IsOwn(l.variables[variable].pkg) && !l.variables[variable].IsDevice
	}
	for _, w := range l.Writes {
		if l.isLasting(w) && !l.isExcused(w) && !l.isDependedOn(w) && (w.Phase == flow.Stepping || !l.isSameInEveryNew(w)) {
			adopt(w, isRecord)
		}
	}
	for _, in := range l.Instances {
		for _, site := range cmp.Or(in.Package.Nodes[in.Symbol], &summary.Node{}).Sites {
			if in.Phase != flow.Startup || site.Cause != hazard.Clock && site.Cause != hazard.GlobalRand || !l.mattersAtStartup(site) {
				continue
			}
			if variable := l.seededBy(site); l.adoptable(variable) != "" && !slices.Contains(variables, variable) && !l.isAllowed(site.At, site.Cause) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// seededBy returns the package variable that a site's value goes into as the program starts, if there is only one.
func (l *linker) seededBy(site summary.Site) (variable summary.Symbol) {
	for n := range reachedAtStartup(l.startupMarks(site)) {
		if holder := l.holder[n]; holder != "" && variable != "" && holder != variable {
			return ""
		} else if holder != "" {
			variable = holder
		}
	}
	return variable
}

// adoptable returns the variable if a sealed build can give it to the Sim, and has not yet.
func (l *linker) adoptable(variable summary.Symbol) summary.Symbol {
	v, declared := l.variables[variable]
	if !declared || v.IsGame || l.ruled[l.Variable(variable)] || isStandardOrOurs(v.pkg) && !l.IsOwn(v.pkg) {
		return ""
	}
	return variable
}

func (l *linker) mattersAtStartup(site summary.Site) bool {
	return slices.ContainsFunc(l.startupMarks(site), func(n *flow.Node) bool { return l.matters[n] })
}

// IsTooEarly reports whether a finding is of something that a sealed build changes only inside the hooks, and lies before them.
func (f Finding) IsTooEarly() bool {
	return f.AtStartup && (f.Cause == hazard.Clock || f.Cause == hazard.GlobalRand || f.Cause == hazard.Address)
}

// IsSealable reports whether a sealed build is sure to mend a finding.
func (f Finding) IsSealable() bool {
	always := []hazard.Cause{hazard.FMA, hazard.FloatToInt, hazard.IntToFloat, hazard.UnstableSort}
	return !f.IsTooEarly() && (slices.Contains(always, f.Cause) || f.Sortable || f.Holder != "" || f.Variable != "" || hazard.IsReplaced(f.Name))
}
