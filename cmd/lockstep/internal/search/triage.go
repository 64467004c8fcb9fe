package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lockstep/lockstep/internal/harness/explore"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// fault is a finding, and the match that shows it.
type fault struct {
	report.Finding
	track.Path
	signature string
	// aliases are what the fault looked like in other matches.
	aliases []report.Finding
}

// triage turns suspects into faults, one at a time and in order, while the search goes on.
type triage struct {
	*search
	ctx     context.Context
	cancel  func()
	last    chan struct{} // closed when all that has been added is done
	crashes []report.Finding
	judged  int

	mu          sync.Mutex
	faults      []*fault
	unconfirmed []job.Suspect
	overflowed  bool
	err         error
}

// Limits on the work for one search's findings.
const (
	maxFaults  = 32
	maxJudged  = 96
	shrinkTime = time.Minute
	// A fault such as map order shows only in some runs.
	repeats = 12
)

var firstTick = track.Path{Runs: track.RunsOf(make([]track.Frame, 1))}

func (s *search) startTriage(ctx context.Context) *triage {
	t := &triage{search: s, last: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancel(ctx)
	close(t.last)
	return t
}

func (t *triage) wait() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for began := time.Now(); ; {
		select {
		case <-t.last:
			return
		case <-ticker.C:
			t.Progress("shrinking what was found, for %v so far; Ctrl-C keeps it as it is", time.Since(began).Round(time.Second))
		}
	}
}

func (t *triage) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.faults)
}

func (t *triage) add(suspect job.Suspect) {
	if suspect.Symptom == job.Diverges || suspect.Symptom == job.Crashes {
		if t.judged++; t.judged > maxJudged {
			return
		}
	}
	known := job.Known{Hung: slices.Clone(t.known.Hung), Fences: slices.Clone(t.known.Fences)}
	before, done := t.last, make(chan struct{})
	t.last = done
	go func() {
		defer close(done)
		<-before
		t.err = cmp.Or(t.err, t.settle(suspect, known))
	}()
}

func (t *triage) addCrash(suspect job.Suspect, crash report.Finding) {
	if !slices.ContainsFunc(t.crashes, func(old report.Finding) bool { return crash.File != "" && explore.SameFault(old, crash) }) {
		t.crashes = append(t.crashes, crash)
		t.add(suspect)
	}
}

// checksFor returns the checks that can show a symptom.
func (t *triage) checksFor(symptom job.Symptom) job.Check {
	checks := t.Checks
	checks.Peers, checks.Only, checks.Seeds, checks.For = nil, []report.Check{}, 0, 0
	if symptom == job.Diverges {
		checks.Only = []report.Check{report.Rollback, report.SaveLoad}
	}
	return checks
}

// judge goes on even after Ctrl-C, because a suspect is lost unless it is confirmed.
func (t *triage) judge(checks job.Check, path track.Path) ([]report.Finding, error) {
	r, err := explore.Judge{Check: checks, Game: t.game, Timeout: t.Timeout}.Try(context.WithoutCancel(t.ctx), t.setups[path.Setup], path.Runs)
	if err != nil {
		return nil, fmt.Errorf("cannot check a match that the search has found: %w", err)
	}
	r.Finish()
	return r.Findings, nil
}

func (t *triage) settle(suspect job.Suspect, known job.Known) error {
	if t.count() >= maxFaults {
		t.overflowed = true
		return nil
	}
	checks := t.checksFor(suspect.Symptom)
	if suspect.Signature != "" { // the search can tell this fault by itself, and to confirm a hang twice would take long
		shrunk := suspect.Path
		shrunk.Runs = t.shrink(job.Shrink{Suspect: suspect, Known: known})
		if found, err := t.judge(checks, shrunk); err != nil {
			return err
		} else if len(found) > 0 {
			t.keep(&fault{Finding: found[0], Path: shrunk, signature: suspect.Signature})
			return nil
		}
		// The search took another way than a new match does, which only a restore can have caused.
		suspect.Symptom, suspect.Signature, suspect.Blocks, checks = job.Diverges, "", nil, t.checksFor(job.Diverges)
	}
	// Twins go first and often, or a fault that shows only in some runs could be blamed on a rollback.
	twins := t.checksFor(job.Stops)
	twins.Repeats = repeats
	found, err := t.judge(twins, suspect.Path)
	if len(found) == 0 && err == nil && suspect.Symptom == job.Diverges {
		found, err = t.judge(checks, suspect.Path)
	}
	if len(found) == 0 && err == nil && t.count() == 0 && len(t.unconfirmed) < 4 {
		checks.Only, checks.Repeats = []report.Check{}, 8*repeats
		found, err = t.judge(checks, suspect.Path)
	}
	if len(found) == 0 {
		t.unconfirmed = append(t.unconfirmed, suspect)
	}
	for _, f := range found {
		err = cmp.Or(err, t.confirmed(f, suspect, t.checksFor(suspect.Symptom), known))
	}
	return err
}

// confirmed takes a finding that the checks have given for a suspect.
func (t *triage) confirmed(f report.Finding, suspect job.Suspect, checks job.Check, known job.Known) error {
	if old := t.lookup(f); old != nil || t.count() >= maxFaults {
		t.overflowed = t.overflowed || old == nil
		return nil
	}
	checks.Peers = slices.DeleteFunc(slices.Clone(checks.Peers), func(p job.Peer) bool { return p.Name != f.Check })
	checks.Only, checks.Repeats = []report.Check{}, 1
	if f.Check == report.Twin && f.Path != "" {
		checks.Repeats = repeats
	} else if slices.Contains(report.Local, f.Check) {
		checks.Only = []report.Check{f.Check}
	}
	if f.Check != report.Rollback && f.Check != report.SaveLoad { // those may need the ticks that come after
		suspect.Runs = track.Runs(nil).AppendPart(suspect.Runs, 0, int(max(1, f.Tick)))
	}
	shrunk := suspect.Path
	shrunk.Runs = t.shrink(job.Shrink{Suspect: suspect, Known: known, Judge: &checks, Finding: f})
	best := &fault{Finding: f, Path: suspect.Path, aliases: []report.Finding{f}}
	if string(shrunk.Runs) != string(suspect.Runs) {
		checks.Repeats *= 4
		again, err := t.judge(checks, shrunk)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(again, func(other report.Finding) bool { return explore.SameFault(other, f) }); i >= 0 {
			best.Finding, best.Path = again[i], shrunk
		}
	}
	t.keep(best)
	return nil
}

// shrink returns the suspect's own inputs if it is interrupted, or if a candidate ends the process.
func (t *triage) shrink(shrink job.Shrink) track.Runs {
	request := t.request()
	shrink.Game, shrink.Limit = t.game, shrinkTime
	request.Explore.Shrink = &shrink
	if result, _ := t.Program.Run(t.ctx, request, job.Watch{}); len(result.Shrunk) > 0 {
		return result.Shrunk
	}
	// A fence in a goroutine ends the process too, so then only the judge can be asked.
	if shrink.Symptom == job.Crashes && shrink.Blocks != nil && t.ctx.Err() == nil {
		shrink.Blocks = nil
		return t.shrink(shrink)
	}
	return shrink.Runs
}

func (t *triage) lookup(f report.Finding) *fault {
	for _, old := range t.faults {
		if explore.SameFault(old.Finding, f) || slices.ContainsFunc(old.aliases, func(alias report.Finding) bool { return explore.SameFault(alias, f) }) {
			return old
		}
	}
	return nil
}

// keep adds a fault. Two that the search could tell apart stay apart, though they stop at one line.
func (t *triage) keep(f *fault) {
	if old := t.lookup(f.Finding); old != nil && (old.signature == "" || f.signature == "" || f.IsHang()) {
		old.aliases = append(old.aliases, f.aliases...)
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, f)
}
