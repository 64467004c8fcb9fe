package why

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/why/trace"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/state"
)

// describe puts a cause into words.
func (l *lab) describe(c *cause) report.Finding {
	f := c.seen
	f.Confirmed, f.Writes, f.Stack = &c.confirmed, c.writes, c.stack
	for i, frame := range c.stack {
		c.stack[i].File = l.Workspace.Original(frame.File)
	}
	if len(c.sites) == 0 {
		f.SetStack(c.stack)
		if f.Cause, f.Explanation, f.Excerpt = hazard.Unknown, unexplained(f), report.Excerpt(f.File, f.Line); c.vanished {
			f.Explanation = "the difference did not show again in the rebuilt game, which is slower, so it may depend on timing"
		}
		if f.Shared != "" && f.File != "" && !slices.ContainsFunc(c.suspects, func(s rewrite.Site) bool { return s.Cause == hazard.Goroutine }) {
			f.Cause, f.Explanation = hazard.GlobalVar, "this writes to memory that the matches of one process share"
		} else if len(c.suspects) > 0 {
			f.Advice = strings.TrimSpace(f.Advice + " These ran too, and no experiment could clear them: " + list(c.suspects) + ".")
		}
		return f
	}
	site := c.sites[0]
	if site.Kind == rewrite.Closure && f.Check == report.Twin { // two matches share it
		site.Cause = hazard.GlobalVar
	}
	f.Chain = withText(c.chain)
	fault := l.faultAt(site, c.entry, f)
	f.Cause, f.Explanation, f.Advice = fault.Cause, fault.Does, fault.Advice
	f.File, f.Line, f.Excerpt = site.File, site.Line, report.Excerpt(site.File, site.Line)
	if len(c.sites) > 1 {
		f.Explanation += ", together with " + list(c.sites[1:])
	}
	if module := l.source.module(l.Workspace, site.File); module != "" && site.Kind != rewrite.Variable {
		f.Advice = l.adviceForDependency(module, site, f)
	}
	return f
}

// faultAt says what is wrong at a site, and how to mend it. The entry may be nil.
func (l *lab) faultAt(site rewrite.Site, entry *trace.Entry, f report.Finding) hazard.Fault {
	switch {
	case site.Kind == rewrite.Variable:
		return l.variableFault(site, entry, f)
	case site.Kind == rewrite.Put:
		return hazard.Fault{
			Cause:  site.Cause,
			Does:   fmt.Sprintf("an object is still in use after it is put back in %s here, and a later Get hands it out again", site.Subject),
			Advice: "Put it back only when nothing refers to it any more, and copy what has to be kept.",
		}
	case site.Kind >= rewrite.Statement && site.Cause == "":
		return l.entryFault(site, entry, f)
	}
	explanation, advice := words(site, f)
	return hazard.Fault{Cause: site.Cause, Does: explanation, Advice: advice}
}

func withText(chain []report.Link) []report.Link {
	for i, link := range chain {
		for _, line := range report.Excerpt(link.File, link.Line) {
			if line.Line == link.Line {
				chain[i].Text = strings.TrimSpace(line.Text)
			}
		}
	}
	return chain
}

func unexplained(f report.Finding) string {
	switch {
	case f.Check == report.Invariant:
		return "every run does this, so there is no difference to trace"
	case f.Path == "" && f.File != "":
		return "the game stops here"
	case f.File != "":
		return "the runs part at this write, but no experiment found the reason"
	}
	return "no experiment found the reason"
}

const maxListed = 5

func list(sites []rewrite.Site) string {
	var names []string
	for _, s := range sites[:min(len(sites), maxListed)] {
		names = append(names, strings.TrimSuffix(fmt.Sprintf("%s:%d (%s)", filepath.Base(s.File), s.Line, s.Subject), " ()"))
	}
	if len(sites) > maxListed {
		names = append(names, fmt.Sprintf("and %d more", len(sites)-maxListed))
	}
	return strings.Join(names, ", ")
}

// words says what is wrong at a site, and how to mend it.
func words(s rewrite.Site, f report.Finding) (explanation, advice string) {
	subject, field := s.Subject, cmp.Or(f.Path, "the state")
	switch row, listed := hazard.Lookup(s.Callee); {
	case !listed, row.Cause == hazard.MapOrder, row.Cause == hazard.UnstableSort: // these are worded with what they are given
	case strings.HasPrefix(s.Callee, "hash/maphash."):
		return subject + " depends on a seed that is new in each process", "Use a hash that has none, such as one of package hash/fnv."
	case row.Cause == hazard.Clock && isOnlyStored(f):
		return subject + " " + row.Does, fmt.Sprintf("%s If the rules never read %s, tag it `lockstep:\"-\"`.", row.Advice, field)
	case s.Callee == poolGet:
		return subject + " returns an object with what its last use left in it", "Clear the object before it is used, or before it is put back."
	case s.Callee == "weak.Pointer.Value":
		return subject + " depends on when the collector runs", "Keep an ordinary pointer or an id, and clear it when the object leaves the game."
	case row.InDmath:
		return subject + " " + row.Does, row.Advice + " lockstep vet --fix does that here and everywhere else."
	default:
		return subject + " " + row.Does, row.Advice
	}
	if s.Kind == rewrite.Closure {
		return fmt.Sprintf("this callback keeps %s where no snapshot reaches it", subject),
			fmt.Sprintf("Make %s a field of the state, and have the callback use that.", subject)
	}
	switch s.Cause {
	case hazard.MapOrder:
		return mapOrderWords(s)
	case hazard.Goroutine:
		if s.Callee == rewrite.ParallelCallee {
			return "the result depends on the order in which this loop's chunks run",
				"Have each chunk write only its own items, and read nothing that another writes. Return what they add up to, with parallel.Reduce."
		}
		return "the result depends on the order in which goroutines run",
			"Give each goroutine its own part of the result, and combine the parts in a fixed order. Package parallel does that."
	case hazard.Select:
		return fmt.Sprintf("select chooses at random when %s are both ready", subject),
			"Try the channels one at a time, in a fixed order, or keep the pending work in a slice."
	case hazard.Address:
		return subject + " " + hazard.UsesAddress.Does, hazard.UsesAddress.Advice
	case hazard.Environment:
		return subject + " " + hazard.ReadsMachine.Does, hazard.ReadsMachine.Advice
	case hazard.UnstableSort:
		return fmt.Sprintf("this sort leaves the order of ties in %s to the Go release", subject),
			"Use slices.SortStableFunc, or break ties with an id."
	case hazard.UnsavedState:
		if f.Culprit == report.Step {
			return fmt.Sprintf("this writes %s, and its paged array is not told", f.Path), f.Advice
		}
		return unsavedWords(s, f)
	case hazard.Presentation:
		return presentationWords(s, f)
	}
	return arithmeticWords(s)
}

// isOnlyStored reports whether a difference seems to go into one field and decide nothing, as a label or a statistic does.
// Only then may advice be to leave the field out, which would otherwise hide the fault.
func isOnlyStored(f report.Finding) bool {
	last := func(path string) string { return path[strings.LastIndex(path, ".")+1:] }
	return f.Path != "" && !slices.ContainsFunc(f.Differences, func(d state.Difference) bool { return last(d.Path) != last(f.Path) }) &&
		!slices.ContainsFunc(f.Chain, func(link report.Link) bool { return link.A == "true" || link.A == "false" })
}

func mapOrderWords(s rewrite.Site) (explanation, advice string) {
	switch row, listed := hazard.Lookup(s.Callee); {
	case row.Pin.How == hazard.Replaced: // its subject is the map
		return fmt.Sprintf("%s gives the entries of %s in another order each time", s.Callee, s.Subject),
			fmt.Sprintf("Go through slices.Sorted(maps.Keys(%s)), or keep %[1]s in an ordered.Map.", s.Subject)
	case listed:
		return s.Subject + " " + row.Does, row.Advice
	case s.Unordered:
		advice = fmt.Sprintf("The keys of %s have no order to sort by. Keep it in an ordered.Map, or sort the keys by an id.", s.Subject)
	default:
		advice = fmt.Sprintf("Range over slices.Sorted(maps.Keys(%s)), or keep %[1]s in an ordered.Map.", s.Subject)
	}
	return "the result of this loop depends on map order", advice
}

func unsavedWords(s rewrite.Site, f report.Finding) (explanation, advice string) {
	if s.Kind == rewrite.Queue {
		return fmt.Sprintf("what waits in the channel %s is out of a snapshot's reach", s.Subject), "Keep the pending values in a slice."
	}
	if advice = fmt.Sprintf("Stop skipping %s.", s.Subject); f.Check == report.SaveLoad {
		advice = fmt.Sprintf("Stop skipping %s. Or, if it follows from the rest of the state, rebuild it in the game's Loaded.", s.Subject)
	}
	return fmt.Sprintf("the rules depend on %s, which %s leaves out of the state", s.Subject, s.Callee), advice
}

func presentationWords(s rewrite.Site, f report.Finding) (explanation, advice string) {
	switch {
	case f.Culprit == report.Headless:
		return fmt.Sprintf("what this does to %s depends on Setup.Headless", f.Path), f.Advice
	case f.Culprit != "":
		return fmt.Sprintf("%s changes %s here", f.Culprit, f.Path), f.Advice
	}
	return fmt.Sprintf("drawing writes %s here, and Step reads it", s.Subject),
		fmt.Sprintf("Have Step work out what it needs from the state and the inputs, and leave %s to the drawing.", s.Subject)
}

func arithmeticWords(s rewrite.Site) (explanation, advice string) {
	switch s.Cause {
	case hazard.FMA:
		return "some CPUs fuse a product into this sum, and round once where others round twice",
			"Wrap the product in its own type, as in float64(a*b) + c. lockstep vet --fix does that here and everywhere else."
	case hazard.FloatToInt:
		return fmt.Sprintf("%s is out of the range of %s, and each CPU converts that in its own way", s.Subject, s.Callee),
			fmt.Sprintf("Bring %s into range first, or convert it with dmath.Saturate[%s].", s.Subject, s.Callee)
	case hazard.IntToFloat:
		return s.Subject + " has more digits than a float32, and CPUs round it differently",
			fmt.Sprintf("Write float32(float64(%s)).", s.Subject)
	}
	if s.Callee == "cap" {
		return s.Subject + " grows in other steps on a 32-bit CPU", "Use len, or keep the limit in a field."
	}
	if s.Callee == rewrite.ConstantCallee {
		return s.Subject + " has another value where an int has 32 bits", "Use a constant of a fixed width, such as math.MaxInt32."
	}
	return s.Subject + " needs more than the 32 bits that an int has on some CPUs", "Use int64 for it, or int32 if it is meant to wrap."
}

func (l *lab) adviceForDependency(module string, s rewrite.Site, f report.Finding) string {
	side, _ := l.side(f.Check)
	fork := "copy the module, point a replace line of go.mod at the copy, and "
	switch {
	case s.Cause == hazard.FMA:
		return fmt.Sprintf("The line is in %s. Check with --no-fma, and ship a build with fusion off; or %srun lockstep vet --fix on it.", module, fork)
	case s.Cause == hazard.MathFunc && (side.Fuses || l.Reference.Fuses):
		return fmt.Sprintf("The line is in %s. Try --no-fma, which also covers package math; or %srun lockstep vet --fix on it.", module, fork)
	case s.Kind == rewrite.Hazard && f.Path != "" && (isOnlyStored(f) || s.Cause == hazard.Clock):
		return fmt.Sprintf("The line is in %s. If the rules never read %s, leave it out with state.Skip in Rules. Otherwise %smend the line.", module, f.Path, fork)
	}
	return fmt.Sprintf("The line is in %s. To change it, %sedit that. %s", module, fork, f.Advice)
}
