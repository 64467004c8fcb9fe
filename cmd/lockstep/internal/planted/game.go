// Package planted plants faults at random places in a copy of a game, to measure how often why names them.
package planted

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Options says which game to copy, and how to play it.
type Options struct {
	Game    string   // the directory of its package
	Work    string   // where the copy goes; Go's build cache is reused if it stays the same
	Command string   // the lockstep program
	Match   []string // flags for every command, such as --ticks
}

// Game is a copy of a game, and of the libraries that its go.mod replaces with directories.
type Game struct {
	Name string

	options  Options
	root     string
	pkg      string            // from root
	sources  map[string]string // as they were copied, by path from root
	changed  map[string]string // the files that now differ from those
	places   []place
	checksum string // of the match with no fault
}

// Open copies the game, in place of an earlier copy.
func Open(ctx context.Context, options Options) (*Game, error) {
	from, err := filepath.Abs(options.Game)
	if err != nil {
		return nil, err
	}
	work, err := filepath.Abs(options.Work)
	if err != nil {
		return nil, err
	}
	g := &Game{Name: filepath.Base(from), options: options, sources: map[string]string{}}
	g.root = filepath.Join(work, "copies", g.Name)
	if err := os.RemoveAll(g.root); err != nil {
		return nil, err
	}
	if g.pkg, err = copyGame(ctx, from, g.root); err != nil {
		return nil, err
	}
	return g, g.readPlaces(ctx)
}

// Dir returns the directory of the copy's game package.
func (g *Game) Dir() string { return filepath.Join(g.root, g.pkg) }

// Keep copies the game as it is now, and returns the directory of its package there.
func (g *Game) Keep(dir string) (string, error) {
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return filepath.Join(dir, g.pkg), copyTree(g.root, dir)
}

// put makes the copy differ from the original in these files alone.
func (g *Game) put(files map[string]string) error {
	originals := map[string]string{}
	for name := range g.changed {
		originals[name] = g.sources[name]
	}
	g.changed = files
	return errors.Join(writeFiles(g.root, originals), writeFiles(g.root, files))
}

// Run runs a command of lockstep on the copy.
func (g *Game) Run(ctx context.Context, command string, flags ...string) (*report.Report, error) {
	args := slices.Concat([]string{command, ".", "--json"}, g.options.Match, flags)
	cmd := exec.CommandContext(ctx, g.options.Command, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = g.Dir(), &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	// An interrupted command removes its scratch directory.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	out, exit := cmd.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r := new(report.Report)
	if err := json.Unmarshal(out, r); err != nil {
		return nil, fmt.Errorf("lockstep %s gave no report: %w\n%s", strings.Join(args, " "), errors.Join(exit, err), &stderr)
	}
	return r, nil
}

func (g *Game) record(ctx context.Context) (*report.Report, error) {
	return g.Run(ctx, "record", "-o", filepath.Join(g.root, ".replay"), "--keyframes", "0")
}
