package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/plain"
	"github.com/lockstep/lockstep/replay"
)

type upgradeFlags struct {
	gameFlags
	output      string
	outcomeOnly bool
}

func (a *app) upgradeCommand() *cobra.Command {
	var f upgradeFlags
	cmd := &cobra.Command{
		Use:   "upgrade PKG FILE...",
		Short: "Record old replays again with this build, if their play is the same",
		Long: `Upgrade re-runs each replay, and compares the fields that both versions have at each keyframe, and the outcome.
If they agree it writes a new replay, which this build verifies. Otherwise it names the first field that has changed.

It never writes over a file. match.replay becomes match.upgraded.replay, unless -o says otherwise.`,
		Example: "  lockstep upgrade ./game match.replay\n  lockstep upgrade ./game replays/1.0/*.replay -o replays/1.1",
		Args:    arguments(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.upgrade(cmd.Context(), args[0], plain.Files(args[1:]), &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "the new `file`, or a directory for the new files")
	flags.BoolVar(&f.outcomeOnly, "outcome-only", false, "accept a replay with no keyframes if it ends as it claims")
	f.add(flags)
	return cmd
}

// upgrading is the work on one file. Its exported fields are the command's JSON.
type upgrading struct {
	File    string          `json:"file"`
	Output  string          `json:"output,omitempty"` // once it is written
	Verdict *replay.Verdict `json:"verdict,omitempty"`
	Error   string          `json:"error,omitempty"`

	replay     *replay.File
	path, goal string
}

func (f *upgradeFlags) plan(names []string) ([]*upgrading, error) {
	info, err := os.Stat(f.output)
	isDir := err == nil && info.IsDir()
	if !isDir && (len(names) > 1 && f.output != "" || f.output != "" && os.IsPathSeparator(f.output[len(f.output)-1])) {
		return nil, fmt.Errorf("-o: there is no directory %s; make it first", f.output)
	}
	var all []*upgrading
	for _, name := range names {
		extension := filepath.Ext(name)
		u := &upgrading{File: name, goal: cmp.Or(f.output, strings.TrimSuffix(name, extension)+".upgraded"+extension)}
		if isDir {
			u.goal = filepath.Join(f.output, filepath.Base(name))
		}
		if u.replay, u.path, err = inspect(name); err == nil {
			err = checkGoal(u.goal)
		}
		u.fail(err)
		all = append(all, u)
	}
	return all, nil
}

func checkGoal(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and upgrade never writes over a file; remove it, or name another with -o", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no directory %s; make it first", filepath.Dir(path))
	}
	return nil
}

func (u *upgrading) fail(err error) {
	if err != nil {
		u.Error = strings.TrimPrefix(strings.TrimPrefix(err.Error(), "replay: "), u.File+": ")
	}
}

func (a *app) upgrade(ctx context.Context, pkg string, names []string, f *upgradeFlags) error {
	all, err := f.plan(names)
	if err != nil {
		return err
	}
	r, text := &report.Report{}, new(strings.Builder)
	var p *project
	var host job.Peer
	for _, u := range all {
		if u.Error == "" && p == nil {
			if p, host, err = a.onHost(ctx, pkg, f.gameFlags); err != nil {
				return err
			}
			defer p.Close()
			r.Warnings = p.Warnings
		}
		if u.Error == "" {
			u.fail(u.run(ctx, p, host, f.outcomeOnly, r))
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		u.judge(r, text)
	}
	return a.conclude(r, struct {
		*report.Report
		Replays []*upgrading `json:"replays"`
	}{r, all}, text.String())
}

func (u *upgrading) run(ctx context.Context, p *project, host job.Peer, outcomeOnly bool, r *report.Report) error {
	request := job.Upgrade{File: u.path, Output: filepath.Join(p.Temp, "upgraded"), OutcomeOnly: outcomeOnly}
	result, answer, err := p.askReplay(ctx, host, job.Replay{Upgrade: &request}, p.progress.ticks(u.replay.LastTick))
	switch {
	case err != nil:
		return err
	case len(result.Findings) > 0:
		r.Findings = append(r.Findings, result.Findings[0])
		return errors.New(result.Findings[0].Message)
	case answer == nil || answer.Verdict == nil:
		return errors.New("the library in the game's go.mod is too old to upgrade replays; " + updateLibrary)
	}
	if u.Verdict = answer.Verdict; !u.Verdict.SamePlay() {
		return nil
	}
	if err := copyToNewFile(u.goal, request.Output); err != nil {
		return fmt.Errorf("cannot write the new replay: %w", err)
	}
	u.Output = u.goal
	return nil
}

func (u *upgrading) judge(r *report.Report, text io.Writer) {
	switch {
	case u.Error != "":
		r.Error = cmp.Or(r.Error, u.File+": "+u.Error)
		fmt.Fprintf(text, "ERROR %s: %s\n", u.File, u.Error)
		return
	case u.Output == "":
		r.Findings = append(r.Findings, findingOf(report.Upgrade, u.File, u.replay.Setup.Seed, u.Verdict))
		fmt.Fprintf(text, "FAIL %s: %v\n  Nothing was written. Play it with the build that recorded it. If the input type has changed, give the game OldInputs[%q].\n",
			u.File, u.Verdict, u.replay.Version)
		return
	}
	for _, what := range u.Verdict.Unchecked {
		r.Skipped = append(r.Skipped, report.Skip{Check: report.Upgrade + report.Check(" "+u.File), Why: what})
	}
	fmt.Fprintf(text, "ok %s: %v\n  wrote %s\n", u.File, u.Verdict, u.Output)
}

// copyToNewFile fails if the file exists, even if it has only just appeared, and leaves no part of one behind.
func copyToNewFile(to, from string) error {
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = out.Close(); err == nil {
		_, err = copyFile(to, from)
	}
	if err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}
