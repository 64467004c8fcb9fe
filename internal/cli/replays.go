package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep/internal/job"
	"github.com/lockstep/lockstep/internal/report"
	"github.com/lockstep/lockstep/internal/trial"
	"github.com/lockstep/lockstep/internal/wasi"
	"github.com/lockstep/lockstep/replay"
)

// inspect reads a replay through before anything is built, so that a bad file is refused at once.
// It returns what the file says of itself, and its absolute path.
func inspect(name string) (*replay.File, string, error) {
	file, err := replay.Open(name)
	if err != nil {
		return nil, "", err
	}
	path, err := filepath.Abs(name)
	return file, path, errors.Join(err, file.Close())
}

// withProbes adds the build tag without which probes do not exist.
func (f gameFlags) withProbes() gameFlags {
	f.tags = strings.Join(append(strings.Fields(strings.ReplaceAll(f.tags, ",", " ")), "lockstep_probe"), ",")
	return f
}

// onHost builds the game for this machine. The caller must Close the project.
func (a *app) onHost(ctx context.Context, pkg string, flags gameFlags) (*project, job.Peer, error) {
	p, err := a.open(ctx, pkg, flags)
	if err != nil {
		return nil, job.Peer{}, err
	}
	program, err := p.host(ctx, nil)
	if err != nil {
		p.Close()
		return nil, job.Peer{}, err
	}
	return p, job.Peer{Program: program}, nil
}

// pathFor returns an absolute path as a build sees it.
func pathFor(peer job.Peer, path string) string {
	if peer.Name == "wasm" {
		return wasi.GuestPath(path)
	}
	return path
}

// A WebAssembly build cannot interrupt itself, so it is stopped from outside after this many timeouts.
const stallTimeouts = 10

// askReplay has a build work on replays. If the game takes the process down, that is the report's finding.
func (p *project) askReplay(ctx context.Context, peer job.Peer, request job.Replay, progress func(job.Position)) (*report.Report, *job.Replayed, error) {
	watch := job.Watch{Progress: progress}
	if peer.Name == "wasm" {
		watch.Stall = stallTimeouts * p.timeout * time.Duration(peer.Slowdown)
	}
	result, err := peer.Run(ctx, job.Request{Timeout: p.timeout, Replay: &request}, watch)
	if crash, crashed := errors.AsType[*job.Crash](err); crashed {
		return &report.Report{Game: p.Game.Package, Findings: []report.Finding{crash.Finding()}}, &job.Replayed{}, nil
	} else if err != nil {
		return nil, nil, err
	}
	result.Report.Warnings = append(result.Report.Warnings, p.Warnings...)
	return result.Report, result.Replayed, nil
}

func (p *progress) ticks(last int64) func(job.Position) {
	return func(at job.Position) { p.show("%s: tick %d of %d", at.Check, min(at.Tick, last), last) }
}

// conclude sets the exit status from a report. It writes asJSON, which should embed the report, or else the text.
func (a *app) conclude(r *report.Report, asJSON any, text string) error {
	a.progress.clear()
	if dir, err := os.Getwd(); err == nil {
		r.Relative(dir)
	}
	if r.Finish(); len(r.Findings) > 0 {
		a.status = exitFindings
	} else if r.Error != "" {
		a.status = exitFailed
	}
	if a.json {
		return a.writeJSON(asJSON)
	}
	for _, warning := range r.Warnings {
		fmt.Fprintln(a.stderr, "warning:", report.Printable(warning))
	}
	_, err := io.WriteString(a.stdout, shortenPaths(text))
	return err
}

// shortenPaths makes the source files in a text relative to the working directory, and the text safe to print.
func shortenPaths(text string) string {
	if dir, err := os.Getwd(); err == nil && filepath.Dir(dir) != dir {
		text = strings.ReplaceAll(text, " "+filepath.ToSlash(dir)+"/", " ")
	}
	return report.Printable(text)
}

// replayFlag has the checks play a replay in place of a match of bots.
type replayFlag struct {
	file   string
	flags  *pflag.FlagSet
	opened *replay.File // what the file says of itself, once it is applied
}

func (f *replayFlag) add(flags *pflag.FlagSet) {
	f.flags = flags
	flags.StringVar(&f.file, "replay", "", "take the setup and the inputs from this replay `file`, and not from bots")
}

// apply makes a request the replay's match, if there is a replay. --ticks, if it is given, shortens it.
func (f *replayFlag) apply(request *job.Check) error {
	if f.file == "" {
		return nil
	}
	for _, name := range []string{"seed", "seeds", "for", "players", "level"} {
		if f.flags.Changed(name) {
			return fmt.Errorf("--%s cannot be used with a replay, which has its own setup and inputs", name)
		}
	}
	file, path, err := inspect(f.file)
	if err != nil {
		return err
	}
	f.opened = file
	ticks := file.LastTick
	if file.Panic != nil {
		ticks++
	}
	if f.flags.Changed("ticks") {
		ticks = min(ticks, request.Ticks)
	}
	switch {
	case file.FirstTick > 0:
		return fmt.Errorf("%s starts from a stored state at tick %d, and the checks play from tick 0; use lockstep verify, or record the whole match", f.file, file.FirstTick)
	case ticks < 1 || ticks > trial.MaxTicks:
		return fmt.Errorf("%s has %d ticks, and the checks play from 1 to %d; use --ticks, or another replay", f.file, ticks, trial.MaxTicks)
	}
	request.Replay, request.Ticks, request.Seed, request.Players, request.Level = path, ticks, file.Setup.Seed, file.Setup.Players, file.Setup.Level
	return nil
}
