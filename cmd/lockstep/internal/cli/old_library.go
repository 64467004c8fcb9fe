package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
	"github.com/lockstep/lockstep/internal/toolbox"
)

const (
	updateLibrary = "update it with: go get " + report.Module
	// oldRulesWarning is how the first release begins its list of the types that need a rule.
	oldRulesWarning = "another process cannot load a save until"
)

var oldRule = regexp.MustCompile(`state\.Register\[.*?\]\("(.*?)"\)`)

// noteOldLibrary adds to a report what the library in the game's go.mod is too old to check, or to list as skipped.
func noteOldLibrary(request job.Check, result *job.Result) {
	r := result.Report
	if r == nil || result.Revision >= job.Revision {
		return
	}
	r.Warn("the library in the game's go.mod is older than this command, so no save was loaded in a fresh process, " +
		"and neither Predict nor flush-to-zero was checked; " + updateLibrary)
	if len(request.Corpus) > 0 {
		r.Skip(report.Corpus, "the library is too old to play one; "+updateLibrary)
	}
	if i := slices.IndexFunc(r.Warnings, func(w string) bool { return strings.HasPrefix(w, oldRulesWarning) }); i >= 0 {
		for _, rule := range oldRule.FindAllStringSubmatch(r.Warnings[i], -1) {
			result.Unregistered = append(result.Unregistered, toolbox.UnregisteredType{Name: rule[1]})
		}
		r.Warnings = slices.Delete(r.Warnings, i, i+1)
		r.Skip(report.SaveLoad, fmt.Sprintf("no rule registers %s in the state's interfaces, which a fresh process needs; lockstep check PKG --write-rules FILE writes the rules",
			report.Count(len(result.Unregistered), "type")))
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

// locate finds the packages of types that an old library gives only as "package.Type".
func locate(types []toolbox.UnregisteredType, all []*packages.Package) []toolbox.UnregisteredType {
	types = slices.Clone(types)
	for i, t := range types {
		pkg, name, _ := strings.Cut(t.Name, ".")
		found := slices.DeleteFunc(slices.Clone(all), func(p *packages.Package) bool { return p.Name != pkg || p.Types.Scope().Lookup(name) == nil })
		if len(found) == 1 {
			types[i] = toolbox.UnregisteredType{Package: found[0].PkgPath, Name: name}
		}
	}
	return types
}
