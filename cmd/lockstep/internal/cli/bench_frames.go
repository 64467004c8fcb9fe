package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// frameFlags have bench time whole frames.
type frameFlags struct {
	matchFlags
	replay   replayFlag
	rollback int64
	budget   time.Duration
}

func (f *frameFlags) add(flags *pflag.FlagSet) {
	f.replay.flags = flags
	flags.Int64Var(&f.rollback, "rollback", 0, "time whole frames, each of which runs this many `ticks` again")
	flags.DurationVar(&f.budget, "budget", 0, "exit with status 1 if the worst frame takes longer than this")
	f.matchFlags.add(flags)
}

func (f *frameFlags) request(runs int) (*job.Frames, error) {
	switch {
	case f.rollback < 0 || f.rollback > protocol.MaxRollback:
		return nil, fmt.Errorf("--rollback must be from 0 to %d, the most that a match allows", protocol.MaxRollback)
	case f.budget <= 0 && f.replay.flags.Changed("budget"):
		return nil, errors.New("--budget must be more than 0, such as 4ms")
	}
	level, err := f.validate()
	if err != nil {
		return nil, err
	}
	match := job.Check{Ticks: f.ticks, Seed: f.seed, Players: f.players, Level: level}
	if err := f.replay.apply(&match); err != nil {
		return nil, err
	}
	switch {
	case f.replay.opened != nil && f.replay.opened.Panic != nil:
		return nil, errors.New("the replay ends with a panic; time one that does not")
	case match.Ticks <= f.rollback:
		return nil, fmt.Errorf("a match of %s is too short to roll back %d; play a longer one", report.Count(match.Ticks, "tick"), f.rollback)
	}
	return &job.Frames{Replay: match.Replay, Ticks: match.Ticks, Seed: match.Seed, Players: match.Players, Level: match.Level, Rollback: f.rollback, Runs: runs}, nil
}

func (a *app) benchFrames(ctx context.Context, pkg string, files []string, runs int, game gameFlags, f *frameFlags) error {
	if len(files) > 0 {
		f.replay.file = files[0]
	}
	request, err := f.request(runs)
	if err != nil {
		return err
	}
	p, host, err := a.onHost(ctx, pkg, game)
	if err != nil {
		return err
	}
	defer p.Close()
	r, answer, err := p.askReplay(ctx, host, job.Replay{Frames: request}, a.progress.ticks(request.Ticks))
	if err != nil {
		return err
	}
	costs := answer.Frames
	if costs == nil && answer.Verdict == nil && len(r.Findings) == 0 {
		return errors.New("the library in the game's go.mod is too old for --rollback; " + updateLibrary)
	}
	if costs == nil {
		return a.printUntimed(r, f.replay.file, request.Seed, answer.Verdict)
	}
	if f.replay.opened != nil && !f.replay.opened.Complete {
		r.Warn("the replay is incomplete")
	}
	verdict := fmt.Sprintf("ok %s: the worst frame takes %s", r.Game, rounded(costs.Worst.Total))
	switch {
	case f.budget > 0 && costs.Worst.Total > f.budget:
		message := fmt.Sprintf("the worst frame takes %s, which is over the budget of %v", rounded(costs.Worst.Total), f.budget)
		r.Findings = append(r.Findings, report.Finding{Check: report.Bench, Seed: request.Seed, Tick: costs.Worst.Tick, Message: message})
		verdict = fmt.Sprintf("FAIL %s: %s", r.Game, message)
	case f.budget > 0:
		verdict += fmt.Sprintf(", within the budget of %v", f.budget)
	}
	return a.conclude(r, struct {
		*report.Report
		*job.FrameCosts
		Budget time.Duration `json:"budget_ns,omitempty"`
	}{r, costs, f.budget}, describeFrames(costs, runs)+verdict+"\n")
}

func describeFrames(c *job.FrameCosts, runs int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s that roll back %s, with each call at its best of %s:\n", report.Count(c.Frames, "frame"), report.Count(c.Rollback, "tick"), report.Count(runs, "run"))
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "  \ttypical\tworst (tick %d)\n", c.Worst.Tick)
	row := func(name string, typical, worst time.Duration) {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", name, rounded(typical), rounded(worst))
	}
	row(report.Count(c.Rollback+1, "Step"), c.Typical.Step, c.Worst.Step)
	row(report.Count(c.Rollback+1, "save"), c.Typical.Save, c.Worst.Save)
	row("restore", c.Typical.Restore, c.Worst.Restore)
	row("checksum", c.Typical.Checksum, c.Worst.Checksum)
	row("frame", c.Typical.Total, c.Worst.Total)
	_ = table.Flush() // it writes to memory
	if len(c.Fields) > 0 {
		b.WriteString("\nThe fields that cost most in the worst frame, each timed alone:\n")
	}
	for _, f := range c.Fields {
		fmt.Fprintf(&b, "  %s: %s\n", strings.TrimSpace(f.Path+" "+f.Type), rounded(f.Sum()))
		fmt.Fprintf(&b, "    save %s, restore %s, checksum %s; %s, and %s of changes a tick\n",
			rounded(f.Save), rounded(f.Restore), rounded(f.Checksum), inBytes(f.Bytes), inBytes(f.Changed))
		if f.Cure != "" {
			fmt.Fprintf(&b, "    %s\n", f.Cure)
		}
	}
	if c.Worst.Step > c.Worst.Sum() {
		b.WriteString("\nMost of the worst frame is the game's own Step, which no change to the state's layout removes. Profile it, or roll back fewer ticks.\n")
	}
	return b.String() + "\n"
}

// rounded keeps three digits.
func rounded(d time.Duration) time.Duration {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

func inBytes(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	}
	return report.Count(n, "byte")
}
