package vet

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/vet/link"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// Report is the result of a run. Its JSON is the command's --json output.
type Report struct {
	OK       bool          `json:"ok"`
	Packages []string      `json:"packages"` // those with entry points
	Findings []Finding     `json:"findings"`
	Unseen   []Unseen      `json:"unseen"`
	Skipped  []report.Skip `json:"skipped"`
	Known    int           `json:"known,omitempty"` // findings that the baseline holds
	Fixed    []string      `json:"fixed,omitempty"` // files
	Diff     string        `json:"diff,omitempty"`
	// Mending is set if fixes were asked for, so that the text says why each finding is left.
	Mending bool `json:"-"`
}

// Finding is a hazard that a simulation reaches.
type Finding struct {
	Check    report.Check   `json:"check"`
	Cause    hazard.Cause   `json:"cause"`
	File     string         `json:"file"`
	Line     int            `json:"line"`
	Column   int            `json:"column"`
	Message  string         `json:"message"`
	Advice   string         `json:"advice"`
	Source   string         `json:"source"`
	Package  string         `json:"package"`
	Function string         `json:"function,omitempty"`
	Chain    []report.Frame `json:"chain,omitempty"`
	Module   string         `json:"module,omitempty"` // if it is a dependency
	Fixable  bool           `json:"fixable"`
	Sealable bool           `json:"sealable"` // a sealed build mends it
	// Obstacle says why --fix cannot mend it.
	Obstacle string `json:"obstacle,omitempty"`

	// Name is in the table of hazards, if the finding is there. Places are where its value is read.
	Name   string  `json:"-"`
	Places []Place `json:"-"`
	// Variable is the package variable that the simulation changes, as "import/path.Name".
	Variable string `json:"-"`

	fix      summary.Fix
	editable bool
}

// ReadsDevice reports whether the finding is a question to Ebitengine about keys, the cursor, the window or sound.
func (f Finding) ReadsDevice() bool {
	return f.Cause == hazard.Environment && strings.HasPrefix(f.Name, hazard.Ebitengine)
}

// Place is an expression.
type Place struct {
	summary.Position
	Length int // in bytes
}

// Unseen is code that could not be read.
type Unseen struct {
	Path       string `json:"path"`
	Why        string `json:"why"`
	IsFrontEnd bool   `json:"-"`
}

func newFinding(f link.Finding, module *packages.Module, lines []string) Finding {
	finding := Finding{
		Check: report.Vet, Cause: f.Cause, File: f.At.File, Line: f.At.Line, Column: f.At.Column, Message: f.Message, Advice: f.Advice,
		Package: f.Package, Function: f.Function, Fixable: len(f.Fix.Edits) > 0, fix: f.Fix,
	}
	finding.Name, finding.Sealable, finding.Variable = f.Name, f.IsSealable(), string(f.Holder)
	for _, site := range append([]summary.Site{f.Site}, f.Others...) {
		finding.Places = append(finding.Places, Place{site.At, site.Length})
	}
	if !finding.Fixable {
		finding.Obstacle = cmp.Or(f.Fix.Obstacle, "the cure depends on what the game means to do")
	}
	if f.At.Line <= len(lines) {
		finding.Source = strings.TrimSpace(lines[f.At.Line-1])
	}
	for _, call := range f.Chain {
		finding.Chain = append(finding.Chain, report.Frame{Function: call.Function, File: call.From.File, Line: call.From.Line})
	}
	if module == nil {
		return finding
	}
	// Not the module cache, a vendor directory, or what cgo generated.
	_, inside := relative(module.Dir, finding.File)
	isLocal := module.Main || module.Replace != nil && module.Replace.Version == ""
	finding.editable = isLocal && inside
	if finding.Fixable && !finding.editable {
		finding.Fixable, finding.Obstacle = false, "it is in a downloaded, vendored or generated file"
	}
	if !module.Main {
		finding.Module = module.Path
	}
	return finding
}

func relative(dir, path string) (string, bool) {
	if short, err := filepath.Rel(dir, path); err == nil && dir != "" && filepath.IsLocal(short) {
		return short, true
	}
	return path, false
}

func place(file string, line, column int) string { return fmt.Sprintf("%s:%d:%d", file, line, column) }

// Finish sets the verdict, and shortens the paths that lie under a directory.
func (r *Report) Finish(dir string) {
	r.OK = len(r.Findings) == 0
	for i := range r.Findings {
		f := &r.Findings[i]
		f.File, _ = relative(dir, f.File)
		for j := range f.Chain {
			f.Chain[j].File, _ = relative(dir, f.Chain[j].File)
		}
	}
	for i := range r.Fixed {
		r.Fixed[i], _ = relative(dir, r.Fixed[i])
	}
}

// shownOfCause is how many findings of one cause are spelled out for a dependency.
const shownOfCause = 3

// Text writes the report for people. A clean run says nothing.
func (r *Report) Text() string {
	var b strings.Builder
	for _, file := range r.Fixed {
		fmt.Fprintf(&b, "fixed %s\n", file)
	}
	byModule, fixable, sealable := map[string][]Finding{}, 0, 0
	for _, f := range r.Findings {
		if f.Sealable {
			sealable++
		}
		if byModule[f.Module] = append(byModule[f.Module], f); f.Fixable {
			fixable++
		}
	}
	for _, module := range slices.Sorted(maps.Keys(byModule)) {
		if module != "" {
			writeDependency(&b, module, byModule[module])
			continue
		}
		for _, f := range byModule[module] {
			f.write(&b)
			if r.Mending && !f.Fixable {
				fmt.Fprintf(&b, "  --fix cannot mend this: %s.\n", f.Obstacle)
			}
			fmt.Fprintf(&b, "  %s\n\n", f.Advice)
		}
	}
	if len(r.Findings) > 0 {
		fmt.Fprintf(&b, "FAIL: %s", report.Count(len(r.Findings), "finding"))
		if fixable > 0 {
			fmt.Fprintf(&b, "; --fix mends %d", fixable)
		}
		if sealable > 0 {
			fmt.Fprintf(&b, "; a sealed build (lockstep build) mends %d with no edit", sealable)
		}
		if r.Known > 0 {
			fmt.Fprintf(&b, "; %d more in the baseline", r.Known)
		}
		b.WriteString("\n")
	}
	for _, skip := range r.Skipped {
		fmt.Fprintf(&b, "skipped: %s\n", skip.Why)
	}
	for _, unseen := range r.Unseen {
		fmt.Fprintf(&b, "unseen: %s: %s\n", unseen.Path, unseen.Why)
	}
	return plain.Lines(b.String())
}

func (f Finding) write(b *strings.Builder) {
	fmt.Fprintf(b, "%s: %s: %s\n    %s\n", place(f.File, f.Line, f.Column), f.Cause, f.Message, f.Source)
	var names []string
	for _, call := range f.Chain {
		names = append(names, call.Function)
	}
	if len(names) > 0 {
		fmt.Fprintf(b, "  reached by %s\n", strings.Join(names, " > "))
	}
}

func writeDependency(b *strings.Builder, module string, findings []Finding) {
	fmt.Fprintf(b, "In the dependency %s: %s\n\n", module, report.Count(len(findings), "finding"))
	counts := map[hazard.Cause]int{}
	for _, f := range findings {
		if counts[f.Cause]++; counts[f.Cause] <= shownOfCause {
			f.write(b)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(counts)) {
		if counts[cause] > shownOfCause {
			fmt.Fprintf(b, "and %d more of %s, which --json lists\n", counts[cause]-shownOfCause, cause)
		}
	}
	switch {
	case counts[hazard.GlobalVar] == len(findings):
		fmt.Fprintf(b, "\n  %s\n", findings[0].Advice)
	case findings[0].editable:
		b.WriteString("\n  This is a local copy, so you and --fix can edit it.\n")
	default:
		fmt.Fprintf(b, "\n  To mend it, copy it to a folder, run go mod edit -replace %s=FOLDER, then lockstep vet --fix.\n", module)
	}
	if counts[hazard.FMA] > 0 {
		b.WriteString("  Or turn fusion off in every build, with -gcflags=all=-d=fmahash=qn.\n")
	}
	if counts[hazard.Clock] > 0 {
		b.WriteString("  If it only times itself, cover the fields that hold the times with state.Unhashed.\n")
	}
	b.WriteString("  To accept what is left, use --write-baseline.\n\n")
}
