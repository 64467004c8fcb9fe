package build

import (
	"context"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/source/edit"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
)

// Plan seals the game's source for an environment.
func (w *Workspace) Plan(ctx context.Context, env []string) (plan *sealing.Plan, err error) {
	// This command's type checker may not read what another toolchain writes.
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, "GOTOOLCHAIN=") })
	key := fmt.Sprint(env)
	if w.plans[key] != nil {
		return w.plans[key], nil
	}
	request, level := w.request(env), w.Host.AMD64
	for _, entry := range env {
		switch name, value, _ := strings.Cut(entry, "="); name {
		case "GOARCH":
			request.Arch = value
		case "GOAMD64":
			level = value
		}
	}
	if targets.HostFuses(request.Arch, level) { // so that the standard library is compiled once
		request.Flags = append(slices.Clip(w.flags), NoFMAFlag)
	}
	if plan, err = w.seal(ctx, request); err == nil {
		if w.plans == nil {
			w.plans, w.Contents = map[string]*sealing.Plan{}, map[*token.File][]byte{}
		}
		w.plans[key] = plan
	}
	return plan, err
}

// Trial tells what sealing would do, and leaves the workspace as it is.
func (w *Workspace) Trial(ctx context.Context) (*sealing.Plan, error) {
	return sealing.Seal(ctx, w.request(nil))
}

func (w *Workspace) request(env []string) sealing.Request {
	return sealing.Request{Go: w.goIn(env), Arch: w.Host.Arch, Flags: w.flags, Patterns: []string{w.Game.Package}, IsGame: true}
}

func (w *Workspace) goIn(env []string) func(context.Context, ...string) ([]byte, error) {
	return func(ctx context.Context, args ...string) ([]byte, error) { return w.run(ctx, env, "go", args...) }
}

func (w *Workspace) seal(ctx context.Context, request sealing.Request) (*sealing.Plan, error) {
	plan, err := sealing.Seal(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, module := range plan.Modules {
		w.noteDownloaded(module)
	}
	return plan, nil
}

// namedFiles returns a plan's files, of which those that are compiled from a copy name their originals.
func (w *Workspace) namedFiles(plan *sealing.Plan) map[string][]byte {
	files := maps.Clone(plan.Files)
	for path, source := range files {
		if w.InModuleCache(path) {
			files[path] = edit.Named(source, path)
		}
	}
	return files
}

// filesOf returns the contents that a variant lays over the source.
func (w *Workspace) filesOf(ctx context.Context, v Variant) (map[string][]byte, error) {
	if !w.Sealed {
		return v.Rewritten, nil
	}
	plan, err := w.Plan(ctx, v.Env)
	if err != nil {
		return nil, err
	}
	files := w.namedFiles(plan)
	maps.Copy(files, v.Rewritten)
	return files, nil
}

func (w *Workspace) sealedSources(ctx context.Context, env []string) ([]*packages.Package, error) {
	plan, err := w.Plan(ctx, env)
	if err != nil {
		return nil, err
	}
	pkgs, contents, err := plan.Sources()
	maps.Copy(w.Contents, contents)
	return pkgs, err
}
