package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"
	"github.com/lockstep/lockstep/cmd/lockstep/internal/targets"
)

// Command is a go build, go run or go test, to be run on sealed source.
type Command struct {
	verb string
	own  goArguments
	w    *Workspace
}

// NewCommand takes the go command's own arguments, and --explain.
func NewCommand(verb string, args []string) *Command {
	return &Command{verb: verb, own: parseGoArguments(verb, args)}
}

// WantsHelp reports whether the arguments ask for the usage.
func (c *Command) WantsHelp() bool { return c.own.isSet("h") || c.own.isSet("help") }

// Explains reports whether they ask for the list of changes.
func (c *Command) Explains() bool { return c.own.isSet("explain") }

// Close removes the sealed source.
func (c *Command) Close() {
	if c.w != nil {
		c.w.Close()
	}
}

// Prepare seals the source, and returns the arguments that make the go command use it. The caller must Close the command.
func (c *Command) Prepare(ctx context.Context) (args []string, plan *sealing.Plan, err error) {
	temp, err := makeScratch()
	if err != nil {
		return nil, nil, err
	}
	w := &Workspace{Temp: temp}
	if c.w = w; c.own.value("C") != "" {
		w.dir, _ = filepath.Abs(c.own.value("C")) // if that fails, so does the go command
	} else if w.dir, err = os.Getwd(); err != nil {
		return nil, nil, err
	}
	w.env = []string{"PWD=" + w.dir}
	if err := w.readHost(ctx); err != nil && (!errors.Is(err, errNoModule) || !w.inWorkspace()) {
		return nil, nil, err
	}
	all := goArguments{flags: append(parseGoArguments("test", splitWords(w.Host.Flags)).flags, c.own.flags...)}
	if err := c.refuse(all); err != nil {
		return nil, nil, err
	}
	request := sealing.Request{Go: w.goIn(nil), Arch: w.Host.Target, Patterns: c.own.patterns, Tests: c.verb == "test"}
	var flags []string
	for _, f := range c.flags(all) {
		if flags = append(flags, f.String()); slices.Contains(compileFlags, f.name) || slices.Contains(compileSwitches, f.name) {
			request.Flags = append(request.Flags, f.String())
		}
	}
	plan, err = w.seal(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	overlay, err := c.writeOverlay(plan, all)
	args = []string{c.verb, "-C", w.dir, "-overlay", overlay}
	return slices.Concat(args, flags, c.own.patterns, c.own.rest), plan, err
}

func (c *Command) refuse(all goArguments) error {
	switch {
	case all.isSet("cover") || all.value("covermode")+all.value("coverpkg")+all.value("coverprofile") != "":
		return errors.New("the go command cannot measure the coverage of rewritten source; use lockstep check --sealed --cover, or go test -cover on a plain build")
	case all.value("overlay") != "":
		return errors.New("a sealed build needs -overlay for itself; put those files in the source tree")
	case slices.ContainsFunc(c.own.patterns, func(pattern string) bool { return strings.Contains(pattern, "@") }):
		return fmt.Errorf("a package at a version cannot be sealed; add it to your module with go get, and %s it without the version", c.verb)
	}
	return nil
}

// flags returns the user's, with fusion turned off on top of every -gcflags, since only the last that matches a package counts.
func (c *Command) flags(all goArguments) (flags []goFlag) {
	if c.verb == "test" && all.value("vet") == "" { // it would judge generated code
		flags = append(flags, goFlag{"vet", "off"})
	}
	fuses := targets.HostFuses(c.w.Host.Target, c.w.Host.AMD64)
	for _, f := range c.own.flags {
		if f.name != "C" && f.name != "explain" && (f.name != "gcflags" || !fuses) {
			flags = append(flags, f)
		}
	}
	if !fuses {
		return flags
	}
	flags = append(flags, goFlag{"gcflags", "all=" + noFMA})
	for _, f := range all.flags {
		if f.name == "gcflags" {
			flags = append(flags, goFlag{"gcflags", strings.TrimPrefix(parsePackageFlags(f.value).gcflags(noFMA), "-gcflags=")})
		}
	}
	return flags
}

// writeOverlay also lays a go.mod or go.work over the user's, if downloaded modules must be replaced by copies.
func (c *Command) writeOverlay(plan *sealing.Plan, all goArguments) (string, error) {
	w, files := c.w, plan.Files
	if !all.isSet("trimpath") {
		files = w.namedFiles(plan)
	}
	switch w.module.file = all.value("modfile"); {
	case w.inWorkspace():
		w.module.file = w.Host.Work
	case w.module.file == "":
		w.module.file = w.Host.Mod
	case !filepath.IsAbs(w.module.file):
		w.module.file = filepath.Join(w.dir, w.module.file)
	}
	files, flags, env, err := w.moveDownloaded(w.Temp, files)
	if err == nil && len(flags)+len(env) > 0 {
		files[w.module.file], err = os.ReadFile(filepath.Join(w.Temp, filepath.Base(w.module.file)))
	}
	if err != nil {
		return "", err
	}
	return writeOverlay(w.Temp, files)
}
