package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/wasi"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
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
	if peer.Wasm {
		return wasi.GuestPath(path)
	}
	return path
}

// A WebAssembly build cannot interrupt itself, so it is stopped from outside after this many timeouts.
const stallTimeouts = 10

// askReplay has a build work on replays. If the game takes the process down, that is the report's finding.
func (p *project) askReplay(ctx context.Context, peer job.Peer, request job.Replay, progress func(job.Position)) (*report.Report, *job.Replayed, error) {
	watch := job.Watch{Progress: progress}
	if peer.Wasm {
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
