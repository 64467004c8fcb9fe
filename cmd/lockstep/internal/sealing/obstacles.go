package sealing

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/vet/link"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// obstacle is a hazard that can reach a state, and that sealing does not mend.
type obstacle struct {
	at              summary.Position
	cause           hazard.Cause
	message, advice string
	allowAt         summary.Position // the nearest line on the way to it that the user can edit
}

// Obstacles is the error of a game that cannot be sealed.
type Obstacles struct{ list []obstacle }

const maxShown = 10

func (o *Obstacles) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "the game cannot be sealed, because of %s:\n", report.Count(len(o.list), "place"))
	for _, f := range o.list[:min(len(o.list), maxShown)] {
		fmt.Fprintf(&b, "\n%s:%d:%d: %s: %s\n", Short(f.at.File), f.at.Line, f.at.Column, f.cause, f.message)
		if f.advice != "" {
			fmt.Fprintf(&b, "  %s\n", f.advice)
		}
		if f.allowAt.Line > 0 {
			fmt.Fprintf(&b, "  If it cannot change the state, write //lockstep:allow %s REASON at %s:%d.\n", f.cause, Short(f.allowAt.File), f.allowAt.Line)
		}
	}
	if len(o.list) > maxShown {
		fmt.Fprintf(&b, "\nand %d more, which lockstep vet lists\n", len(o.list)-maxShown)
	}
	return plain.Lines(strings.TrimSuffix(b.String(), "\n"))
}

// Short returns a path from the working directory, if it lies under that.
func Short(path string) string {
	dir, _ := os.Getwd() // without it the path stays whole
	if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}

// isTolerated reports whether a finding is left to vet and check: it is mended elsewhere, or is too often harmless to stop a build.
func isTolerated(f link.Finding) bool {
	row, _ := hazard.Lookup(f.Name)
	return row.Shipped || slices.Contains([]hazard.Cause{hazard.FMA, hazard.IntWidth, hazard.SideEffect}, f.Cause)
}

func (plan *Plan) obstacles(verdicts []*verdict) error {
	changed, repeated, failed := map[sealer.Hazard]bool{}, map[summary.Position]bool{}, map[summary.Position]string{}
	for _, c := range plan.Changes {
		at := summary.Position{File: c.File, Line: c.Line, Column: c.Column}
		switch {
		case c.Failed:
			failed[at] = c.Says
		case c.Repeats:
			repeated[at] = true
		default:
			changed[sealer.Hazard{At: at, Cause: c.Cause}] = true
		}
	}
	var found []obstacle
	for _, v := range verdicts {
		for _, f := range v.Findings {
			isChanged := changed[sealer.Hazard{At: f.At, Cause: f.Cause}]
			isTooEarly := isChanged && f.IsTooEarly() && !repeated[f.At]
			if isChanged && !isTooEarly || f.Cause == hazard.FMA {
				plan.Mended = append(plan.Mended, sealer.Hazard{At: f.At, Cause: f.Cause})
			}
			if isChanged && !isTooEarly || isTolerated(f) || !plan.isSealed(f.Package) {
				continue
			}
			o := obstacle{at: f.At, cause: f.Cause, message: f.Message, advice: f.Advice}
			if isTooEarly {
				o.advice = "It runs once for the whole program, and not for each match. Move it into the game's New, where a sealed build makes it the match's own."
			} else if f.Cause == hazard.MapOrder && strings.Contains(f.Advice, "ordered.Map") {
				o.advice = "These entries cannot be put in an order that is the same everywhere. Key the map by an id, or use an ordered.Map."
			}
			for _, call := range append(slices.Clip(f.Chain), link.Call{From: f.At}) {
				if plan.isEditable(call.From.File) {
					o.allowAt = call.From
				}
			}
			found = append(found, o)
		}
		for _, at := range v.Callbacks {
			if failed[at] != "" {
				found = append(found, obstacle{at: at, cause: hazard.UnsavedState, message: failed[at]})
			}
			plan.Mended = append(plan.Mended, sealer.Hazard{At: at, Cause: hazard.UnsavedState})
		}
		for range v.Variables {
			plan.Mended = append(plan.Mended, sealer.Hazard{Cause: hazard.GlobalVar})
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b obstacle) int { return a.at.Compare(b.at) })
	return &Obstacles{slices.Compact(found)}
}

func (plan *Plan) isSealed(path string) bool {
	return slices.ContainsFunc(plan.sealed, func(p *listed) bool { return p.path() == path })
}

func (plan *Plan) isEditable(file string) bool {
	return slices.ContainsFunc(plan.sealed, func(p *listed) bool {
		return (p.Module == nil || p.Module.Main) && slices.Contains(p.absolute(p.GoFiles), file)
	})
}
