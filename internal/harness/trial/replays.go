package trial

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/replay"
)

// replayRequest does the work of the commands that make and read replays. A game that stops is a finding.
func (s stage[S, I]) replayRequest(request job.Replay, timeout time.Duration) (*report.Report, *job.Replayed, error) {
	r, answer := &report.Report{Game: s.game.Name}, &job.Replayed{}
	var err error
	crash := Supervise(s.marker, timeout, func() {
		switch {
		case request.Record != nil:
			err = s.record(*request.Record, r)
		case request.Verify != nil:
			answer.Verdict, err = s.verifyRequest(*request.Verify)
		case request.Upgrade != nil:
			answer.Verdict, err = s.upgrade(*request.Upgrade)
		case request.Dump != nil:
			err = s.dump(*request.Dump, r)
		case request.Diff != nil:
			err = s.diff(*request.Diff, r)
		case request.Bench != nil:
			answer.Verdict, answer.Timing, err = s.bench(*request.Bench)
		case request.Frames != nil:
			answer.Verdict, answer.Frames, err = s.benchFrames(*request.Frames, r)
		}
	})
	if crash != nil {
		return &report.Report{Game: s.game.Name, Findings: []report.Finding{crash.Finding()}}, &job.Replayed{}, nil
	}
	return r, answer, err
}

// watched returns the game with its New and Step noted, for when package replay is the one that calls them.
func (s stage[S, I]) watched(check report.Check) lockstep.Game[S, I] {
	game := s.noteNew(check, func() {})
	if game.Step != nil {
		game.Step = func(v *S, t *lockstep.Tick[I]) {
			s.marker.Enter(job.Position{Check: check, Tick: t.Number, Hook: report.Step})
			s.game.Step(v, t)
			s.marker.Leave()
		}
	}
	return game
}

func (s stage[S, I]) noteNew(check report.Check, after func()) lockstep.Game[S, I] {
	game := s.game
	if game.New != nil {
		game.New = func(setup lockstep.Setup) (*S, error) {
			s.marker.Enter(job.Position{Check: check, Hook: report.New})
			v, err := s.game.New(setup)
			s.marker.Leave()
			after()
			return v, err
		}
	}
	return game
}

func (s stage[S, I]) verifyRequest(request job.Verify) (verdict *replay.Verdict, err error) {
	if request.Solution != nil {
		return replay.VerifySolution(context.Background(), s.watched(report.Verify), *request.Solution, replay.VerifyConfig{})
	}
	file, err := replay.Open(request.File)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	if request.ProbeLog == "" {
		return s.verify("verify", file, nil)
	}
	err = writeFile(request.ProbeLog, func(log *bufio.Writer) (err error) {
		verdict, err = s.verify("verify", file, func(p *replay.Probe) { fmt.Fprintln(log, p) })
		return err
	})
	return verdict, err
}

// verify notes its position between ticks and not in Step, so that the verdict's stacks hold only the game's calls.
func (s stage[S, I]) verify(check report.Check, file *replay.File, onProbe func(*replay.Probe)) (*replay.Verdict, error) {
	defer s.marker.Leave()
	game, config := s.noteTicks(check, file)
	config.OnProbe = onProbe
	return replay.Verify(context.Background(), game, file, config)
}

func (s stage[S, I]) noteTicks(check report.Check, file *replay.File) (lockstep.Game[S, I], replay.VerifyConfig) {
	next := job.Position{Check: check, Tick: file.FirstTick + 1, Hook: report.Step}
	return s.noteNew(check, func() { s.marker.Enter(next) }), replay.VerifyConfig{OnTick: func(tick int64) {
		next.Tick = tick + 1
		s.marker.Enter(next)
	}}
}

func (s stage[S, I]) upgrade(request job.Upgrade) (verdict *replay.Verdict, err error) {
	file, err := replay.Open(request.File)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	defer s.marker.Leave()
	game, config := s.noteTicks(report.Upgrade, file)
	err = writeFile(request.Output, func(out *bufio.Writer) (err error) {
		verdict, err = replay.Upgrade(context.Background(), game, file, out, replay.UpgradeConfig{VerifyConfig: config, OutcomeOnly: request.OutcomeOnly})
		return err
	})
	if errors.Is(err, replay.ErrNoKeyframes) {
		err = fmt.Errorf("%w; to go by its outcome alone, add --outcome-only", err)
	}
	return verdict, err
}

func (s stage[S, I]) dump(request job.Dump, r *report.Report) error {
	file, err := replay.Open(request.File)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	player, err := replay.NewPlayer(s.watched(report.Dump), file, replay.PlayConfig{Headless: true, Memory: -1})
	if err != nil {
		return err
	}
	capture, err := file.Dump(request.Tick)
	if err != nil {
		return err
	}
	if capture == nil {
		if err := player.SeekTo(request.Tick); err != nil {
			return err
		}
		capture, r.Checksum = player.Sim().Capture(), fmt.Sprintf("%016x", player.Sim().Checksum())
		if m := player.Mismatch(); m != nil {
			message := fmt.Sprintf("this build differs from the recording %v, so the dump is of this build's state", m)
			r.Findings = append(r.Findings, report.Finding{Check: report.Dump, Seed: file.Setup.Seed, Tick: m.Tick, Message: message})
		}
	}
	return writeFile(request.Output, func(out *bufio.Writer) error { return capture.Dump(out) })
}

func writeFile(path string, write func(*bufio.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	return errors.Join(write(out), out.Flush(), file.Close())
}
