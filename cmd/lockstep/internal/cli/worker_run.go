package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/internal/relay/worker"
	"github.com/lockstep/lockstep/replay"
)

// rerunner runs strangers' replays on one build, each in a process of its own.
type rerunner struct {
	project *project
	build   job.Peer
	limits  workerFlags
	level   []byte
}

// ask turns a game that stopped into an error.
func (r *rerunner) ask(ctx context.Context, build job.Peer, request job.Replay) (*job.Replayed, error) {
	found, answer, err := r.project.askReplay(ctx, build, request, nil)
	if err == nil && len(found.Findings) > 0 {
		err = errors.New(found.Findings[0].Message)
	}
	return answer, err
}

// identify records a match of no ticks. Its header has the game's name and version, and it shows that the build runs.
func (r *rerunner) identify(ctx context.Context) (replay.Header, error) {
	dir, err := os.MkdirTemp(r.project.Temp, "identify")
	if err != nil {
		return replay.Header{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it goes with the project's
	path := dir + "/empty.replay"
	for _, players := range []int{2, 1, 3, 4} {
		if _, err = r.ask(ctx, r.build, job.Replay{Record: &job.Record{Players: players, Level: r.level, Output: path}}); err == nil {
			file, _, err := inspect(path)
			if err != nil {
				return replay.Header{}, err
			}
			return file.Header, nil
		}
	}
	return replay.Header{}, fmt.Errorf("the game does not start with 1 to 4 players; if it needs a level, give one with --level: %w", err)
}

func (r *rerunner) verify(ctx context.Context, path string) (store.Verdict, error) {
	file, _, err := inspect(path)
	if _, isDisk := errors.AsType[*fs.PathError](err); isDisk {
		return store.Verdict{}, fmt.Errorf("%w: %w", worker.ErrUnfit, err)
	} else if err != nil {
		return store.Verdict{Status: store.Invalid, Reason: strings.TrimPrefix(strings.TrimPrefix(err.Error(), "replay: "), path+": ")}, nil
	}
	v, err := r.runConfined(ctx, path)
	if err != nil {
		// A full disk must not get the whole queue set aside.
		if _, problem := r.identify(ctx); problem != nil {
			err = fmt.Errorf("%w: %w", worker.ErrUnfit, problem)
		}
		return store.Verdict{}, err
	}
	setup := file.Setup
	return store.Verdict{
		Status: v.Status, Reason: v.String(), Outcome: v.Outcome, Claim: v.Claim, Tick: v.Tick,
		Setup: &store.Setup{Seed: setup.Seed, Players: setup.Players, TickRate: setup.TickRate, Level: fmt.Sprintf("%x", sha256.Sum256(setup.Level))},
	}, nil
}

func (r *rerunner) runConfined(ctx context.Context, path string) (*replay.Verdict, error) {
	l, build := r.limits, r.build
	ctx, release := context.WithTimeoutCause(ctx, l.timeLimit, fmt.Errorf("it ran for longer than the --time-limit of %v", l.timeLimit))
	defer release()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	build.Args = worker.Confine(ctx, build.Args, path+".pid", l.memoryMiB<<20, func() {
		stop(fmt.Errorf("it took more than the --memory-limit of %d MiB", l.memoryMiB))
	})
	// So that garbage is collected before it counts against the limit.
	build.More = append(slices.Clip(build.More), fmt.Sprintf("GOMEMLIMIT=%dMiB", l.memoryMiB*3/4))
	answer, err := r.ask(ctx, build, job.Replay{Verify: &job.Verify{File: path}})
	if err != nil {
		return nil, err
	}
	return answer.Verdict, nil
}
