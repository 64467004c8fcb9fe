package search

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// findings writes each fault's replay.
func (t *triage) findings(ctx context.Context) (findings []report.Finding, err error) {
	if t.wait(); t.err != nil {
		return nil, t.err
	}
	t.noteUnconfirmed()
	if t.judged > maxJudged {
		t.report.Warn(fmt.Sprintf("only the first %d of %d suspect matches were looked into; mend what was found and search again", maxJudged, t.judged))
	}
	if t.overflowed {
		t.report.Warn(fmt.Sprintf("only the first %d faults are reported; mend them and search again", maxFaults))
	}
	if len(t.faults) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(t.faults, func(a, b *fault) int { return cmp.Compare(a.Tick, b.Tick) })
	if err := t.mergeByLine(ctx); err != nil {
		return nil, err
	}
	dir := t.Corpus
	if dir == "" {
		if dir, err = os.MkdirTemp("", "lockstep-findings-"); err != nil {
			return nil, err
		}
	}
	for _, f := range t.faults {
		if f.Replay, err = filepath.Abs(filepath.Join(dir, findingPrefix+t.corpus.nameOf(f.Path)+ending)); err != nil {
			return nil, err
		}
		if err := t.writeReplay(f.Replay, f.Path); err != nil {
			return nil, err
		}
		findings = append(findings, f.Finding)
	}
	return findings, nil
}

// noteUnconfirmed reports what the search saw and the checks did not, unless a confirmed fault may well be its cause.
func (t *triage) noteUnconfirmed() {
	if len(t.unconfirmed) == 0 || slices.ContainsFunc(t.faults, func(f *fault) bool { return f.Finding.Path != "" && f.Check != report.Invariant }) {
		return
	}
	suspect := slices.MinFunc(t.unconfirmed, func(a, b job.Suspect) int { return a.Runs.Ticks() - b.Runs.Ticks() })
	t.faults = append(t.faults, &fault{Path: suspect.Path, Finding: report.Finding{
		Check: report.Explore, Seed: t.setups[suspect.Setup].Seed, Tick: int64(suspect.Runs.Ticks()),
		Message: fmt.Sprintf("during the search, by tick %d, %s; a fresh process does not show it again", suspect.Runs.Ticks(), suspect.Message),
		Advice: "The search had played other inputs before, and restored. Look for what a snapshot does not hold, such as a skipped field or a package variable, " +
			"or for a fault that is rare. lockstep vet may name it.",
	}})
}

// maxExplained bounds the time, since each takes a run of lockstep why.
const maxExplained = 8

// mergeByLine drops a difference whose line an earlier one has. One fault can reach different fields in different matches.
func (t *triage) mergeByLine(ctx context.Context) error {
	differs := func(f *fault) bool {
		return f.Finding.Path != "" && f.Check != report.Invariant && f.Check != report.Outside
	}
	differing := slices.DeleteFunc(slices.Clone(t.faults), func(f *fault) bool { return !differs(f) })
	lines := map[string]bool{}
	for i := 0; len(differing) > 1 && i < min(len(differing), maxExplained) && ctx.Err() == nil; i++ {
		f := differing[i]
		t.Progress("telling the findings apart: %d of %d", i+1, len(differing))
		request, err := t.requestFor(f.Path)
		if err != nil {
			return err
		}
		request.Peers = slices.DeleteFunc(slices.Clone(request.Peers), func(p job.Peer) bool { return p.Name != f.Check })
		line := t.Explain(ctx, request)
		if lines[line] {
			t.faults = slices.DeleteFunc(t.faults, func(other *fault) bool { return other == f })
		}
		lines[line] = line != ""
	}
	return nil
}
