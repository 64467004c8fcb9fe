// Package trial runs the checks, in a process that has the game linked in.
//
// The twin check plays a match and records it. Every other check plays that match again under some change that
// should make no difference, and compares each tick's checksum with the record.
package trial

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/toolbox"
)

// Defaults for a check.
const (
	DefaultTicks   = 600
	DefaultSeed    = 1
	DefaultPlayers = 2
	DefaultTimeout = 10 * time.Second
	// MaxTicks keeps the inputs and checksums of one match within a few gigabytes.
	MaxTicks = 10_000_000
)

const shownDifferences = 8

// Do does the work of a request.
func Do[S, I any](game lockstep.Game[S, I], request job.Request, marker *job.Marker) job.Result {
	s := stage[S, I]{game: game, marker: marker}
	result := job.Result{Revision: job.Revision}
	var err error
	switch {
	case request.Check != nil:
		t := &trial[S, I]{stage: s, Check: *request.Check, timeout: request.Timeout}
		if result.Report, err = t.check(); err == nil {
			result.Checkpoint, result.Unregistered = t.checkpoint, t.unregistered
		}
	case request.Follow != nil:
		result.Verdict, err = s.followRequest(*request.Follow, request.Timeout)
	case request.Replay != nil:
		result.Report, result.Replayed, err = s.replayRequest(*request.Replay, request.Timeout)
	default:
		err = fmt.Errorf("the library in the game's go.mod is older than this command; update it with: go get %s", report.Module)
	}
	if err != nil {
		result.Error = err.Error()
	}
	return result
}

// trial is one run of all the checks.
type trial[S, I any] struct {
	stage[S, I]
	job.Check
	timeout time.Duration
	report  report.Report

	began        time.Time
	recording    *recording[S, I] // nil for a match of bots
	entry        string           // of the corpus, while one is played
	checkpoint   *job.Checkpoint
	unregistered []toolbox.UnregisteredType
}

func (t *trial[S, I]) check() (*report.Report, error) {
	if t.Ticks < 1 || t.Ticks > MaxTicks {
		return nil, fmt.Errorf("cannot check %d ticks; the number must be from 1 to %d, so soak with more seeds instead", t.Ticks, MaxTicks)
	}
	if t.began, t.illustrate = time.Now(), t.Illustrate; t.From != nil {
		t.save = t.From.Save
	}
	t.length = cmp.Or(t.Length, t.Ticks)
	t.report = report.Report{Game: cmp.Or(t.game.Name, "game"), Ticks: t.Ticks}
	var err error
	crash := Supervise(t.marker, t.timeout, func() { err = t.playAll() })
	if crash == nil {
		t.warnOfUnregistered()
		t.report.Finish()
		return &t.report, err
	}
	r := t.report
	r.Findings = append(slices.Clip(r.Findings), crash.Finding())
	r.Findings[len(r.Findings)-1].Replay = t.entry
	t.skipRest(&r, crash.At.Check, "the game stopped in an earlier check")
	r.Finish()
	return &r, nil
}

func (t *trial[S, I]) soak() error {
	if t.Replay != "" && t.From == nil {
		return t.checkRecording()
	}
	for seed := t.Seed; ; seed++ {
		t.report.Seeds++
		if err := t.repeat(seed); err != nil {
			return err
		}
		if len(t.report.Findings) > 0 || t.report.Seeds == t.Seeds || t.outOfTime() || t.Seeds == 0 && t.For == 0 {
			return nil
		}
	}
}

func (t *trial[S, I]) outOfTime() bool { return t.For > 0 && time.Since(t.began) >= t.For }

func (t *trial[S, I]) setup(seed uint64) lockstep.Setup {
	if t.recording != nil {
		return t.recording.setup
	}
	return lockstep.Setup{Seed: seed, Players: t.Players, Level: t.Level, Headless: true}
}

func (t *trial[S, I]) repeat(seed uint64) error {
	for run := 0; run == 0 || run < t.Repeats && len(t.report.Findings) == 0 && !t.outOfTime(); run++ {
		t.report.Runs++
		if err := t.match(seed); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial[S, I]) match(seed uint64) error {
	ref := &reference[S, I]{stage: t.stage}
	if ref.setup = t.setup(seed); t.Solo {
		return t.guarded(report.Twin, func() error { return t.solo(ref.setup) })
	}
	if t.Checkpoints {
		ref.saves = &saves{}
		defer func() { t.checkpoint = ref.checkpoint(t.report.Findings) }()
	}
	if err := t.guarded(report.Twin, func() error { return t.twin(ref) }); err != nil {
		return err
	}
	t.noteMatchTypes(ref)
	if len(t.report.Findings) > 0 {
		why := "twin failed, and every other comparison would only repeat that"
		if t.report.Failed(report.Invariant) {
			why = "the invariant was broken first"
		}
		t.skipRest(&t.report, report.Twin, why)
		return nil
	}
	t.skipUnplayedSeats(ref)
	if t.report.Seeds == 1 && t.entry == "" {
		t.report.Checksum = fmt.Sprintf("%016x", ref.checksums[t.Ticks])
	}
	// The fresh process is last, because it has to wait for the clock.
	for _, check := range []struct {
		name report.Check
		run  func(*reference[S, I]) error
	}{
		{report.Rollback, t.rollback}, {report.SaveLoad, t.saveLoad}, {report.Presentation, t.presentation},
		{report.Rollback, t.predict}, {report.Rollback, t.rollbackTrue}, {report.Process, t.process},
	} {
		if t.Only != nil && !slices.Contains(t.Only, check.name) {
			continue
		}
		if err := t.guarded(check.name, func() error { return check.run(ref) }); err != nil {
			return err
		}
		if t.report.Failed(report.Twin) {
			t.skipRest(&t.report, report.Twin, "twin failed, and every other comparison would only repeat that")
			return nil
		}
	}
	return t.comparePeers(ref)
}

func (t *trial[S, I]) solo(setup lockstep.Setup) error {
	r, err := t.start(report.Twin, setup)
	for bots := dice(setup, "bots"); err == nil && r.Tick() < t.Ticks; {
		err = r.step(t.recording.nextFrame(r, bots))
	}
	return err
}

// guarded runs one check, and turns a panic in the game into its finding.
func (t *trial[S, I]) guarded(name report.Check, check func() error) (err error) {
	if crash := Catch(t.marker, func() { err = check() }); crash != nil {
		f := crash.Finding()
		if crash.At.Hook == report.Step && t.game.Bot == nil && t.recording == nil {
			f.Advice = "The inputs were random, as a hostile player's may be. Make Step accept them, or give the game a Bot."
		}
		t.report.Findings = append(t.report.Findings, f)
	}
	if !slices.Contains(t.report.Passed, name) && !t.report.Failed(report.Twin) {
		t.report.Passed = append(t.report.Passed, name)
		slices.SortFunc(t.report.Passed, func(a, b report.Check) int { return slices.Index(report.Local, a) - slices.Index(report.Local, b) })
	}
	return err
}

func (t *trial[S, I]) skipRest(r *report.Report, failed report.Check, why string) {
	for _, check := range report.Local {
		if check != failed && !slices.Contains(r.Passed, check) && !r.Failed(check) {
			r.Skip(check, why)
		}
	}
	for _, peer := range t.Peers {
		r.Skip(peer.Name, why)
	}
}

// dice returns a generator for one check's choices.
func dice(setup lockstep.Setup, check report.Check) *rand.Rand {
	return setup.Rand("lockstep check: " + string(check))
}

// Serve does the job that the environment names, and returns the status for the process to exit with.
func Serve[S, I any](game lockstep.Game[S, I]) int {
	return ServeWith(func(request job.Request, marker *job.Marker) job.Result { return Do(game, request, marker) })
}

// ServeWith is Serve for a harness that does other work too.
func ServeWith(work func(job.Request, *job.Marker) job.Result) int {
	if err := job.Serve(os.Getenv(job.DirVariable), work); err != nil {
		fmt.Fprintln(os.Stderr, "this program only does work for the lockstep command:", err)
		return 2
	}
	return 0
}
