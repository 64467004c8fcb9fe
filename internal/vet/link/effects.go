package link

import (
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/vet/flow"
	"github.com/lockstep/lockstep/internal/vet/summary"
)

// findHiddenEffects reports the side effects that no name at the call shows: behind an interface, or a buffer around a file.
func (l *linker) findHiddenEffects() {
	report := func(s *flow.Step, subject string) {
		site := siteAt(s, hazard.SideEffect, subject+" "+hazard.ActsOutside.Does, hazard.ActsOutside.Advice)
		isKnown := func(f Finding) bool {
			return f.Cause == site.Cause && f.At.File == site.At.File && f.At.Line == site.At.Line
		}
		if s.Phase == flow.Stepping && !l.isAllowed(site.At, site.Cause) && !slices.ContainsFunc(l.findings, isKnown) {
			l.findings = append(l.findings, Finding{Site: site, Chain: chain(s.Instance)})
		}
	}
	for _, call := range l.LibraryCalls {
		if row, _ := hazard.Of(call.Method, false); row.Cause == hazard.SideEffect && len(call.Op.Results) == 0 {
			report(call.Step, call.Method[strings.LastIndexByte(call.Method, '/')+1:])
		}
	}
	for _, w := range l.Writes {
		if w.Cell.Object.IsOutlet && w.Op.Kind != summary.Store && w.Cell.Object.Phase != flow.Stepping {
			report(w.Step, "writing to this file or connection")
		}
	}
}
