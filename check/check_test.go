package check_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/check"
	"github.com/lockstep/lockstep/state"
)

type world struct {
	seed   uint64
	score  int
	timer  *int
	ticks  int
	camera int `lockstep:"-"`
	stamp  int `lockstep:"unhashed"`
}

type game = lockstep.Game[world, bool]

func clean() game {
	return game{
		New: func(s lockstep.Setup) (*world, error) { return &world{seed: s.Seed}, nil },
		Step: func(w *world, t *lockstep.Tick[bool]) {
			if t.Inputs[0] {
				w.score++
			}
		},
		Outcome: func(w *world) (string, bool) { return fmt.Sprint("won ", w.score > 1000), true },
	}
}

// also adds to what Step does.
func also(g *game, more func(*world, *lockstep.Tick[bool])) {
	step := g.Step
	g.Step = func(w *world, t *lockstep.Tick[bool]) { step(w, t); more(w, t) }
}

// failing keeps the test's failure, for the test to look at.
type failing struct {
	testing.TB
	text string
}

func (f *failing) Error(args ...any) { f.text = fmt.Sprint(args...) }
func (f *failing) Fatal(args ...any) { f.text = fmt.Sprint(args...) }

func TestCleanGamePasses(t *testing.T) {
	t.Parallel()
	check.Run(t, clean())
	// The fresh process must tell this call from the one before.
	other := clean()
	also(&other, func(w *world, _ *lockstep.Tick[bool]) { w.score *= 3 })
	check.RunWith(t, other, check.Config{Ticks: 20, For: time.Nanosecond})
}

func TestPlantedFaults(t *testing.T) {
	for name, c := range map[string]struct {
		plant func(*game)
		want  []string
	}{
		"a rare seed, which changes who wins": {func(g *game) {
			also(g, func(w *world, t *lockstep.Tick[bool]) {
				if w.seed == 3 && t.Number == 50 {
					w.score, g.TickRate = w.score+2000*g.TickRate, 1
				}
			})
		}, []string{"twin: two runs with the same inputs differ at tick 50", `outcome differs too: "won false" != "won true"`, "Seed: 3"}},
		"a join": {func(g *game) {
			also(g, func(w *world, t *lockstep.Tick[bool]) { w.seed += uint64(t.Joined) * rand.Uint64() })
		}, []string{"differ at tick 570", "outcome is the same"}},
		"the process id": {func(g *game) {
			also(g, func(w *world, _ *lockstep.Tick[bool]) { w.score = os.Getpid() })
		}, []string{"process: the same inputs give another state in a fresh process at tick 1", "score"}},
		"a camera that leaks": {func(g *game) {
			g.Draw = func(w *world) image.Image { w.camera++; return nil }
			also(g, func(w *world, _ *lockstep.Tick[bool]) { w.score += w.camera })
		}, []string{"presentation: a run that is drawn differs", "1 finding"}},
		"an Outcome that writes": {func(g *game) {
			g.Outcome = func(w *world) (string, bool) { w.score++; return "", false }
		}, []string{"presentation: Outcome changes the state"}},
		"a Bot that writes": {func(g *game) {
			g.Bot = func(w *world, _ int, _ *rand.Rand) bool { w.score++; return true }
		}, []string{"Bot changes the state at tick 0", "score  0 != 2"}},
		"a Loaded that writes": {func(g *game) {
			g.Loaded = func(w *world, _ lockstep.Setup) error { w.stamp++; return nil }
		}, []string{"loaded and saved again, gives other bytes", "stamp  0 != 1"}},
		"a table that is written to": {func(g *game) {
			table := []int{0}
			g.Rules = []state.Rule{state.Shared("table", &table)}
			also(g, func(*world, *lockstep.Tick[bool]) { table[0] = 1 })
		}, []string{"a shared table was changed", "table[0]  0 != 1"}},
		"memory that two matches share": {func(g *game) {
			common := new(int)
			g.New = func(lockstep.Setup) (*world, error) { return &world{timer: common}, nil }
			also(g, func(w *world, _ *lockstep.Tick[bool]) { *w.timer++ })
		}, []string{"differ at tick 1", "One run's *timer changed while only the other was stepped"}},
		"a Draw that writes before the first tick only": {func(g *game) {
			g.Draw = func(w *world) image.Image { w.seed = max(w.seed, 99*uint64(1-min(w.ticks, 1))); return nil }
			also(g, func(w *world, _ *lockstep.Tick[bool]) { w.ticks++ })
		}, []string{"presentation: Draw changes the state at tick 0"}},
		"a count of matches": {func(g *game) {
			matches, start := 0, g.New
			g.New = func(s lockstep.Setup) (*world, error) { matches++; return start(s) }
			also(g, func(w *world, _ *lockstep.Tick[bool]) { w.score += min(1, matches/4) })
		}, []string{"twin: a later run with the same inputs differs at tick 1", "1 finding"}},
		"a panic": {func(g *game) {
			also(g, func(_ *world, t *lockstep.Tick[bool]) { _ = 1 / (t.Number - 12) })
		}, []string{"Step panics at tick 12: runtime error: integer divide by zero", "  check_test.go:"}},
		"a Predict that writes to the state": {func(g *game) {
			var newest *world
			start := g.New
			g.New = func(s lockstep.Setup) (_ *world, err error) { newest, err = start(s); return newest, err }
			g.Predict = func(last bool) bool { newest.score++; return last }
		}, []string{"rollback: Predict changes the state at tick 0", "score  0 != 2"}},
		"a Predict that writes to a declared variable": {func(g *game) {
			guesses := 0
			g.Rules = []state.Rule{state.Global("guesses", &guesses)}
			g.Predict = func(last bool) bool { guesses++; return last }
		}, []string{"Predict changes the state at tick 0", "guesses  0 != 2"}},
		"a Predict that panics": {func(g *game) {
			g.Predict = func(bool) bool { panic("no guess") }
		}, []string{"Predict panics at tick 0: no guess", "  check_test.go:"}},
		"a table that only tick 1 fills": {func(g *game) {
			bonus := 0
			also(g, func(w *world, t *lockstep.Tick[bool]) {
				if t.Number == 1 {
					bonus = 5
				}
				w.score += bonus
			})
		}, []string{"saveload: the same inputs give another state in a fresh process that loaded the save of tick 300 at tick 301"}},
		"no New": {func(g *game) { g.New = nil }, []string{"its New is nil"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, result := clean(), &failing{TB: t}
			c.plant(&g)
			check.RunWith(result, g, check.Config{Seeds: 4})
			for _, want := range c.want {
				if !strings.Contains(result.text, want) {
					t.Errorf("no %q in:%s", want, result.text)
				}
			}
		})
	}
}
