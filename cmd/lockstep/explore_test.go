package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// explored searches for a fixed amount of work, so that the result does not depend on the machine's speed.
func explored(t *testing.T, dir string, status int, pkg string, work int, more ...string) report.Report {
	t.Helper()
	if !slices.Contains(more, "--corpus") {
		more = append(more, "--corpus", t.TempDir())
	}
	return reportOf(t, dir, status, append([]string{"explore", pkg, "--work", fmt.Sprint(work), "--workers", "2"}, more...)...)
}

// wanted returns the line of a game that has a comment.
func wanted(t *testing.T, pkg, comment string) int {
	t.Helper()
	source := readFiles(t, filepath.Join(games, pkg))["game.go"]
	before, _, found := strings.Cut(source, "// want "+comment)
	if !found {
		t.Fatalf("%s wants no %s", pkg, comment)
	}
	return strings.Count(before, "\n") + 1
}

func summarise(findings []report.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s at %d: %s%d", f.Check, f.Tick, f.Path, f.Line))
	}
	return lines
}

func TestExploreOpensTheVaultThatBotsDoNot(t *testing.T) {
	t.Parallel()
	const pkg = "./deep/vault"
	corpus := t.TempDir()
	r := explored(t, games, 1, pkg, 400_000, "--corpus", corpus)
	// Twelve buttons, and one more tick.
	if got := summarise(r.Findings); !slices.Equal(got, []string{"twin at 13: prize0"}) || !slices.Contains(r.Search.Steered, "progress") || slices.ContainsFunc(r.Search.Steered, func(f string) bool { return strings.HasPrefix(f, "dust") }) {
		t.Fatalf("%q, steering %q", got, r.Search.Steered)
	}
	if why := reportOf(t, games, 1, "why", pkg, r.Findings[0].Replay).Findings[0]; why.Line != wanted(t, pkg, "global-rand") {
		t.Errorf("the replay leads to line %d", why.Line)
	}
	if f := reportOf(t, games, 1, "check", pkg, "--corpus", corpus).Findings[0]; f.Replay != r.Findings[0].Replay || !strings.Contains(f.Next, filepath.Base(f.Replay)) {
		t.Errorf("the bots must pass, and the corpus fail: %+v", f)
	}
}

func TestExploreReachesWhatIsDeep(t *testing.T) {
	needSlow(t)
	for _, c := range []struct {
		name    string
		work    int
		finding string
		longest int64
		more    []string
	}{
		{name: "ledges", work: 3_000_000, finding: "index out of range", longest: 1500}, // at 3 a tick, 1,334 are needed
		{name: "maze", work: 8_000_000, finding: "nil map", longest: 1200},
		{name: "menus", work: 8_000_000, finding: "with the same inputs differ", longest: 160, more: []string{"--seed", "2"}},
		{name: "orders", work: 1_500_000, finding: "coins, and not 100", longest: 40, more: []string{"--sealed"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := explored(t, games, 1, "./deep/"+c.name, c.work, c.more...)
			if f := r.Findings[0]; len(r.Findings) != 1 || !strings.Contains(f.Message, c.finding) || f.Tick > c.longest {
				t.Errorf("%q: %s", summarise(r.Findings), f.Message)
			}
			if c.name == "orders" && r.Search.Hints["rank"] != 2 {
				t.Errorf("hints: %v", r.Search.Hints)
			}
		})
	}
}

func TestExploreGivesEachKindOfFaultOnce(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	const pkg = "./deep/cheats"
	var got []string
	for _, f := range explored(t, games, 1, pkg, 5_000_000, "--on", "arm64").Findings {
		// The code has eight buttons. A leave and a join may take a tick each.
		if got = append(got, fmt.Sprint(f.Check, " ", f.Path, " ", f.Line)); f.Tick > 16 {
			t.Errorf("%s is shrunk only to %d ticks", f.Check, f.Tick)
		}
	}
	slices.Sort(got)
	want := []string{"arm64 angle 0", fmt.Sprint("outside noise ", wanted(t, pkg, "local-data")), "rollback bonus 0", fmt.Sprint("twin  ", wanted(t, pkg, "panic"))}
	if !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestExploreOutlivesTheGame(t *testing.T) {
	needSlow(t)
	const pkg = "./deep/fatal"
	r := explored(t, games, 1, pkg, 600_000, "--timeout", "8s")
	want := []string{"ended the process at tick 3", "did not return within 8s at tick 4", "at tick 5: fatal error: stack overflow", "at tick 6: panic: runtime error: integer divide", "at tick 10: the top floor"}
	if len(r.Findings) != len(want) {
		t.Fatalf("%q", summarise(r.Findings))
	}
	for i, f := range r.Findings {
		contains(t, f.Message, want[i])
	}
}

func TestExploreSolvesComparisonsHoweverTheyAreWritten(t *testing.T) {
	needSlow(t)
	// Only the last one panics, so all must have been passed, and all must still compile.
	if got := summarise(explored(t, games, 1, "./deep/locks", 1_000_000).Findings); !slices.Equal(got, []string{fmt.Sprint("twin at 7: ", wanted(t, "./deep/locks", "panic"))}) {
		t.Errorf("%q", got)
	}
}

const stairs = `package game

import "github.com/lockstep/lockstep"

type input = %s

type world struct{ step int }

var rails = map[int]int{1: 100, 2: 300, 3: 50, 4: 7}

var Game = lockstep.Game[world, input]{Name: %q, New: func(lockstep.Setup) (*world, error) { return new(world), nil }, Step: step}

func step(w *world, t *lockstep.Tick[input]) {
	if t.Inputs[0] == %s {
		w.step++
	}
	if w.step == 400 {
		w.step = 1000
	}
	if w.step < 0 {
		w.step = 0
	}
	// The order of this loop changes nothing, and must not change the search.
	for _, height := range rails {
		if height == w.step {
			t.Emit(1)
		} else if height > w.step {
			continue
		}
	}
}
`

func TestACorpusOutlivesARunAndAChange(t *testing.T) {
	needSlow(t)
	dir := userModule(t, map[string]string{"game.go": fmt.Sprintf(stairs, "uint8", "stairs", "7"), "corpus/notes.txt": "mine", "corpus/0123456789abcdef.replay": "version https://git-lfs"})
	first := explored(t, dir, 0, ".", 300_000, "--corpus", "corpus")
	if c := first.Coverage; c.Reached != c.Statements-1 || len(c.Missed) != 1 || c.Missed[0].Line != 21 {
		t.Fatalf("%+v", c)
	}
	again := t.TempDir()
	if other := explored(t, dir, 0, ".", 300_000, "--corpus", again); other.Search.Places != first.Search.Places {
		t.Errorf("the same work gave %d places, and then %d", first.Search.Places, other.Search.Places)
	}
	for name, data := range readFiles(t, again) {
		if readFiles(t, filepath.Join(dir, "corpus"))[name] != data {
			t.Errorf("the same work gave %s only the second time", name)
		}
	}
	contains(t, strings.Join(first.Notes, "\n"), "0123456789abcdef.replay was passed over")
	if short := explored(t, dir, 0, ".", 100); short.Coverage.Reached == first.Coverage.Reached {
		t.Fatal("so little work must not reach the top by itself")
	}
	if next := explored(t, dir, 0, ".", 100, "--corpus", "corpus"); next.Coverage.Reached != first.Coverage.Reached {
		t.Errorf("from the corpus: %+v", next.Coverage)
	}
	if r := reportOf(t, dir, 0, "check", ".", "--corpus", "corpus"); r.Corpus < 2 || !r.WasSkipped(report.Corpus) {
		t.Errorf("%d replays, skipping %v", r.Corpus, r.Skipped)
	}

	kept := readFiles(t, filepath.Join(dir, "corpus"))
	writeFiles(t, dir, map[string]string{"game.go": fmt.Sprintf(stairs, "[3]float64", "lift", "(input{1})")})
	contains(t, strings.Join(explored(t, dir, 0, ".", 100, "--corpus", "corpus").Notes, "\n"), `it is a replay of the game "stairs"`)
	writeFiles(t, dir, map[string]string{"game.go": fmt.Sprintf(stairs, "[3]float64", "stairs", "(input{1})")})
	contains(t, strings.Join(explored(t, dir, 0, ".", 100, "--corpus", "corpus").Notes, "\n"), "no longer applies, and was dropped")
	now := readFiles(t, filepath.Join(dir, "corpus"))
	if now["notes.txt"] != "mine" || now["0123456789abcdef.replay"] != kept["0123456789abcdef.replay"] {
		t.Error("a file that is not the search's has changed")
	}
}

func TestAnInterruptedSearchKeepsWhatItHas(t *testing.T) {
	if needSlow(t); runtime.GOOS == "windows" {
		t.Skip("it sends a signal")
	}
	corpus := t.TempDir()
	cmd := command(t, games, "explore", "./deep/ledges", "--for", "1h", "--workers", "1", "--corpus", corpus)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(10 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if files, _ := filepath.Glob(filepath.Join(corpus, "[0-9a-f]*.replay")); len(files) > 0 {
			break
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	text, _ := bufio.NewReader(out).ReadString(0)
	_ = cmd.Wait() // 1 if it has got as far as the fault
	contains(t, text, "search: ", "skipped: corpus: the search was interrupted", "note: "+corpus+" has ")
}

func TestExploreRefusesBadFlags(t *testing.T) {
	t.Parallel()
	for want, flags := range map[string][]string{
		"more than zero": {"--for", "0"}, "--workers must be": {"--workers", "0"}, "--memory must be at least": {"--memory", "10"}, "--ticks must be": {"--ticks", "0"},
	} {
		_, stderr := output(t, games, 2, append([]string{"explore", "./deep/vault"}, flags...)...)
		contains(t, stderr, want)
	}
}
