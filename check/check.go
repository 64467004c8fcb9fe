// Package check tests a game for determinism from go test:
//
//	func TestDeterminism(t *testing.T) { check.Run(t, Game) }
//
// It runs the same checks on one machine as the lockstep command does: two copies side by side, a fresh process,
// rollbacks, saves and loads, and a drawn game against a headless one.
package check

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

// Config chooses the matches to check. The zero value checks one match of 600 ticks between two bots.
type Config struct {
	Ticks   int64  // of each match; 0 means 600
	Seed    uint64 // of the first match; 0 means 1
	Players int    // 0 means 2
	Level   []byte

	// A soak goes on to the following seeds, until it has checked Seeds of them or For has passed.
	Seeds int
	For   time.Duration

	// Corpus is a folder of replays, as lockstep explore keeps. Each is checked after the matches of bots.
	Corpus string `lockstep:"added"`

	// Timeout is how long one Step may take before it counts as an endless loop; 0 means 10 seconds.
	Timeout time.Duration
}

// Run checks the game with the default config.
func Run[S, I any](t testing.TB, game lockstep.Game[S, I]) {
	t.Helper()
	RunWith(t, game, Config{})
}

// RunWith checks the game. It fails the test on a finding, and logs what was unseen or skipped.
//
// For the fresh process it starts the test binary again, and runs the calling test up to this call.
// So what the test does before it must be safe to do twice.
func RunWith[S, I any](t testing.TB, game lockstep.Game[S, I], config Config) {
	t.Helper()
	call := nextCall(t)
	if os.Getenv(job.DirVariable) != "" {
		if os.Args[len(os.Args)-1] == callArgument+call {
			os.Exit(trial.Serve(game))
		}
		return
	}
	var corpus []string
	if config.Corpus != "" {
		var err error
		if corpus, err = trial.ReadCorpus(config.Corpus); err != nil {
			t.Fatal(err)
			return
		}
	}
	result := trial.Do(game, job.Request{
		Timeout: cmp.Or(config.Timeout, trial.DefaultTimeout),
		Check: &job.Check{
			Ticks: cmp.Or(config.Ticks, trial.DefaultTicks), Seed: cmp.Or(config.Seed, trial.DefaultSeed),
			Players: cmp.Or(config.Players, trial.DefaultPlayers), Level: config.Level,
			Seeds: config.Seeds, For: config.For, Corpus: corpus, Self: self(t, call),
		},
	}, new(job.Marker))
	if result.Error != "" {
		t.Fatal(result.Error)
		return
	}
	r := result.Report
	r.Skip(report.Outside, "it needs the source, so only lockstep check can tell whether options, keys or the environment reach the state, or Step has side effects")
	for i, f := range r.Findings {
		if f.Replay == "" {
			r.Findings[i].Reproduce = fmt.Sprintf("go test -run '%s', with Seed: %d in its check.Config", pattern(t), f.Seed)
		}
	}
	if dir, err := os.Getwd(); err == nil {
		r.Relative(dir)
	}
	if r.OK {
		t.Log("\n" + r.Text())
	} else {
		t.Error("\n" + r.Text())
	}
}

// calls counts the checks in each running test, so that the fresh process can tell which one it is for.
var calls sync.Map

func nextCall(t testing.TB) string {
	count, known := calls.LoadOrStore(t, new(int))
	if !known {
		t.Cleanup(func() { calls.Delete(t) })
	}
	*count.(*int)++
	return fmt.Sprintf("%s#%d", t.Name(), *count.(*int))
}

// callArgument comes after the test binary's flags, where package testing ignores it.
const callArgument = "lockstep-call="

func self(t testing.TB, call string) job.Program {
	path, err := os.Executable()
	if _, isBenchmark := t.(*testing.B); err != nil || isBenchmark || runtime.GOARCH == "wasm" {
		return job.Program{}
	}
	return job.Program{Args: []string{path, "-test.run=" + pattern(t), callArgument + call}}
}

func pattern(t testing.TB) string {
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
