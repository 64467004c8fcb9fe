// Package vet finds the hazards that can reach a game's state without running it, and mends those that it can.
package vet

import (
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/vet/link"
	"github.com/lockstep/lockstep/internal/vet/scan"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// summaries is the fact about a package: its summary and those of all its dependencies,
// because go vet hands a package only the facts of its direct imports.
type summaries struct{ Packages []*summary.Package }

func (*summaries) AFact() {}

func (s *summaries) String() string { return "summaries" }

// program is the result of a pass: the summaries by import path.
type program map[string]*summary.Package

var summarizer = &analysis.Analyzer{
	Name:       "lockstepsummary",
	Doc:        "summarise a package's hazards, references and data flow",
	Run:        summarize,
	FactTypes:  []analysis.Fact{new(summaries)},
	ResultType: reflect.TypeFor[program](),
}

func summarize(pass *analysis.Pass) (result any, err error) {
	defer func() {
		if problem := recover(); problem != nil { // the driver's goroutine would take the command down
			err = fmt.Errorf("the checker cannot read this package, which is a bug in Lockstep: %v\n%s", problem, debug.Stack())
		}
	}()
	all := program{}
	if scan.IsListed(pass.Pkg.Path()) || isStandard(pass) && !scan.IsContainer(pass.Pkg.Path()) {
		return all, nil
	}
	for _, imported := range pass.Pkg.Imports() {
		var fact summaries
		pass.ImportPackageFact(imported, &fact)
		for _, pkg := range fact.Packages {
			all[pkg.Path] = pkg
		}
	}
	all[pass.Pkg.Path()] = scan.Package(pass, all)
	var fact summaries
	for _, path := range slices.Sorted(maps.Keys(all)) {
		fact.Packages = append(fact.Packages, all[path])
	}
	pass.ExportPackageFact(&fact)
	return all, nil
}

func isStandard(pass *analysis.Pass) bool {
	return pass.Pkg.Path() != "command-line-arguments" && (pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std")
}

// NewAnalyzer returns the checker as other drivers than [Run] use it.
func NewAnalyzer() *analysis.Analyzer {
	a := &analysis.Analyzer{
		Name:     "lockstep",
		Doc:      "find what can make a game's simulation differ between runs or CPUs",
		Requires: []*analysis.Analyzer{summarizer},
	}
	strict := a.Flags.Bool("strict", false, strictUsage)
	a.Run = func(pass *analysis.Pass) (any, error) {
		all := pass.ResultOf[summarizer].(program)
		if own := all[pass.Pkg.Path()]; own != nil {
			findings, gap := all.findings(own.Path, own.Declares, Options{Strict: *strict})
			for _, finding := range findings {
				if !finding.Excused {
					pass.Report(diagnostic(pass, finding))
				}
			}
			if gap != "" {
				pass.Reportf(pass.Files[0].Package, "%s", gap)
			}
		}
		return nil, nil
	}
	return a
}

const strictUsage = "also report float to signed integer, int overflow and unstable sorts"

func (p program) findings(path string, linked bool, options Options) (findings []link.Finding, gap string) {
	if linked {
		findings, gap = link.Findings(path, options.Game, p)
	}
	for _, mistake := range p[path].Mistakes {
		findings = append(findings, link.Finding{Site: mistake})
	}
	// Lockstep's own code is checked with its own games, and is not a user's to mend.
	return slices.DeleteFunc(findings, func(f link.Finding) bool {
		return f.Strict && !options.Strict || isLockstep(f.Package) && !isLockstep(path)
	}), gap
}

func isLockstep(path string) bool { return strings.HasPrefix(path, report.Module+"/") }

// diagnostic puts a finding in another package at the last call in this one, since a pass can only report on its own files.
func diagnostic(pass *analysis.Pass, f link.Finding) analysis.Diagnostic {
	locate := func(at summary.Position) token.Pos {
		for _, syntax := range pass.Files {
			if file := pass.Fset.File(syntax.FileStart); file.Name() == at.File {
				return file.LineStart(at.Line) + token.Pos(at.Column-1)
			}
		}
		return token.NoPos
	}
	d := analysis.Diagnostic{Pos: locate(f.At), Category: string(f.Cause), Message: string(f.Cause) + ": " + f.Message + ". " + f.Advice}
	var names []string
	for _, call := range f.Chain {
		names = append(names, call.Function)
	}
	if len(names) > 0 {
		d.Message += " (reached by " + strings.Join(names, " > ") + ")"
	}
	if d.Pos.IsValid() {
		// Imports are shared between fixes, so only Run can keep them right.
		if len(f.Fix.Edits) > 0 && len(f.Fix.Imports) == 0 && f.Fix.Drops == "" {
			file, fix := pass.Fset.File(d.Pos), analysis.SuggestedFix{Message: f.Advice}
			for _, e := range f.Fix.Edits {
				fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: file.Pos(e.Start), End: file.Pos(e.End), NewText: []byte(e.Text)})
			}
			d.SuggestedFixes = []analysis.SuggestedFix{fix}
		}
		return d
	}
	d.Pos, d.Message = pass.Files[0].Package, place(f.At.File, f.At.Line, f.At.Column)+": "+d.Message
	for _, call := range f.Chain {
		if pos := locate(call.From); pos.IsValid() {
			d.Pos = pos
		}
	}
	return d
}
