// Package build makes programs around a user's game, without writing to the user's tree.
package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockstep/lockstep/cmd/lockstep/internal/sealing"

	"golang.org/x/tools/go/packages"
)

// Options says which game to build.
type Options struct {
	Package  string // a directory or an import path
	Variable string // needed if the package declares several games
	Tags     string
	Sealed   bool
	// Early, if set, is called before anything is compiled, and so before the Game is known. Its error ends Open.
	Early func(*Workspace) error

	dir string // where Package is resolved from; empty for the working directory
	// moved is set for a copy of a repository, whose paths to the outside must still lead where the original's do.
	moved *move
}

// Workspace is a game that has been found, and a scratch directory to build it in.
type Workspace struct {
	Temp string
	Host Host
	Game Game
	// Harness is the library's package whose Serve the programs call, if that is not check/harness.
	Harness string
	// Startup is Go source with no package clause, for one more file in the programs' main package.
	Startup string
	// Warnings are about ways in which the build differs from the user's own.
	Warnings []string
	// Sealed is set if that was asked for, or if the Game requires it.
	Sealed bool
	// Contents holds the text of the files that Sources has read, where that is not what the disk holds.
	Contents map[*token.File][]byte

	options Options
	dir     string // where the go command runs
	env     []string
	flags   []string
	module  module // the user's
	builds  int
	pattern string // names the game's package, from dir

	user    goFlags
	mains   []string // the programs that import the game, where that matters
	profile string   // for profile-guided optimisation

	downloaded []*packages.Module       // those that Sources has read
	plans      map[string]*sealing.Plan // by environment
}

// Host is the machine and toolchain that the command runs on.
type Host struct {
	OS      string `json:"GOHOSTOS"`
	Arch    string `json:"GOHOSTARCH"`
	Target  string `json:"GOARCH"`
	AMD64   string `json:"GOAMD64"`
	Version string `json:"GOVERSION"`
	Mod     string `json:"GOMOD"`
	Work    string `json:"GOWORK"`
	Cache   string `json:"GOMODCACHE"`
	Root    string `json:"GOROOT"`
	Flags   string `json:"GOFLAGS"`
}

// Open finds the game. The caller must Close the workspace.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	temp, err := makeScratch()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Temp: temp, options: options}
	if err := w.open(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func makeScratch() (string, error) {
	temp, err := filepath.Abs(os.TempDir()) // the go command runs in another directory
	if err == nil {
		temp, err = os.MkdirTemp(temp, "lockstep-")
	}
	if err != nil {
		return "", fmt.Errorf("cannot make a scratch directory: %w; set TMPDIR to one that can be written", err)
	}
	return temp, nil
}

// Close removes all that was built.
func (w *Workspace) Close() { _ = os.RemoveAll(w.Temp) } // a leftover in the temporary directory harms nothing

func (w *Workspace) open(ctx context.Context) (err error) {
	if w.dir, err = filepath.Abs(w.options.dir); err != nil {
		return err
	}
	pattern := w.options.Package
	if strings.HasPrefix(pattern, "-") || strings.Contains(pattern, "...") || strings.HasSuffix(pattern, ".go") {
		return fmt.Errorf("%q is not one package; give the directory or import path of the package that declares the Game", pattern)
	}
	path := pattern
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.dir, path)
	}
	// The go command runs in the game's directory, so the game may be in another module than the caller.
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		w.dir, pattern = path, "."
	} else if strings.HasPrefix(pattern, ".") || filepath.IsAbs(pattern) {
		return fmt.Errorf("there is no directory %s; give the directory or import path of the package that declares the Game", pattern)
	}
	// Without it, the go command resolves the links on the way to the directory, and go/packages does not.
	w.env = []string{"PWD=" + w.dir}
	if err := w.readHost(ctx); err != nil {
		return err
	}
	// A go command that is killed leaves its work directory behind. Whatever GOFLAGS says, findings need whole paths,
	// and the cover tool cannot read an overlay.
	w.env = append(w.env, "GOOS="+w.Host.OS, "GOARCH="+w.Host.Arch, "GOTMPDIR="+w.Temp)
	w.flags = []string{"-buildvcs=false", "-trimpath=false", "-cover=false"}
	w.pattern = pattern
	w.takeGoFlags()
	if err := w.copyModuleFiles(ctx); err != nil {
		return err
	}
	if w.options.Early != nil {
		if err := w.options.Early(w); err != nil {
			return err
		}
	}
	if err := w.findGame(ctx, pattern); err != nil {
		return err
	}
	return w.readShippedBuild(ctx)
}

func (w *Workspace) readHost(ctx context.Context) error {
	err := w.goJSON(ctx, &w.Host, "env", "-json", "GOHOSTOS", "GOHOSTARCH", "GOARCH", "GOAMD64", "GOVERSION", "GOMOD", "GOWORK", "GOMODCACHE", "GOROOT", "GOFLAGS")
	if err == nil && (w.Host.Mod == "" || w.Host.Mod == os.DevNull) {
		return fmt.Errorf("%s %w", w.dir, errNoModule)
	}
	return err
}

var errNoModule = errors.New("is not in a Go module; run go mod init there first")

func (w *Workspace) environ(extra ...string) []string {
	return slices.Concat(os.Environ(), w.env, extra)
}

// run runs a tool in the game's directory. Its error is what the tool printed.
func (w *Workspace) run(ctx context.Context, env []string, tool string, args ...string) ([]byte, error) {
	out, _, err := w.runAloud(ctx, env, tool, args...)
	return out, err
}

// runAloud also returns what a tool that succeeded wrote to standard error.
func (w *Workspace) runAloud(ctx context.Context, env []string, tool string, args ...string) ([]byte, string, error) {
	cmd := exec.CommandContext(ctx, tool, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, w.environ(env...), &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, "", fmt.Errorf("the %s command is not on the PATH; install it", tool)
	case err != nil:
		return nil, "", errors.New(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, stderr.String(), nil
}

func (w *Workspace) goJSON(ctx context.Context, into any, args ...string) error {
	out, err := w.run(ctx, nil, "go", args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}
