package planted

import (
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Outcome is what why made of one fault.
type Outcome string

// The outcomes. A fault counts as named unless it was missed.
const (
	Confirmed Outcome = "confirmed"
	Inferred  Outcome = "inferred"
	Missed    Outcome = "MISSED"
)

// Score compares the findings of why with what was planted. It returns an outcome for each fault,
// and the lines that were confirmed but hold none.
func (g *Game) Score(p Planting, findings []report.Finding) (outcomes []Outcome, wrong []Line) {
	outcomes = slices.Repeat([]Outcome{Missed}, len(p.Faults))
	for _, f := range findings {
		line, confirmed := g.lineOf(f), f.Confirmed != nil && *f.Confirmed
		i := slices.IndexFunc(p.Faults, func(fault Fault) bool { return slices.Contains(fault.Lines, line) })
		switch {
		case i < 0 && confirmed:
			wrong = append(wrong, line)
		case confirmed:
			outcomes[i] = Confirmed
		case i >= 0 && outcomes[i] == Missed:
			outcomes[i] = Inferred
		}
	}
	return outcomes, wrong
}

func (g *Game) lineOf(f report.Finding) Line {
	file := filepath.FromSlash(f.File)
	if !filepath.IsAbs(file) {
		file = filepath.Join(g.Dir(), file)
	}
	if rel, err := filepath.Rel(g.root, file); err == nil && filepath.IsLocal(rel) {
		file = rel
	}
	return Line{file, f.Line}
}
