// Package link joins the summaries of a game's packages, and keeps the hazards that can reach its state.
package link

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Finding is a hazard that a simulation reaches.
type Finding struct {
	summary.Site
	Chain []Call // from the entry point
}

// Call is a function on the way to a finding, and the place that leads to it.
type Call struct {
	Function string
	From     summary.Position
}

// program is a game with all that it imports.
type program struct {
	packages map[string]*summary.Package
	paths    []string
	nodes    map[summary.Symbol][]*summary.Node // several packages may put code in one holder
	types    map[summary.Symbol]*summary.Type
	fields   map[summary.Symbol]summary.Field
}

// Findings returns the findings of the entry points in one package, in order of position.
func Findings(path string, packages map[string]*summary.Package) []Finding {
	p := &program{
		packages: packages, paths: slices.Sorted(maps.Keys(packages)), nodes: map[summary.Symbol][]*summary.Node{},
		types: map[summary.Symbol]*summary.Type{}, fields: map[summary.Symbol]summary.Field{},
	}
	declared := map[summary.Symbol]bool{}
	for _, path := range p.paths {
		for symbol, node := range packages[path].Nodes {
			p.nodes[symbol] = append(p.nodes[symbol], node)
		}
		maps.Copy(p.types, packages[path].Types)
		maps.Copy(p.fields, packages[path].Fields)
		for _, variable := range packages[path].Declared {
			declared[variable] = true
		}
	}
	entries, states := Entries(path, packages)
	r := p.reach(entries, p.reach(p.starts(entries), nil).visits)
	matters := p.influences(r, states)

	var findings []Finding
	reported := map[summary.Symbol]bool{}
	for _, v := range r.order {
		for _, node := range p.nodes[v.symbol] {
			sites := node.Sites
			if v.escapes {
				sites = slices.Concat(sites, node.Unordered)
			}
			for _, site := range sites {
				if site.Allowed || site.Value != "" && !matters[site.Value] {
					continue
				}
				if site.Variable != "" && (v.startup || declared[site.Variable] || reported[site.Variable]) {
					continue
				}
				reported[site.Variable] = true
				findings = append(findings, Finding{site, p.chain(v)})
			}
		}
	}
	return Merge(findings)
}

// starts lists where the program as a whole can begin. Any function of a game's own package may be called from outside.
func (p *program) starts(entries []summary.Ref) []summary.Ref {
	refs := slices.Clone(entries)
	for _, pkg := range p.packages {
		for _, symbol := range pkg.Starts {
			refs = append(refs, summary.Ref{To: symbol})
		}
		for symbol, node := range pkg.Nodes {
			if pkg.Declares && node.Name != "" {
				refs = append(refs, summary.Ref{To: symbol})
			}
		}
	}
	return refs
}

// Entries returns the entry points of a package's games, with those that it takes from others, and the types that they hold.
func Entries(path string, packages map[string]*summary.Package) (entries []summary.Ref, states []summary.Symbol) {
	for queue, i := []string{path}, 0; i < len(queue); i++ {
		pkg := packages[queue[i]]
		if pkg == nil {
			continue
		}
		entries, states = append(entries, pkg.Entries...), append(states, pkg.States...)
		for _, lender := range pkg.Borrows {
			if !slices.Contains(queue, lender) {
				queue = append(queue, lender)
			}
		}
	}
	return entries, states
}

// Merge sorts findings by position, and keeps one of those that several routes lead to.
func Merge(findings []Finding) []Finding {
	// Nested products start at one column, and end at different ones.
	end := func(f Finding) int {
		if len(f.Fix.Edits) == 0 {
			return 0
		}
		return f.Fix.Edits[len(f.Fix.Edits)-1].End
	}
	compare := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.At.File, b.At.File), a.At.Line-b.At.Line, a.At.Column-b.At.Column, cmp.Compare(a.Cause, b.Cause), end(b)-end(a))
	}
	slices.SortStableFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func (p *program) chain(v *visit) (calls []Call) {
	for ; v != nil; v = v.from {
		for _, node := range p.nodes[v.symbol] {
			if node.Name != "" {
				calls = append(calls, Call{node.Name, v.at})
			}
		}
	}
	slices.Reverse(calls)
	return calls
}
