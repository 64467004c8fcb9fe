// Package search runs lockstep explore: its workers, its corpus, and the confirming and shrinking of what they find.
//
// The workers go in rounds of a fixed number of ticks, and hear of each other's finds only between two. So the result depends
// on the seed, the number of workers and the ticks that were played, and not on how quick each worker was.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/outside"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/cover"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// Config is one search.
type Config struct {
	Tally   *cover.Tally
	Program job.Program // built from the Tally
	// Checks are those of lockstep check, on builds that count nothing. The setup is theirs.
	Checks  job.Check
	Timeout time.Duration

	For          time.Duration // 0 for no limit
	Work         int64         // in ticks; 0 for no limit
	Workers      int
	MaxTicks     int
	WorkerMemory int // in bytes

	Corpus string   // a folder; empty for none
	From   []string // replays

	Progress func(format string, args ...any)
	// Outside adds to a report what the check of that name finds on the replays of a request.
	Outside func(context.Context, job.Check, outside.OnConfirm, *report.Report) error
	// Explain returns the line that lockstep why gives for a finding's replay, or "".
	Explain func(ctx context.Context, request job.Check) string
}

type search struct {
	Config
	dir     string
	setups  []lockstep.Setup
	game    replay.Header
	workers []*worker
	corpus  *corpus
	triage  *triage
	known   job.Known
	reached []bool
	stuck   bool

	began  time.Time
	report report.Report
	stats  report.Search
}

// Run searches until the time or the work is used up, or the context ends. Then too it returns what it has.
func Run(ctx context.Context, config Config) (*report.Report, error) {
	s := &search{Config: config, reached: make([]bool, config.Tally.Blocks), stats: report.Search{Workers: config.Workers, Hints: map[string]int{}}}
	s.setups = []lockstep.Setup{{Seed: s.Checks.Seed, Players: s.Checks.Players, Level: s.Checks.Level}}
	var err error
	if s.dir, err = os.MkdirTemp(s.Program.Temp, "search-"); err != nil {
		return nil, err
	}
	if s.corpus, err = s.openCorpus(); err != nil {
		return nil, err
	}
	s.triage = s.startTriage(ctx)
	defer s.triage.cancel()
	if err := s.rounds(ctx); err != nil {
		return nil, err
	}
	if err := s.corpus.save(true); err != nil {
		return nil, err
	}
	s.triage.wait()
	if err := s.checkKept(ctx); err != nil && ctx.Err() == nil {
		return nil, err
	}
	if s.report.Findings, err = s.triage.findings(ctx); err != nil {
		return nil, err
	}
	return s.conclude(ctx), nil
}

const (
	firstRound = 256 // ticks
	// A round adds at most one part in this many to the work so far, which bounds what a crash or a late exchange costs.
	roundGrowth = 6
)

func (s *search) rounds(ctx context.Context) error {
	// Workers are told to stop and not killed, so that they hand over what they have.
	alive, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	for i := range s.Workers {
		s.workers = append(s.workers, s.newWorker(i))
	}
	defer func() {
		kill()
		for _, w := range s.workers {
			w.wait()
		}
	}()
	s.began = time.Now()
	if s.For > 0 {
		var stop func()
		ctx, stop = context.WithTimeout(ctx, s.For)
		defer stop()
	}
	for round := 0; !s.stuck && (round == 0 || ctx.Err() == nil) && (s.Work == 0 || s.stats.Ticks < s.Work); round++ {
		if err := s.round(alive, ctx, round); err != nil {
			return err
		}
		s.stats.Seconds = time.Since(s.began).Seconds()
		if err := s.corpus.save(false); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) round(alive, until context.Context, round int) error {
	ticks := max(firstRound, s.stats.Ticks/int64(roundGrowth*s.Workers))
	if s.Work > 0 {
		ticks = min(ticks, (s.Work-s.stats.Ticks)/int64(s.Workers)+1)
	}
	outcomes, errs := make([]outcome, s.Workers), make([]error, s.Workers)
	var group sync.WaitGroup
	for i, w := range s.workers {
		order := job.Order{Ticks: ticks, Known: s.known}
		order.Starts, order.Shared = s.corpus.share(i, s.Workers, w.isNew())
		group.Go(func() { outcomes[i], errs[i] = w.work(alive, until, round, order) })
	}
	s.showUntil(&group)
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return errs[i]
	}
	s.corpus.fresh = nil
	for i, o := range outcomes {
		if round == 0 && i == 0 {
			s.game = o.Game
		}
		if o.crash != nil {
			s.takeCrash(o)
		} else if err := s.take(i, o.Yield); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) showUntil(group *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	coverage, ticker := s.Tally.Coverage(s.reached), time.NewTicker(250*time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		ticks, places, elapsed := s.stats.Ticks, s.stats.Places, time.Since(s.began)
		for _, w := range s.workers {
			status := w.status()
			ticks, places = ticks+status.Ticks, places+status.Places
		}
		s.Progress("%v: %.0f ticks a second, %s, %d of %d statements, %s", elapsed.Round(time.Second), float64(ticks)/elapsed.Seconds(),
			report.Count(places, "place"), coverage.Reached, coverage.Statements, report.Count(s.triage.count(), "finding"))
	}
}

func (s *search) take(worker int, y job.Yield) error {
	s.stats.Ticks, s.stats.Places, s.stuck = s.stats.Ticks+y.Ticks, s.stats.Places+y.Places, s.stuck || y.Stuck
	s.stats.Time.Add(y.Time, 1)
	if worker == 0 {
		s.stats.Steered = y.Steered
	}
	for name, value := range y.Hints {
		if old, known := s.stats.Hints[name]; !known || value > old {
			s.stats.Hints[name] = value
		}
	}
	for _, block := range y.Reached {
		s.reached[block] = true
	}
	for _, warning := range y.Warnings {
		s.report.Warn(warning)
	}
	for _, skip := range y.Skipped {
		s.report.Skip(skip.Check, skip.Why)
	}
	for _, suspect := range y.Suspects {
		if suspect.Signature != "" && slices.Contains(s.known.Signatures, suspect.Signature) {
			continue
		} else if suspect.Signature != "" {
			s.known.Signatures, s.known.Hung = append(s.known.Signatures, suspect.Signature), append(s.known.Hung, suspect.Blocks...)
		}
		s.triage.add(suspect)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(y.Refused)) {
		errs = append(errs, s.corpus.refuse(name, y.Refused[name]))
	}
	s.corpus.take(worker, y)
	return errors.Join(errs...)
}

// takeCrash fences off the last new block of the fatal tick, or if that has not helped, the one before it.
func (s *search) takeCrash(o outcome) {
	s.stats.Ticks += firstRound // so that a game which always crashes still uses up its work
	suspect := job.Suspect{Path: o.path, Symptom: job.Crashes, Message: o.crash.Message}
	for _, block := range slices.Backward(o.first) {
		s.reached[block] = true
		if suspect.Blocks == nil && !slices.Contains(o.fences, block) {
			suspect.Blocks = []int{block}
			s.known.Fences = append(s.known.Fences, block)
		}
	}
	if len(o.path.Runs) == 0 || o.path.Setup >= len(s.setups) { // it never came to a tick
		suspect.Path, s.stuck = firstTick, true
	}
	s.corpus.survive(suspect.Path)
	s.triage.addCrash(suspect, *o.crash)
}

func (s *search) conclude(ctx context.Context) *report.Report {
	r := &s.report
	r.Game, r.Search = s.gameName(), &s.stats
	s.stats.Corpus = len(s.corpus.entries)
	if sum := s.stats.Time.Sum(); sum > 0 {
		spent := s.stats.Time
		s.stats.Time = report.TimeShares{}
		s.stats.Time.Add(spent, 1/sum)
	}
	if s.stuck {
		r.Skip(report.Explore, "the game fails before its first tick, so nothing could be searched")
	} else {
		r.Coverage = s.Tally.Coverage(s.reached)
	}
	r.Notes = append(r.Notes, s.corpus.notes()...)
	r.Summary = fmt.Sprintf("ok %s: nothing found in %s", r.Game, report.Count(s.stats.Ticks, "tick"))
	if ctx.Err() != nil {
		r.Summary += ", until it was interrupted"
	}
	if len(r.Skipped)+len(r.Unseen) > 0 {
		r.Summary += fmt.Sprintf("; %d skipped, %d unseen", len(r.Skipped), len(r.Unseen))
	}
	return r
}

func (s *search) gameName() string { return cmp.Or(s.game.Game, "game") }
