package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/state"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/sealer"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// maxAdvising is how long a report waits to learn whether sealing would help.
const maxAdvising = 10 * time.Second

// adviseSealing notes what a sealed build would mend, if the game can be sealed. again is the command that tries it.
func (c *checker) adviseSealing(ctx context.Context, r *report.Report, again string) {
	if c.Sealed || len(r.Findings) == 0 && len(r.Unseen) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, maxAdvising)
	defer cancel()
	plan, err := c.Trial(ctx)
	if err != nil {
		return
	}
	var causes []hazard.Cause
	for _, f := range r.Findings {
		if f.Culprit != "" && f.Culprit != report.Headless { // a sealed build makes the same write
			continue
		}
		for _, h := range plan.Mended {
			if mayExplain(h, f) {
				causes = append(causes, h.Cause)
			}
		}
		if f.Cause != "" && (f.Cause == hazard.FMA || isChanged(plan, f)) {
			causes = append(causes, f.Cause)
		}
	}
	if slices.ContainsFunc(r.Unseen, func(u state.Unseen) bool { return strings.HasPrefix(u.Why, "a callback") }) {
		causes = append(causes, hazard.UnsavedState)
	}
	if slices.Sort(causes); len(causes) > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("a sealed build mends %s in this game, with no edit; try: %s", report.Join(slices.Compact(causes)), again))
	}
}

// mayExplain goes by the check that failed where a finding has no cause yet.
func mayExplain(h sealer.Hazard, f report.Finding) bool {
	switch h.Cause {
	case hazard.GlobalVar:
		return f.Cause == h.Cause || f.Cause == ""
	case hazard.UnsavedState:
		return f.Cause == "" || f.Cause == h.Cause && f.File == h.At.File
	case hazard.FMA, hazard.MathFunc, hazard.FloatToInt, hazard.IntToFloat, hazard.UnstableSort:
		return f.Cause == "" && !slices.Contains(report.Local, f.Check)
	}
	return f.Cause == ""
}

func isChanged(plan *sealing.Plan, f report.Finding) bool {
	return slices.ContainsFunc(plan.Changes, func(c sealer.Change) bool { return c.File == f.File && c.Line == f.Line && c.Cause == f.Cause })
}
