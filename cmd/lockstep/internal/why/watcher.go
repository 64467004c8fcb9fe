package why

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/inject/spy"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/rewrite"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Watcher is the build that Watch makes, kept for many questions. It is not safe for concurrent use.
type Watcher struct {
	program job.Program
	sites   []rewrite.Site
	scratch string
}

// NewWatcher rebuilds one side so that each of its statements can be seen.
func NewWatcher(ctx context.Context, w *build.Workspace, side build.Side) (*Watcher, error) {
	l := newLab(ctx, Case{Workspace: w, Reference: side, Progress: func(string, ...any) {}})
	side, code, err := l.build(side, experiment{traced: true})
	if err != nil {
		return nil, err
	}
	side.Slowdown = max(1, side.Slowdown) * tracingSlowdown
	return &Watcher{side.Program, code.Sites, w.Temp}, nil
}

// Writes lists Step's writes to a field in one tick. play must run the program up to that tick, and wait for it to end.
func (w *Watcher) Writes(path string, tick int64, play func(job.Program) error) (writes []report.Write, warning string, err error) {
	config, _ := json.Marshal(spy.Config{Watch: path, From: tick, To: tick}) // plain data
	program := w.program
	program.More = []string{spy.ConfigVariable + "=" + string(config)}
	err = play(program)
	logs, _ := inject.TakeLogs(w.scratch)
	if err == nil && len(logs) == 0 {
		err = errors.New("the game ended the process before its writes could be listed")
	}
	if err != nil {
		return nil, "", err
	}
	log := logs[0]
	switch {
	case log.Resolved == "":
		warning = "The path could not be followed in the running game, so these are the writes to the top of the state."
	case !log.Whole:
		warning = fmt.Sprintf("The path could be followed only to %s in the running game, so these are the writes to all of that.", log.Resolved)
	case log.Dropped > 0:
		warning = fmt.Sprintf("%s of this tick came before these, and cannot be shown.", report.Count(log.Dropped, "write"))
	}
	inStep := slices.DeleteFunc(log.Writes, func(w spy.Write) bool { return w.Hook != spy.Step })
	return outcome{sites: w.sites}.describeWrites(inStep), warning, nil
}
