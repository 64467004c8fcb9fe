package search

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lockstep/lockstep/internal/harness/explore"
	"github.com/lockstep/lockstep/internal/harness/explore/places"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// The checks play a match several times, with a capture of each tick, so the kept ones may add up to this part of the search's work, or to leastChecked ticks.
const (
	checkedPart  = 40
	leastChecked = 6000
)

func (s *search) requestFor(path track.Path) (job.Check, error) {
	file := filepath.Join(s.dir, s.corpus.nameOf(path)+ending)
	return s.Checks.ForReplay(file, s.setups[path.Setup], int64(path.Runs.Ticks())), s.writeReplay(file, path)
}

// toCheck returns the entries that the work allows for, those with the most code of their own for their length first.
func (s *search) toCheck() (chosen []*entry) {
	sorted := slices.Clone(s.corpus.entries)
	slices.SortStableFunc(sorted, func(a, b *entry) int { return cmp.Or(b.blocks*a.ticks-a.blocks*b.ticks, b.ticks-a.ticks) })
	left := max(leastChecked, s.stats.Ticks/checkedPart)
	for _, e := range sorted {
		if int64(e.ticks) <= left || chosen == nil {
			chosen, left = append(chosen, e), left-int64(e.ticks)
		}
	}
	if len(chosen) < len(sorted) {
		s.report.Skip(report.Corpus, fmt.Sprintf("only %d of the %d kept matches were played again from tick 0; lockstep check --corpus plays them all", len(chosen), len(sorted)))
	}
	return chosen
}

// checkKept plays the kept matches through the checks of lockstep check that see what the search cannot:
// another process, another CPU, drawing, and data from outside.
func (s *search) checkKept(ctx context.Context) error {
	defer func() {
		if ctx.Err() != nil {
			s.report.Skipped = slices.DeleteFunc(s.report.Skipped, func(skip report.Skip) bool { return skip.Check == report.Corpus })
			s.report.Skip(report.Corpus, "the search was interrupted before the kept matches were played again from tick 0; lockstep check --corpus does that")
		}
	}()
	if ctx.Err() != nil || s.stuck {
		return nil
	}
	entries := s.toCheck()
	reports := make([]*report.Report, len(entries))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(s.Workers)
	for i, e := range entries {
		checks := s.Checks
		if i > 0 { // the search has done its own rollbacks and loads, and what the first says of the state's types holds for all
			checks.Only = []report.Check{report.Process, report.Presentation}
		}
		group.Go(func() (err error) {
			s.Progress("checking the kept matches: %d of %d", i+1, len(entries))
			reports[i], err = explore.Judge{Check: checks, Game: s.game, Timeout: s.Timeout}.Try(groupCtx, s.setups[e.Setup], e.Runs)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var passed []*entry
	for i, r := range reports {
		if r.Finish(); len(r.Findings) == 0 {
			passed = append(passed, entries[i])
		}
		s.takeChecked(r)
		for _, f := range r.Findings {
			if err := s.triage.confirmed(f, job.Suspect{Path: entries[i].Path}, s.Checks, s.known); err != nil {
				return err
			}
		}
	}
	return s.checkOutside(ctx, passed)
}

// takeChecked leaves out what is true only of one match, such as that it had no join.
func (s *search) takeChecked(r *report.Report) {
	for _, skip := range r.Skipped {
		if skip.Check != report.Seats && len(r.Findings) == 0 {
			s.report.Skip(skip.Check, skip.Why)
		}
	}
	if len(s.report.Unseen) == 0 {
		s.report.Unseen = r.Unseen
	}
	for _, target := range r.Targets {
		target.Checksum = "-"
		if i := slices.IndexFunc(s.report.Targets, func(old report.Target) bool { return old.Name == target.Name }); i < 0 {
			s.report.Targets = append(s.report.Targets, target)
		} else if s.report.Targets[i].Result == "same" {
			s.report.Targets[i] = target
		}
	}
}

// confirmation is the checks that give another state when a line reads another value.
type confirmation struct {
	checks     job.Check
	difference report.Finding
}

func (s *search) checkOutside(ctx context.Context, entries []*entry) error {
	if len(entries) == 0 {
		s.report.Skip(report.Outside, "it needs a match that passes the other checks")
		return nil
	}
	request, byFile := s.Checks, map[string]*entry{}
	request.NoBots = true
	for _, e := range entries {
		one, err := s.requestFor(e.Path)
		if err != nil {
			return err
		}
		request.Corpus, byFile[one.Replay] = append(request.Corpus, one.Replay), e
	}
	r, confirmations := report.Report{Seeds: 1}, map[string]confirmation{}
	err := s.Outside(ctx, request, func(file string, line int, checks job.Check, difference report.Finding) {
		confirmations[fmt.Sprint(file, line)] = confirmation{checks, difference}
	}, &r)
	s.takeChecked(&report.Report{Skipped: r.Skipped})
	for _, warning := range r.Warnings {
		s.report.Warn(warning)
	}
	for _, f := range r.Findings {
		s.Progress("shrinking what was found")
		if c, isConfirmed := confirmations[fmt.Sprint(f.File, f.Line)]; isConfirmed && byFile[f.Replay] != nil {
			err = cmp.Or(err, s.shrinkConfirmed(f, byFile[f.Replay].Path, c))
		} else {
			s.shrinkSeen(f, entries[0].Path)
		}
	}
	return err
}

func (s *search) shrinkConfirmed(f report.Finding, path track.Path, c confirmation) error {
	path.Runs = track.Runs(nil).AppendPart(path.Runs, 0, int(max(1, f.Tick)))
	shrunk := path
	shrunk.Runs = s.triage.shrink(job.Shrink{Suspect: job.Suspect{Path: path}, Known: s.known, Judge: &c.checks, Finding: c.difference})
	again, err := s.triage.judge(c.checks, shrunk)
	if len(again) > 0 && explore.SameFault(again[0], c.difference) {
		f.SetDiff(again[0].Diff)
		retime(&f, again[0].Tick)
		path = shrunk
	}
	s.triage.keep(&fault{Finding: f, Path: path})
	return err
}

// shrinkSeen finds a short match that runs a finding's line, or else the innermost call in its stack that is counted.
func (s *search) shrinkSeen(f report.Finding, path track.Path) {
	for _, frame := range slices.Concat([]report.Frame{{File: f.File, Line: f.Line}}, f.Stack) {
		block, isCounted := s.Tally.BlockAt(filepath.FromSlash(frame.File), frame.Line)
		if holder := s.corpus.holders[places.BlockKey(block)]; isCounted && holder.entry != nil {
			path = holder.Path
			path.Runs = s.triage.shrink(job.Shrink{Suspect: job.Suspect{Path: path, Symptom: job.Reaches, Blocks: []int{block}}, Known: s.known})
			retime(&f, int64(path.Runs.Ticks()))
			break
		}
	}
	s.triage.keep(&fault{Finding: f, Path: path})
}

func retime(f *report.Finding, tick int64) {
	f.Message, f.Tick = strings.Replace(f.Message, fmt.Sprint("tick ", f.Tick), fmt.Sprint("tick ", tick), 1), tick
}
