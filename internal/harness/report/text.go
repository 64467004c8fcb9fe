package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/lockstep/lockstep/internal/hazard"
	"github.com/lockstep/lockstep/internal/plain"
)

// Text returns the report for a person to read.
func (r *Report) Text() string {
	var b strings.Builder
	if r.Desync != nil {
		r.Desync.write(&b)
		b.WriteString("\n")
	}
	for _, f := range r.Findings {
		f.write(&b)
		b.WriteString("\n")
	}
	writeWrites(&b, r.Writes)
	r.writeTargets(&b)
	r.Search.write(&b)
	r.writeCoverage(&b)
	for _, u := range r.Unseen {
		fmt.Fprintf(&b, "unseen: %s", u.Path)
		if u.Count > 1 {
			fmt.Fprintf(&b, " and %d like it", u.Count-1)
		}
		fmt.Fprintf(&b, ": %s\n", u.Why)
		if u.Rule != "" {
			fmt.Fprintf(&b, "  If the rules do not depend on it, or Loaded can rebuild it, add to Rules: %s\n", u.Rule)
		}
	}
	r.writeSkipped(&b)
	for _, warning := range r.Warnings {
		fmt.Fprintf(&b, "warning: %s\n", warning)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&b, "note: %s\n", note)
	}
	b.WriteString(r.summary() + "\n")
	return plain.Lines(b.String())
}

func (r *Report) writeSkipped(w io.Writer) {
	for i := 0; i < len(r.Skipped); {
		var checks []Check
		why := r.Skipped[i].Why
		for ; i < len(r.Skipped) && r.Skipped[i].Why == why; i++ {
			checks = append(checks, r.Skipped[i].Check)
		}
		fmt.Fprintf(w, "skipped: %s: %s\n", Join(checks), why)
	}
}

func (r *Report) summary() string {
	if len(r.Findings) > 0 {
		return fmt.Sprintf("FAIL %s: %s", r.Game, Count(len(r.Findings), "finding"))
	}
	if r.Summary != "" {
		return r.Summary
	}
	verdict := "ok"
	if r.Error != "" {
		verdict = "INCOMPLETE"
	}
	summary := fmt.Sprintf("%s %s: %s passed on %s of %s, checksum %s",
		verdict, r.Game, Join(r.Passed), Count(r.Seeds, "seed"), Count(r.Ticks, "tick"), r.Checksum)
	if r.Corpus > 0 {
		summary += ", and on " + Count(r.Corpus, "replay")
	}
	if len(r.Skipped)+len(r.Unseen) > 0 {
		summary += fmt.Sprintf("; %d skipped, %d unseen", len(r.Skipped), len(r.Unseen))
	}
	return summary
}

// Join lists names with commas.
func Join[S ~string](names []S) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

// Count writes a number with its noun.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (f *Finding) write(w io.Writer) {
	fmt.Fprintf(w, "%s: %s\n", f.Check, f.Message)
	diff := f.Diff
	for line := range strings.Lines(diff.String()) {
		fmt.Fprint(w, "  ", line)
	}
	if o := f.Outcome; o != nil && o.Differs {
		fmt.Fprintf(w, "  The outcome differs too: %s != %s\n", o.A, o.B)
	} else if o != nil {
		fmt.Fprintf(w, "  The outcome is the same in both runs: %s\n", o.A)
	}
	if f.Cause != "" {
		f.writeCause(w)
	} else {
		writeStack(w, "  ", f.Stack)
	}
	if f.Advice != "" {
		fmt.Fprintln(w, f.Advice)
	}
	if f.Replay != "" {
		fmt.Fprintf(w, "The replay: %s\n", f.Replay)
	}
	if f.Reproduce != "" {
		fmt.Fprintf(w, "To see it again: %s\n", f.Reproduce)
	}
	if f.Next != "" {
		fmt.Fprintf(w, "To find the line: %s\n", f.Next)
	}
}

// Verdict names the cause, and how sure it is.
func (f *Finding) Verdict() string {
	switch {
	case f.Cause == hazard.Unknown || f.Confirmed == nil:
		return string(f.Cause)
	case *f.Confirmed:
		return string(f.Cause) + ", confirmed by experiment"
	}
	return string(f.Cause) + ", inferred"
}

// Only the two ends of a longer chain are shown.
const shownLinks = 12

func (f *Finding) writeChain(w io.Writer) {
	if len(f.Chain) == 0 || len(f.Chain) == 1 && f.Chain[0].Line == f.Line {
		return
	}
	fmt.Fprintf(w, "How it reaches %s:\n", cmp.Or(f.Path, "the line that stops"))
	for i, link := range f.Chain {
		switch left := len(f.Chain) - shownLinks; {
		case left > 1 && i == shownLinks/2:
			fmt.Fprintf(w, "  and %d more lines\n", left)
		case left > 1 && i > shownLinks/2 && i < shownLinks/2+left:
		case link.A != "":
			fmt.Fprintf(w, "  %s:%d: %s\n      %s: %s != %s\n", link.File, link.Line, link.Text, link.Subject, link.A, link.B)
		default:
			fmt.Fprintf(w, "  %s:%d: %s\n", link.File, link.Line, link.Text)
		}
	}
}

func (f *Finding) writeCause(w io.Writer) {
	if fmt.Fprintln(w); f.File != "" {
		fmt.Fprintf(w, "%s:%d: ", f.File, f.Line)
	}
	fmt.Fprintf(w, "%s (%s)\n", f.Explanation, f.Verdict())
	for _, line := range f.Excerpt {
		if line.Line == f.Line {
			fmt.Fprintf(w, "    %s\n", strings.TrimSpace(line.Text))
		}
	}
	if len(f.Stack) > 1 {
		writeStack(w, "  called from ", f.Stack[1:])
	}
	f.writeChain(w)
	if len(f.Writes) > 0 {
		fmt.Fprintf(w, "The last writes to %s:\n", f.Path)
		writeWrites(w, f.Writes)
	}
}

func writeStack(w io.Writer, prefix string, stack []Frame) {
	for _, frame := range stack {
		fmt.Fprintf(w, "%s%s:%d  %s\n", prefix, frame.File, frame.Line, ShortFunction(frame))
	}
}

func writeWrites(w io.Writer, writes []Write) {
	for _, write := range writes {
		fmt.Fprintf(w, "  tick %d  %s -> %s", write.Tick, write.Old, write.New)
		if len(write.Stack) == 0 {
			fmt.Fprintf(w, "  in %s, outside the game's own source\n", write.Hook)
			continue
		}
		writeStack(w, "  ", write.Stack[:1])
		writeStack(w, "      called from ", write.Stack[1:])
	}
}

func (r *Report) writeTargets(w io.Writer) {
	if len(r.Targets) == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "target\trun\tchecksum\tresult")
	for _, t := range r.Targets {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", t.Name, t.How, t.Checksum, t.Result)
	}
	_ = table.Flush() // w is in memory
	fmt.Fprintln(w)
}

// A search lists only so many stretches that it never reached, so that its findings stay on the screen.
const shownGaps = 30

func (r *Report) writeCoverage(w io.Writer) {
	c := r.Coverage
	if c == nil {
		return
	}
	fmt.Fprintf(w, "cover: the run reached %d of the simulation's %d statements\n", c.Reached, c.Statements)
	for i, u := range c.Missed {
		if i == shownGaps && r.Search != nil {
			fmt.Fprintf(w, "  and %d more, which --json lists\n", len(c.Missed)-i)
			break
		}
		lines := fmt.Sprint(u.Line)
		if u.EndLine > u.Line {
			lines += fmt.Sprint("-", u.EndLine)
		}
		fmt.Fprintf(w, "  never reached: %s:%s  in %s\n", u.File, lines, u.Function)
	}
}

// ShortPath names a file from the working directory if it lies there, as every report does.
func ShortPath(path string) string {
	dir, _ := os.Getwd() // without it the path stays whole
	return relative(dir, path)
}

func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, filepath.FromSlash(path)); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// Relative shortens the paths of files under dir.
func (r *Report) Relative(dir string) {
	shorten := func(path *string) { *path = relative(dir, *path) }
	shortenStack := func(stack []Frame) {
		for i := range stack {
			shorten(&stack[i].File)
		}
	}
	shortenWrites := func(writes []Write) {
		for i := range writes {
			shorten(&writes[i].File)
			shortenStack(writes[i].Stack)
		}
	}
	for i := range r.Findings {
		shorten(&r.Findings[i].File)
		shorten(&r.Findings[i].Replay)
		shortenStack(r.Findings[i].Stack)
		shortenWrites(r.Findings[i].Writes)
		for j := range r.Findings[i].Chain {
			shorten(&r.Findings[i].Chain[j].File)
		}
	}
	shortenWrites(r.Writes)
	for i := 0; r.Coverage != nil && i < len(r.Coverage.Missed); i++ {
		shorten(&r.Coverage.Missed[i].File)
	}
}
