package cli

import (
	"context"
	"errors"
	"fmt"
	goversion "go/version"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/build"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// project is a game that a command works on.
type project struct {
	*build.Workspace
	gameFlags
	progress  *progress
	launchers map[string]targets.Launcher // by target, for those that are known to work
}

// open finds the game. The caller must Close the project.
func (a *app) open(ctx context.Context, pkg string, flags gameFlags) (*project, error) {
	if flags.timeout <= 0 {
		return nil, errors.New("--timeout must be more than zero")
	}
	a.progress.show("reading %s", pkg)
	p := &project{gameFlags: flags, progress: a.progress, launchers: map[string]targets.Launcher{}}
	_, err := build.Open(ctx, build.Options{Package: pkg, Variable: flags.variable, Tags: flags.tags, Sealed: flags.sealed, Early: func(w *build.Workspace) error {
		p.Workspace = w
		return p.tryNamedTargets(ctx)
	}})
	if err != nil || !p.Sealed {
		return p, err
	}
	a.progress.show("sealing %s", pkg)
	p.noFMA = true
	plan, err := p.Plan(ctx, nil)
	if err != nil {
		p.Close()
		return nil, err
	}
	p.Warnings = append(p.Warnings, plan.Warnings...)
	return p, nil
}

// host builds the harness for this machine. rewritten may be nil.
func (p *project) host(ctx context.Context, rewritten map[string][]byte) (job.Program, error) {
	side := p.hostSide()
	side.Variant.Rewritten = rewritten
	p.progress.show("building %s", p.Game.Package)
	side, err := p.BuildSide(ctx, side)
	if err != nil {
		return job.Program{}, fmt.Errorf("the game does not build; mend this first:\n%w", err)
	}
	return side.Program, nil
}

func (p *project) hostSide() build.Side {
	return build.Side{
		Variant: build.Variant{NoFMA: p.noFMAOnHost()},
		Fuses:   !p.noFMA && targets.HostFuses(p.Host.Arch, p.Host.AMD64), Narrow: targets.IsNarrow(p.Host.Arch),
	}
}

// The flag rebuilds the standard library, so it is left out where it would change nothing.
func (p *project) noFMAOnHost() bool { return p.noFMA && targets.HostFuses(p.Host.Arch, p.Host.AMD64) }

// peers builds the harness in each way that the flags ask for. Under "all", a target that cannot be had is a skip.
func (p *project) peers(ctx context.Context, flags peerFlags) (peers []build.Side, skipped []report.Skip, err error) {
	choices, err := targets.Parse(flags.on)
	if err != nil {
		return nil, nil, fmt.Errorf("--on: %w", err)
	}
	for _, choice := range choices {
		switch peer, err := p.onTarget(ctx, choice); {
		case err == nil:
			peers = append(peers, peer)
		case choice.Optional && ctx.Err() == nil:
			skipped = append(skipped, report.Skip{Check: report.Check(choice.Name), Why: err.Error()})
		default:
			return nil, nil, fmt.Errorf("cannot run on %s: %w", choice.Name, err)
		}
	}
	for _, version := range flags.toolchains {
		peer, err := p.withToolchain(ctx, version)
		if err != nil {
			return nil, nil, err
		}
		peers = append(peers, peer)
	}
	for _, ref := range flags.commits {
		peer, err := p.atCommit(ctx, ref)
		if err != nil {
			return nil, nil, err
		}
		peers = append(peers, peer)
	}
	return peers, skipped, nil
}

func (p *project) onTarget(ctx context.Context, choice targets.Choice) (build.Side, error) {
	side, err := p.targetSide(ctx, choice)
	if err != nil {
		return side, err
	}
	p.progress.show("building for %s", choice.Name)
	if side, err = p.BuildSide(ctx, side); err != nil {
		err = fmt.Errorf("the game does not build for it without cgo:\n%w", err)
	}
	return side, err
}

func (p *project) targetSide(ctx context.Context, choice targets.Choice) (build.Side, error) {
	launcher, err := p.launcher(ctx, choice.Target)
	side := build.Side{
		Variant: build.Variant{Env: launcher.Env, Loader: launcher.Loader, NoFMA: p.noFMA && choice.Fuses},
		Prefix:  launcher.Prefix, Fuses: !p.noFMA && choice.Fuses, Narrow: targets.IsNarrow(choice.Arch), Flags: []string{"--on", choice.Name},
	}
	side.Peer = job.Peer{
		Program: job.Program{Slowdown: launcher.Slowdown, Wasm: choice.Arch == "wasm"}, Name: report.Check(choice.Name), How: launcher.How, Where: "on " + choice.Name, Optional: choice.Optional,
		Why: "Look for a function of package math, a conversion from a float that is out of range, or an int that overflows 32 bits.",
	}
	if side.Fuses || p.hostSide().Fuses {
		side.Why = "Look for a product that is fused into a sum (--no-fma tells), a function of package math, or a conversion from a float that is out of range."
	}
	return side, err
}

func (p *project) withToolchain(ctx context.Context, version string) (build.Side, error) {
	side, name := p.hostSide(), "go"+strings.TrimPrefix(version, "go")
	if !goversion.IsValid(name) {
		return side, fmt.Errorf("--go: %q is not a Go version; write it as 1.27.3", version)
	}
	if goversion.Lang(name) == name { // a language version is not a release
		name += ".0"
	}
	side.Variant.Env, side.Flags = []string{"GOTOOLCHAIN=" + name}, []string{"--go", name}
	side.Peer = job.Peer{
		Name: report.Check(name), How: "native", Where: "when built with " + name,
		Why: "Look for an unstable sort with ties, a function of package math, a fused product, or the capacity of a slice.",
	}
	p.progress.show("building with %s", name)
	side, err := p.BuildSide(ctx, side)
	if err != nil {
		return side, fmt.Errorf("cannot build with %s:\n%w", name, err)
	}
	return side, nil
}

func (p *project) atCommit(ctx context.Context, ref string) (build.Side, error) {
	p.progress.show("building the game as it was at %s", ref)
	side := p.hostSide()
	old, dir, err := p.AtCommit(ctx, ref)
	if err != nil {
		return side, err
	}
	if side, err = old.BuildSide(ctx, side); err != nil {
		return side, fmt.Errorf("the game does not build as it was at %s:\n%w", ref, err)
	}
	side.Flags = []string{"--against", ref}
	side.OtherSource, side.Peer = true, job.Peer{
		Program: job.Program{Args: side.Args, Temp: p.Temp, Dir: dir}, Name: report.Check("commit " + ref), How: "native", Where: "in the build of " + ref,
		OtherVersion: true,
		Why:          "The two builds cannot play together or share replays. If the change is meant, give the Game a new Version.",
	}
	return side, nil
}
