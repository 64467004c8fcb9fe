package trial

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// benchFrames times a match in which every frame rolls back. It gives no costs for a game that differs from its
// recording, which the verdict tells, or that a rollback changes, which is a finding.
func (s stage[S, I]) benchFrames(request job.Frames, result *report.Report) (*replay.Verdict, *job.FrameCosts, error) {
	if request.Rollback < 0 || request.Rollback >= request.Ticks || request.Runs < 1 {
		return nil, nil, fmt.Errorf("a match of %d ticks is too short to roll back %d; play a longer one", request.Ticks, request.Rollback)
	}
	var rec *recording[S, I]
	if request.Replay != "" {
		verdict, err := s.verifyRequest(job.Verify{File: request.Replay})
		if err != nil || verdict.Status != replay.Verified && verdict.Status != replay.Incomplete {
			return verdict, nil, err
		}
		if rec, err = s.loadRecording(request.Replay, request.Ticks); err != nil {
			return nil, nil, err
		}
	}
	match, strays, err := s.playScript(request, rec)
	if strays > 0 {
		result.Findings = append(result.Findings, untimed(match.setup, strays, "the game writes to a paged array without telling it"))
	}
	if strays > 0 || err != nil {
		return nil, nil, err
	}
	best := make([]frameTimes, request.Ticks-request.Rollback)
	for i := range best {
		best[i].ticks = make([]tickTimes, request.Rollback+1)
	}
	for run := range request.Runs {
		differs, err := s.timeFrames(match, request.Rollback, run, best)
		if differs > 0 {
			result.Findings = append(result.Findings, untimed(match.setup, differs, "a run that rolls back differs from one that does not"))
		}
		if differs > 0 || err != nil {
			return nil, nil, err
		}
	}
	result.Ticks, result.Checksum = request.Ticks, fmt.Sprintf("%016x", match.checksums[request.Ticks])
	frames := make([]job.Frame, len(best))
	for i := range best {
		frames[i] = best[i].sum(request.Rollback + 1 + int64(i))
	}
	slices.SortFunc(frames, func(a, b job.Frame) int { return cmp.Compare(a.Total, b.Total) })
	costs := &job.FrameCosts{Rollback: request.Rollback, Frames: len(frames), Typical: frames[len(frames)/2], Worst: frames[len(frames)-1]}
	costs.Fields, err = s.dearestFields(match, costs.Worst.Tick, request.Rollback)
	return nil, costs, err
}

func untimed(setup lockstep.Setup, tick int64, fault string) report.Finding {
	return report.Finding{
		Check: report.Bench, Seed: setup.Seed, Tick: tick, Message: fmt.Sprintf("%s at tick %d", fault, tick),
		Advice: "There are no timings, because the game would not stay in sync. Run lockstep check to find the field.",
	}
}

// playScript plays straight through a recording, or else the match of bots that the checks would play.
// It stops at a tick with a write round a paged array, which no checksum would show, and returns it.
func (s stage[S, I]) playScript(request job.Frames, rec *recording[S, I]) (match *script[I], strays int64, err error) {
	match = &script[I]{setup: lockstep.Setup{Seed: request.Seed, Players: request.Players, Level: request.Level, Headless: true}}
	if rec != nil {
		match.setup = rec.setup
	}
	s.length = request.Ticks
	r, err := s.start(report.Bench, match.setup)
	for bots := dice(match.setup, "bots"); err == nil; {
		if r.strayWrite() != nil {
			return match, r.Tick(), nil
		}
		match.checksums = append(match.checksums, r.Checksum())
		if r.Tick() == request.Ticks {
			break
		}
		match.frames = append(match.frames, rec.nextFrame(r, bots))
		err = r.step(match.frames[r.Tick()])
	}
	return match, 0, err
}

// timeFrames plays the match once, and lowers each of best to this run's. It stops at a tick that differs, and returns it.
func (s stage[S, I]) timeFrames(match *script[I], rollback int64, run int, best []frameTimes) (differs int64, err error) {
	r, err := s.start(report.Bench, match.setup)
	if err != nil {
		return 0, err
	}
	runtime.GC()
	r.Checksum() // the first costs more, and a session pays for it before play
	history := r.NewHistory()
	for history.Save(); r.Tick() < rollback; history.Save() {
		if err := r.step(match.frames[r.Tick()]); err != nil {
			return 0, err
		}
	}
	for i := range best {
		// At another frame in each run, or the collector's later cycles would fall on the same frames in all.
		if run > 0 && i == 5*run {
			runtime.GC()
		}
		confirmed := r.Tick() + 1 - rollback
		checksum, err := r.timeFrame(match, history, confirmed, &best[i])
		if err != nil {
			return 0, err
		}
		if checksum != match.checksums[confirmed] {
			return confirmed, nil
		}
	}
	return 0, nil
}

// timeFrame does what a session does when the oldest tick that it guessed is confirmed with another input.
// It returns that tick's checksum.
func (r *run[S, I]) timeFrame(match *script[I], history *lockstep.History[S, I], confirmed int64, best *frameTimes) (checksum uint64, err error) {
	if head := r.Tick(); confirmed <= head {
		r.call(report.Restored, confirmed-1, func() { best.restore.try(func() { history.Restore(confirmed - 1) }) })
		best.forgetGuesses.try(func() { history.Forget(confirmed, head) })
	}
	for i := 0; i < len(best.ticks) && err == nil; i++ {
		r.call(report.Step, r.Tick()+1, func() { best.ticks[i].step.try(func() { err = r.StepFrame(match.frames[r.Tick()]) }) })
		best.ticks[i].save.try(history.Save)
		if i == 0 {
			best.checksum.try(func() { checksum = r.Checksum() })
		}
	}
	best.forgetPast.try(func() { history.Forget(0, confirmed-1) })
	return checksum, err
}

// frameTimes has a best time for each call, because on a busy machine a long frame is interrupted somewhere in every run.
type frameTimes struct {
	restore, checksum, forgetGuesses, forgetPast bestTime
	ticks                                        []tickTimes
}

type tickTimes struct{ step, save bestTime }

func (t *frameTimes) sum(tick int64) job.Frame {
	frame := job.Frame{Tick: tick, Upkeep: job.Upkeep{Save: t.forgetGuesses.took + t.forgetPast.took, Restore: t.restore.took, Checksum: t.checksum.took}}
	for _, each := range t.ticks {
		frame.Step, frame.Save = frame.Step+each.step.took, frame.Save+each.save.took
	}
	frame.Total = frame.Step + frame.Sum()
	return frame
}

// bestTime is the least that some work has taken.
type bestTime struct {
	took  time.Duration
	tried bool
}

func (b *bestTime) try(work func()) {
	watch := startStopwatch()
	work()
	if took := watch.elapsed(); !b.tried || took < b.took {
		*b = bestTime{took, true}
	}
}
