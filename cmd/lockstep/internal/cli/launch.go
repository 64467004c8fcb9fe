package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/separate"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
)

// launcher returns how to build and start the game for a target, or why that cannot work. It compiles nothing.
func (p *project) launcher(ctx context.Context, target targets.Target) (targets.Launcher, error) {
	if l, known := p.launchers[target.Name]; known {
		return l, nil
	}
	self, err := os.Executable()
	if err != nil {
		return targets.Launcher{}, err
	}
	host := targets.ThisHost(p.Host.OS, p.Host.Arch, []string{self, "run-wasm", p.Temp})
	l, err := target.On(host)
	if err != nil {
		return l, err
	}
	p.progress.show("reading the source for %s", target.Name)
	source, err := p.ReadFor(ctx, l.Env)
	if err != nil {
		return l, err
	}
	if broken, problem := separate.Broken(source); broken != nil {
		return l, fmt.Errorf("the game does not build for it without cgo: %s%s", problem, separate.Advice(source, broken))
	}
	if source.Dynamic != nil {
		if l, err = target.WithLibc(host, l); err != nil {
			return l, fmt.Errorf("%s loads that CPU's C library, and %w%s", source.Dynamic[len(source.Dynamic)-1], err, separate.Advice(source, source.Dynamic))
		}
	}
	p.launchers[target.Name] = l
	return l, nil
}

// tryNamedTargets fails for a target that was asked for by name and cannot work.
func (p *project) tryNamedTargets(ctx context.Context) error {
	choices, err := targets.Parse(p.targets)
	if err != nil {
		return fmt.Errorf("--on: %w", err)
	}
	for _, choice := range choices {
		if choice.Optional {
			continue
		}
		if _, err := p.launcher(ctx, choice.Target); err != nil {
			return fmt.Errorf("cannot run on %s: %w", choice.Name, err)
		}
	}
	return nil
}
