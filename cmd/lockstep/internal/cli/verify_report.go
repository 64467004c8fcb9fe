package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// reportVerifications prints each result as it comes, in the order of the arguments.
func (a *app) reportVerifications(ctx context.Context, r *report.Report, all []*verification, f *verifyFlags) error {
	passed, builds := 0, slices.Clone(r.Skipped) // what each file leaves unchecked is printed with it
	for _, v := range all {
		if <-v.done; ctx.Err() != nil {
			continue // the scratch directory must outlive the workers
		}
		label, text := v.judge(r, f.excerpts)
		if label == "ok" {
			passed++
		}
		if a.progress.clear(); !a.json {
			line := fmt.Sprintf("%s %s: %s\n", label, v.name(), text)
			if err := errors.Join(v.printProbes(a.stdout), printLines(a.stdout, strings.NewReader(line), shortenPaths)); err != nil {
				r.Error = cmp.Or(r.Error, err.Error())
			}
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	var summary strings.Builder
	for _, skip := range builds {
		fmt.Fprintf(&summary, "skipped: %s: %s\n", skip.Check, skip.Why)
	}
	if f.refuseSkips(r) {
		fmt.Fprintln(&summary, r.Error)
	}
	if len(all) > 1 {
		fmt.Fprintf(&summary, "%d of %d passed\n", passed, len(all))
	}
	return a.conclude(r, struct {
		*report.Report
		Replays []*verification `json:"replays"`
	}{r, all}, summary.String())
}

// judge adds the result to a report, and returns it for a person.
func (v *verification) judge(r *report.Report, excerpts bool) (label, text string) {
	switch {
	case v.Error != "":
		r.Error = cmp.Or(r.Error, v.name()+": "+v.Error)
		return "ERROR", v.Error
	case v.stopped != nil:
		f := *v.stopped
		f.Seed, f.Message, text = v.seed, v.name()+": "+f.Message, f.Message
		for _, frame := range f.Stack {
			text += fmt.Sprintf("\n  %s:%d  %s", frame.File, frame.Line, frame.Function)
		}
		r.Findings = append(r.Findings, f)
		return "FAIL", text
	}
	for _, what := range v.Verdict.Unchecked {
		r.Skipped = append(r.Skipped, report.Skip{Check: report.Verify + report.Check(" "+v.name()), Why: what})
	}
	if v.Verdict.OK() || excerpts && v.Verdict.Status == replay.Excerpt {
		r.Checksum = cmp.Or(r.Checksum, fmt.Sprintf("%016x", v.Verdict.Checksum))
		return "ok", v.Verdict.String()
	}
	r.Findings = append(r.Findings, findingOf(report.Verify, v.name(), v.seed, v.Verdict))
	if text = v.Verdict.String(); v.Verdict.Status == replay.Excerpt {
		text += "\n  To pass such a file, add --excerpts."
	} else if v.Verdict.Status == replay.LayoutChanged {
		return "OLD", text + "\n  lockstep upgrade writes a replay that this build verifies."
	}
	return "FAIL", text
}

func (v *verification) printProbes(w io.Writer) error {
	if v.probeLog == "" || v.Verdict == nil {
		return nil
	}
	log, err := os.Open(v.probeLog)
	if err != nil {
		return err
	}
	return errors.Join(printLines(w, log, shortenPaths), log.Close(), os.Remove(v.probeLog))
}

func findingOf(check report.Check, name string, seed uint64, v *replay.Verdict) report.Finding {
	summary, _, _ := strings.Cut(v.String(), "\n")
	f := report.Finding{Check: check, Seed: seed, Tick: v.Tick, Message: name + ": " + summary}
	f.SetDiff(v.Diff)
	var stack []report.Frame
	switch v.Status {
	case replay.Diverged:
		f.Tick = v.Mismatch.Tick
	case replay.Panicked:
		f.Tick = v.Panic.Tick
		stack = v.Panic.Stack
	case replay.ProbeDiffers:
		probe := cmp.Or(v.Probe.Now, v.Probe.Recorded)
		f.Tick, f.Path, f.A, f.B = v.Probe.Tick, probe.Name, cmp.Or(v.Probe.Recorded, &replay.Probe{}).Value, cmp.Or(v.Probe.Now, &replay.Probe{}).Value
		stack = probe.Stack
	}
	f.SetStack(stack)
	return f
}
