package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// smallGame makes a module whose Step has this body. It returns the line of each comment in it, by the comment's text.
func smallGame(t *testing.T, imports, body string) (dir string, lines map[string]int) {
	t.Helper()
	source := fmt.Sprintf(`package game

import (%s; %q)

type world struct {
	a, b  int64
	cache int64 `+"`lockstep:\"-\"`"+`
}

var Game = lockstep.Game[world, bool]{Name: "small", New: func(lockstep.Setup) (*world, error) { return &world{}, nil }, Step: step}

func step(w *world, t *lockstep.Tick[bool]) {%s
}
`, imports, report.Module, body)
	lines = map[string]int{}
	for i, line := range strings.Split(source, "\n") {
		if _, comment, found := strings.Cut(line, "// "); found {
			lines[comment] = i + 1
		}
	}
	return userModule(t, map[string]string{"game.go": source}), lines
}

func TestCheckSaysHowToFindTheLineAndWhyFindsIt(t *testing.T) {
	t.Parallel()
	next := reportOf(t, games, 1, "check", "./maporder", "--ticks", "200").Findings[0].Next
	text, _ := output(t, games, 1, strings.Fields(next)[1:]...)
	contains(t, text, "maporder/game.go:34: the result of this loop depends on map order (map-order, confirmed by experiment)",
		"for _, u := range w.units {", "slices.Sorted(maps.Keys(w.units))")
}

func TestWhyGivesSeveralFaultsEarliestFirst(t *testing.T) {
	t.Parallel()
	dir, lines := smallGame(t, `"math/rand"; "time"`, `
	if t.Number == 90 {
		w.a = time.Now().UnixNano() // third
	}
	if t.Number == 60 {
		w.b = rand.Int63() // second
	}
	w.cache++ // first
	w.a += w.cache`)
	var got []int
	for _, f := range reportOf(t, dir, 1, "why", ".").Findings {
		got = append(got, f.Line)
	}
	if want := []int{lines["first"], lines["second"], lines["third"]}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("lines %v, want %v", got, want)
	}
}

func TestWhyStartsItsExperimentsNearALateFault(t *testing.T) {
	needSlow(t)
	t.Parallel()
	count := filepath.Join(t.TempDir(), "count")
	dir, lines := smallGame(t, `"math/rand"; "os"`, fmt.Sprintf(`
	if w.a++; t.Number == 50_000 {
		file, _ := os.OpenFile(%q, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		file.WriteString("x")
		file.Close()
	}
	if t.Number == 100_000 {
		w.b = rand.Int63() // late
	}`, count))
	f := reportOf(t, dir, 1, "why", ".", "--ticks", "120000").Findings[0]
	if f.Tick != 100_000 || f.Line != lines["late"] || !*f.Confirmed {
		t.Errorf("got %+v", f)
	}
	if passes, _ := os.ReadFile(count); len(passes) != 2 {
		t.Errorf("the middle of the match was played %d times, and not just by the two twins", len(passes))
	}
}

func TestWhyShowsTheChainFromTheLineToTheField(t *testing.T) {
	t.Parallel()
	dir, lines := smallGame(t, `"os"; "time"`, `
	w.a = t.Number
	began := time.Now()
	if t.Number == 5 {
		scratch, _ := os.MkdirTemp("", "") // call
		os.Remove(scratch)
		odd := scratch[len(scratch)-1] % 2 // data
		if odd == 1 {                      // branch
			w.b = 1 // write
		}
	}
	w.cache = int64(time.Since(began))`)
	r := reportOf(t, dir, 1, "why", ".", "--ticks", "9")
	f := r.Findings[0]
	var got []int
	for _, link := range f.Chain {
		got = append(got, link.Line)
	}
	want := []int{lines["call"], lines["data"], lines["branch"], lines["write"]}
	if len(r.Findings) > 1 || f.Line != lines["call"] || !*f.Confirmed || !slices.Equal(got, want) {
		t.Errorf("want the chain %v:\n%s", want, r.Text())
	}
}

func TestWhyStopsAtThreeFaultsAndShowsThem(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir, _ := smallGame(t, `"math/rand"`, `
	switch t.Number {
	case 1:
		w.a = rand.Int63()
	case 2:
		w.a = rand.Int63()
	case 3:
		w.a = rand.Int63()
	case 4:
		w.a = rand.Int63()
	}`)
	r := reportOf(t, dir, 1, "why", ".", "--ticks", "9")
	if contains(t, r.Text(), "stopped at 3 faults", "--all"); len(r.Findings) != 3 {
		t.Errorf("got:\n%s", r.Text())
	}
}

// What a load itself gets wrong happens in no line of the game's Step.
func TestWhySaysWhenItCannotTell(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir, _ := smallGame(t, `_ "os"`, `
	w.a++
}

func init() {
	Game.Loaded = func(w *world, _ lockstep.Setup) error { w.b++; return nil }`)
	if f := reportOf(t, dir, 1, "why", ".", "--ticks", "9").Findings[0]; f.Cause != hazard.Unknown || *f.Confirmed || f.Path != "b" {
		t.Errorf("got %+v", f)
	}
}

func TestWatchListsWhoWroteAField(t *testing.T) {
	t.Parallel()
	dir, lines := smallGame(t, `_ "os"`, `
	w.b++
	set := func(p *int64) {
		*p = 10 * t.Number // write
	}
	if t.Number%2 == 0 {
		set(&w.a) // call
	}`)
	var got []string
	for _, w := range reportOf(t, dir, 0, "why", ".", "--watch", "a", "--from", "3", "--to", "6").Writes {
		got = append(got, fmt.Sprint(w.Tick, w.Old, ">", w.New, " ", w.Line, w.Stack[1].Line))
	}
	if want := fmt.Sprintf("[420>40 %[1]d %[2]d 640>60 %[1]d %[2]d]", lines["write"], lines["call"]); fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	_, stderr := output(t, dir, 2, "why", ".", "--watch", "nothing", "--to", "2")
	contains(t, stderr, "the state has no nothing")
}

func TestWhyReachesIntoADependencyAndLeavesAllAsItWas(t *testing.T) {
	needSlow(t)
	t.Parallel()
	output(t, games, 1, "check", "./box2dtimer") // which downloads the module
	list := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/ByteArena/box2d")
	list.Dir = games
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	module := strings.TrimSpace(string(out))
	tree, cached := readFiles(t, games), readFiles(t, module)
	f := reportOf(t, games, 1, "why", "./box2dtimer").Findings[0]
	if f.File != filepath.Join(module, "CommonB2Timer.go") || f.Cause != hazard.Clock || !*f.Confirmed {
		t.Errorf("got %+v", f)
	}
	if runtime.GOOS != "windows" { // which cannot send the signal
		interruptOnceCopied(t)
	}
	if !maps.Equal(tree, readFiles(t, games)) || !maps.Equal(cached, readFiles(t, module)) {
		t.Error("the user's tree or the module cache has changed")
	}
}

func interruptOnceCopied(t *testing.T) {
	scratch := t.TempDir()
	cmd := command(t, games, "why", "./box2dtimer")
	cmd.Env = append(cmd.Env, "TMPDIR="+scratch)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if copied, _ := filepath.Glob(filepath.Join(scratch, "lockstep-*", "build2")); copied != nil {
			break
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait() // the status is checked below
	if left, _ := filepath.Glob(filepath.Join(scratch, "lockstep-*")); cmd.ProcessState.ExitCode() != 2 || left != nil {
		t.Errorf("exit status %d, and left behind: %v", cmd.ProcessState.ExitCode(), left)
	}
}

func TestWhyBlamesTheCallerAndTheWriteThatMatter(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir, lines := smallGame(t, `_ "os"`, `
	if t.Number == 1000 {
		memo.clear()
	}
	for _, k := range keys() {
		w.a += k
	}
	if t.Number == 3 {
		w.b = keys()[0] // caller
	}
	if t.Number == 6 {
		w.a += memo.next() // write
	}
}

type counter struct{ n int64 }

var memo counter

func (c *counter) clear()      { c.n = 0 }
func (c *counter) next() int64 { c.n++; return c.n }

func keys() (list []int64) {
	for k := range map[int64]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true, 7: true, 8: true} {
		list = append(list, k)
	}
	return list`)
	r := reportOf(t, dir, 1, "why", ".", "--ticks", "9")
	if len(r.Findings) != 2 || r.Findings[0].Stack[1].Line != lines["caller"] || r.Findings[1].Line != lines["write"] {
		t.Errorf("got:\n%s", r.Text())
	}
}

func TestWhyNamesAWriteRoundAPagedArray(t *testing.T) {
	t.Parallel()
	text, _ := output(t, games, 1, "why", "./straywrite", "--ticks", "30")
	contains(t, text, "straywrite/game.go:29: this writes ground.cells[2567].heat, and its paged array is not told (unsaved-state, confirmed by experiment)")
}
