package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

// gameFlags choose the game and how it is built.
type gameFlags struct {
	variable, tags string
	noFMA, sealed  bool
	timeout        time.Duration
	targets        []string // those of --on, which are tried before anything is compiled
}

func (f *gameFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.variable, "game", "", "the Game variable's `name`, if the package has several")
	flags.StringVar(&f.tags, "tags", "", "build `tags`, as for go build")
	flags.BoolVar(&f.noFMA, "no-fma", false, "build with fused multiply-add turned off, in dependencies too")
	flags.BoolVar(&f.sealed, "sealed", false, "build as lockstep build does; a Game with Sealed set always is")
	flags.DurationVar(&f.timeout, "timeout", trial.DefaultTimeout, "how long one Step may take before it counts as an endless loop")
}

// matchFlags describe a match of bots.
type matchFlags struct {
	ticks   int64
	seed    uint64
	players int
	level   string
}

func (f *matchFlags) add(flags *pflag.FlagSet) {
	flags.Int64Var(&f.ticks, "ticks", trial.DefaultTicks, "how many ticks to play")
	flags.Uint64Var(&f.seed, "seed", trial.DefaultSeed, "the seed of the match and of its bots")
	flags.IntVar(&f.players, "players", trial.DefaultPlayers, "how many players")
	flags.StringVar(&f.level, "level", "", "a `file` to give the game as Setup.Level")
}

const maxLevelSize = 64 << 20

// validate checks the flags, and returns the level.
func (f *matchFlags) validate() ([]byte, error) {
	switch {
	case f.ticks < 1 || f.ticks > trial.MaxTicks:
		return nil, fmt.Errorf("--ticks must be from 1 to %d", trial.MaxTicks)
	case f.players < 1 || f.players > lockstep.MaxPlayers:
		return nil, fmt.Errorf("--players must be from 1 to %d", lockstep.MaxPlayers)
	case f.level == "":
		return nil, nil
	}
	file, err := os.Open(f.level)
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	level, err := io.ReadAll(io.LimitReader(file, maxLevelSize+1))
	if err == nil && len(level) > maxLevelSize {
		err = errors.New("the file is larger than the limit of 64 MiB; keep large data in the game's Assets")
	}
	if err != nil {
		return nil, fmt.Errorf("--level: %w", err)
	}
	return level, nil
}

// peerFlags choose other builds to compare with.
type peerFlags struct {
	on, toolchains, commits []string
	noSkip                  bool
}

// refuseSkips makes the first skip an error, if that was asked for.
func (f *peerFlags) refuseSkips(r *report.Report) (refused bool) {
	i := slices.IndexFunc(r.Skipped, func(s report.Skip) bool { return !s.Inapplicable })
	if refused = f.noSkip && i >= 0 && r.Error == ""; refused {
		r.Error = fmt.Sprintf("--no-skip is set, and %s was skipped: %s", r.Skipped[i].Check, r.Skipped[i].Why)
	}
	return refused
}

func (f *peerFlags) add(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.on, "on", nil, "compare on these `targets` too: amd64, amd64v3, 386, arm, arm64, loong64, riscv64, ppc64le, s390x, wasm, or all")
	flags.StringSliceVar(&f.toolchains, "go", nil, "compare with a build by this Go `version`, such as 1.27.3")
	flags.StringArrayVar(&f.commits, "against", nil, "compare with the game as it was at this git `commit`")
	flags.BoolVar(&f.noSkip, "no-skip", false, "exit with status 2 if anything had to be skipped")
}
