package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

const (
	updateLibrary = "update it with: go get " + report.Module
	// oldRulesWarning is how the first release begins its list of the types that need a rule.
	oldRulesWarning = "another process cannot load a save until"
)

// noteOldLibrary adds to a report what the library in the game's go.mod is too old to check, or to list as skipped.
func noteOldLibrary(request job.Check, result job.Result) {
	r := result.Report
	if r == nil || result.Revision >= job.Revision {
		return
	}
	r.Warn("the library in the game's go.mod is older than this command, so no save was loaded in a fresh process, " +
		"and neither Predict nor flush-to-zero was checked; " + updateLibrary)
	if i := slices.IndexFunc(r.Warnings, func(w string) bool { return strings.HasPrefix(w, oldRulesWarning) }); i >= 0 {
		r.Skip(report.SaveLoad, "the state holds types that no rule registers, and the library is too old to try a fresh process; "+updateLibrary)
	}
	switch {
	case r.Checksum == "": // the match was not played through
	case request.Players <= 1:
		r.Skipped = append(r.Skipped, report.Skip{Check: report.Seats, Inapplicable: true, Why: "a match of one player has no missed input, leave or join"})
	case request.Replay != "":
		r.Skip(report.Seats, "the library is too old to tell whether the replay has a missed input, a leave and a join; "+updateLibrary)
	case request.Ticks < trial.UsualJoin:
		r.Skip(report.Seats, fmt.Sprintf("this library needs %d ticks to play a missed input, a leave and a join; play that many, or %s", trial.UsualJoin, updateLibrary))
	}
}
