package vet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/internal/vet/scan"
)

const baselineHeader = "# Findings that lockstep vet accepts: cause, package, function and source line.\n"

// baselineKey has no file or line number, so it survives edits around the finding, and moves between files.
func (f Finding) baselineKey() string {
	return strings.Join(strings.Fields(strings.Join([]string{string(f.Cause), f.Package, f.Function, f.Source}, " ")), " ")
}

// Baseline returns a file that accepts all of the report's findings, but for mistakes in directives.
func (r *Report) Baseline() []byte {
	var lines []string
	for _, f := range r.Findings {
		if slices.Contains(scan.Causes, f.Cause) {
			lines = append(lines, f.baselineKey()+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(baselineHeader + strings.Join(lines, ""))
}

// Accept drops the findings that a baseline lists. A line stands for one finding, so a new copy of it shows.
func (r *Report) Accept(baseline []byte) error {
	accepted := map[string]int{}
	for i, line := range strings.Split(plain.Decode(baseline), "\n") {
		switch words := strings.Fields(line); {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) < 4 || !slices.Contains(scan.Causes, hazard.Cause(words[0])):
			return fmt.Errorf("line %d is not a cause, a package, a function and a source line; mend it, or write the file again with --write-baseline", i+1)
		default:
			accepted[strings.Join(words, " ")]++
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		key := f.baselineKey()
		if accepted[key] == 0 {
			return false
		}
		accepted[key]--
		r.Known++
		return true
	})
	return nil
}
