package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func plainGo(t *testing.T, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// The plain compiler is the independent answer for what the rewritten code must do.
func TestSealedCallbacksKeepTheirMeaningThroughASave(t *testing.T) {
	t.Parallel()
	save := filepath.Join(t.TempDir(), "save")
	want, err := plainGo(t, games, "run", "./callbacks/play", "8", save)
	if err != nil {
		t.Fatal(err, want)
	}
	first, _ := output(t, games, 0, "run", "./callbacks/play", "4", save)
	second, _ := output(t, games, 0, "run", "./callbacks/play", "8", save)
	if first+second != want || !strings.HasPrefix(second, "5 [") {
		t.Errorf("sealed:\n%s%s\nplain:\n%s", first, second, want)
	}
	refusal, _ := plainGo(t, games, "run", "./callbacks/play", "9", save)
	contains(t, refusal, "a sealed build saved the data, and this one is plain")
}

func TestSealedLoadsRefuseForgedCallbacks(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, games, 0, "test", "./callbacks", "-v", "-count", "1")
	contains(t, stdout, "--- PASS: TestASaveNamesOnly", "--- PASS: TestADifference", "--- PASS: FuzzLoad")
}

// These checksums are part of revision 1 of sealing. The checks themselves are what shows them to be right.
func TestSealedResultsArePinned(t *testing.T) {
	for game, checksum := range map[string]string{"callbacks": "673769ce4cdfba58", "careless": "c9561eb7e307d33d"} {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			r := reportOf(t, games, 0, "check", "./"+game, "--sealed", "--no-skip", "--ticks", "200")
			if r.Checksum != checksum || len(r.Unseen) > 0 {
				t.Errorf("checksum %s, unseen %v", r.Checksum, r.Unseen)
			}
		})
	}
}

func TestSealedGamesAgreeOnOtherCPUs(t *testing.T) {
	needOtherCPUs(t, "qemu-aarch64")
	t.Parallel()
	for _, game := range []string{"careless", "callbacks", "box2d"} {
		if r := reportOf(t, games, 0, "check", "./"+game, "--sealed", "--no-skip", "--on", "arm64,386,wasm", "--ticks", "200"); len(r.Unseen) > 0 {
			t.Errorf("%s: unseen %v", game, r.Unseen)
		}
	}
}

func TestCommandsSayWhenSealingWouldHelp(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, games, 1, "check", "./careless", "--ticks", "50")
	contains(t, stdout, "a sealed build mends address, clock, global-rand, global-var, int-width, map-order, unsaved-state", "lockstep check ./careless --ticks 50 --sealed")
	stdout, _ = output(t, games, 1, "why", "./maporder")
	contains(t, stdout, "a sealed build mends map-order in this game")
	stdout, _ = output(t, games, 1, "vet", "./clock")
	contains(t, stdout, "a sealed build (lockstep build) mends 1 ")
	for _, command := range []string{"check", "vet"} {
		if stdout, _ = output(t, games, 1, command, "./selectready"); strings.Contains(stdout, "sealed") {
			t.Errorf("%s offers sealing for a select:\n%s", command, stdout)
		}
	}
}

func TestExplainListsEveryChange(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, games, 0, "build", "--explain", "./careless", "./callbacks")
	contains(t, filepath.ToSlash(stdout), "clock: time.Now reads the tick's time", "global-var: spawned belongs to the Sim", "map-order: the loop over w.units",
		"loot is given this value again", "slow is a shared table", "math-func: math.Sin", "float-to-int: this conversion", "unstable-sort: sort.Slice", "address: inside the hooks", "saved as cases/callbacks.step.bounce{bounce,bounces,t,w}#")
	if strings.Contains(stdout, "foreign.Apply") || strings.Contains(stdout, "shown belongs") || strings.Contains(stdout, "step.Slice") {
		t.Errorf("something was changed that did not need it:\n%s", stdout)
	}
}

// sealedModule writes a user's module, whose package main has a game with these declarations and this Step.
func sealedModule(t *testing.T, declarations, step string, more map[string]string) string {
	dir, own := t.TempDir(), readFiles(t, games)
	library, _ := filepath.Abs("../..")
	writeFiles(t, dir, map[string]string{
		"go.mod": strings.Replace(own["go.mod"], "../..", filepath.ToSlash(library), 1), "go.sum": own["go.sum"],
		"main.go": mainWith(declarations, step),
	})
	writeFiles(t, dir, more)
	return dir
}

func mainWith(declarations, step string) string {
	return `package main
import ("fmt"; "os"; "github.com/lockstep/lockstep")
` + declarations + `
type world struct { n int; timers []func() }
var Game = lockstep.Game[world, bool]{Sealed: true, New: func(lockstep.Setup) (*world, error) { return &world{}, nil }, Step: step}
func step(w *world, t *lockstep.Tick[bool]) {
` + step + `
}
func main() {
	sim, err := lockstep.NewSim(Game, lockstep.Setup{})
	if data, _ := os.ReadFile("save"); err == nil && data != nil {
		err = sim.Unmarshal(data)
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(3)
	}
	sim.Step()
	data, err := sim.Marshal()
	os.WriteFile("save", data, 0o600)
	fmt.Println(sim.State().n, err)
}
`
}

func TestAGameCanRequireSealing(t *testing.T) {
	t.Parallel()
	dir := sealedModule(t, "var calls int", "for range 2 { calls++ }; w.n += calls", nil)
	output(t, dir, 0, "build", "-o", os.DevNull, "main.go")
	plain, _ := plainGo(t, dir, "run", ".")
	contains(t, plain, "use lockstep build")
	before := readFiles(t, dir)
	output(t, dir, 0, "vet", ".")
	reportOf(t, dir, 0, "check", ".", "--no-skip", "--ticks", "100")
	if after := readFiles(t, dir); len(after) != len(before) || after["main.go"] != before["main.go"] || after["go.mod"] != before["go.mod"] {
		t.Error("the tree was changed")
	}
}

func TestStoredNamesSurviveEdits(t *testing.T) {
	t.Parallel()
	const (
		fire    = "for _, f := range w.timers { f() }\n"
		add     = "if t.Number == 1 { w.timers = append(w.timers, func() { w.n += 10 }) }\n"
		another = "if t.Number == 0 { w.timers = append(w.timers, func() { w.n += 500 }) }\n"
	)
	dir := sealedModule(t, "", fire+add, nil)
	output(t, dir, 0, "run", ".")
	save := readFiles(t, dir)["save"]
	for _, c := range []struct {
		name, declarations, step, want string
		status                         int
	}{
		{"a lookalike before it", "\n\nvar other = func() {}", another + fire + strings.Replace(add, "+= 10", "+= /* same */\n10", 1), "10 <nil>", 0},
		{"its own code", "", fire + strings.Replace(add, "10", "11", 1), "11 <nil>", 0},
		{"both", "", another + fire + strings.Replace(add, "10", "11", 1), "timers[0]: it holds the callback main.step.append{w}", 1},
	} {
		writeFiles(t, dir, map[string]string{"main.go": mainWith(c.declarations, c.step), "save": save})
		if stdout, _ := output(t, dir, c.status, "run", "."); !strings.Contains(stdout, c.want) {
			t.Errorf("after an edit to %s: %s", c.name, stdout)
		}
	}
}

func TestWhatCannotBeMendedStopsTheBuild(t *testing.T) {
	t.Parallel()
	dir := sealedModule(t, "", "", nil)
	for _, c := range []struct{ declarations, step, want string }{
		{"", "done := make(chan bool); go func() { w.n++; done <- true }(); <-done", "main.go:7:26: goroutine"},
		{"var a, b = make(chan int, 1), make(chan int, 1)", "select { case w.n = <-a: case w.n = <-b: }", "main.go:7:1: select"},
		{"var queue = make(chan int, 9)", "queue <- w.n + 1; if len(queue) > 2 { w.n += <-queue }", "main.go:3:13: unsaved-state: this channel"},
		{"", `w.n += len(os.Getenv("HOME"))`, "main.go:7:12: environment"},
		{"", "for p := range map[*int]bool{new(1): true, new(2): true} { w.n = *p }", "Key the map by an id"},
		{`import "math"`, "w.n = int(math.Sin(1.5) + math.Gamma(float64(w.n)))", "main.go:7:27: math-func"},
		{`import "time"; var began = time.Now(); var also = began`, "w.n += also.Nanosecond()", "Move it into the game's New"},
		{"", "type box[T any] struct{ v T }; b := box[int]{}; w.timers = append(w.timers, func() { b.v++; w.n += b.v })", "declare that at the top level"},
	} {
		writeFiles(t, dir, map[string]string{"main.go": mainWith(c.declarations, c.step)})
		_, stderr := output(t, dir, 1, "build", "-o", "game.exe")
		contains(t, stderr, "cannot be sealed", c.want)
	}
	writeFiles(t, dir, map[string]string{"main.go": mainWith("", `w.n += len(os.Getenv("NO_SUCH")) //lockstep:allow environment it is never set`)})
	output(t, dir, 0, "run", ".")
}

func TestAnAllowanceOnACallCoversADependency(t *testing.T) {
	t.Parallel()
	dir := sealedModule(t, "", "", map[string]string{
		"old/go.mod": "module old\n",
		// In so old a module, all turns of a loop share its variables. The file is as Notepad saves it.
		"old/old.go": "\ufeff" + strings.ReplaceAll(`package old
import "os"
func Size() int { return len(os.Getenv("NO_SUCH")) }
func Adders(n *int) (list []func()) {
	for _, step := range map[string]int{"a": 1, "b": 20} {
		list = append(list, func() { *n += step })
	}
	return list
}
`, "\n", "\r\n"),
	})
	const step = "w.timers = old.Adders(&w.n); w.timers[0]()\nw.n += old.Size()"
	writeFiles(t, dir, map[string]string{
		"go.mod": readFiles(t, dir)["go.mod"] + "require old v0.0.0\nreplace old => ./old\n", "main.go": mainWith(`import "old"`, step),
	})
	_, stderr := output(t, dir, 1, "run", ".")
	contains(t, stderr, "old.go:3:30: environment", "//lockstep:allow environment REASON at main.go:8")
	writeFiles(t, dir, map[string]string{"main.go": mainWith(`import "old"`, step+" //lockstep:allow environment it is never set")})
	stdout, _ := output(t, dir, 0, "run", ".")
	contains(t, stdout, "20 <nil>")
}

func TestCoverageOfASealedGameNamesOnlyItsOwnFunctions(t *testing.T) {
	t.Parallel()
	dir := sealedModule(t, "", "", map[string]string{
		"lib/go.mod": "module lib\n", "lib/lib.go": "package lib\nfunc Half(n int) int {\nif n < 0 {\nreturn 0\n}\nreturn n / 2\n}\n",
	})
	writeFiles(t, dir, map[string]string{
		"go.mod":  readFiles(t, dir)["go.mod"] + "require lib v0.0.0\nreplace lib => ./lib\n",
		"main.go": mainWith(`import "lib"`, "w.n = lib.Half(w.n + 9)\nw.timers = []func(){func() {\nw.n = 0\n}}"),
	})
	missed := reportOf(t, dir, 0, "check", ".", "--cover", "--ticks", "10").Coverage.Missed
	if len(missed) != 1 || missed[0].EndLine != 9 || missed[0].Function != "step" {
		t.Errorf("got %+v", missed)
	}
}

const usesBox2D = `import b2 "github.com/ByteArena/box2d"`

func TestSealedPanicsShowTheOriginalLines(t *testing.T) {
	t.Parallel()
	dir := sealedModule(t, usesBox2D, "w.timers = append(w.timers, func() {\nw.n++\nb2.B2Assert(w.n == 0)\n})\nw.timers[0]()", nil)
	_, stderr := output(t, dir, 1, "run", ".")
	cache, _ := plainGo(t, dir, "env", "GOMODCACHE")
	contains(t, stderr, "main.go:9 ", "main.go:11 ", filepath.ToSlash(strings.TrimSpace(cache))+"/github.com/!byte!arena/box2d@v1.0.2/CommonB2Settings.go:11")
}

func TestSealedBinariesAreReproducible(t *testing.T) {
	needSlow(t)
	t.Parallel()
	var programs [][]byte
	for range 2 {
		dir := sealedModule(t, usesBox2D, "w.timers = append(w.timers, func() { b2.B2Assert(w.n == 0) })", nil)
		output(t, t.TempDir(), 0, "build", "-C", dir, "-trimpath", "-ldflags", "-s -w", "-o=game.exe")
		program, err := os.ReadFile(filepath.Join(dir, "game.exe"))
		if programs = append(programs, program); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(programs[0], programs[1]) {
		t.Error("the same source in two directories gives two programs")
	}
}

func TestSealedAndPlainReplaysRefuseEachOther(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "match.replay")
	for _, c := range []struct {
		recorder, verifier []string
		want               string
	}{
		{[]string{"--sealed"}, nil, "the recording's build is sealed, and this one is plain"},
		{nil, []string{"--sealed"}, "the recording's build is plain, and this one is sealed"},
	} {
		output(t, games, 0, slices.Concat([]string{"record", "./cleangraph", "--ticks", "20", "-o", file}, c.recorder)...)
		output(t, games, 0, slices.Concat([]string{"verify", "./cleangraph", file}, c.recorder)...)
		cmd := command(t, games, slices.Concat([]string{"verify", "./cleangraph", file}, c.verifier)...)
		out, err := cmd.CombinedOutput()
		if contains(t, string(out), c.want); err == nil {
			t.Error("it passed")
		}
	}
}

func TestWhyNamesTheLineInASealedBuild(t *testing.T) {
	t.Parallel()
	// Sealing cannot mend a skipped field that the rules depend on.
	dir := sealedModule(t, "type memory struct{ turns int `lockstep:\"-\"` }", `if w.timers == nil {
m := &memory{}
w.timers = append(w.timers, func() {
m.turns++
w.n += m.turns
})
}
w.timers[0]()`, nil)
	f := reportOf(t, dir, 1, "why", ".", "--ticks", "60").Findings[0]
	if filepath.Base(f.File) != "main.go" || f.Line != 10 && f.Line != 11 || f.Cause != "unsaved-state" {
		t.Errorf("%s:%d: %s", f.File, f.Line, f.Cause)
	}
}

func TestAGameThatLivesInPackageVariablesIsSaved(t *testing.T) {
	t.Parallel()
	// Nothing in the state depends on them. Each method makes the other's value, which must not keep the analysis going.
	dir := sealedModule(t, `type thing interface{ update() }
type door struct { next func(); slams int }
func (d *door) open() { d.next = d.shut }
func (d *door) shut() { d.slams++; fmt.Println("slam", d.slams); d.next = d.open }
func (d *door) update() { d.next() }
var things []thing`, `if t.Number == 1 { d := &door{}; d.next = d.shut; things = append(things, d) }
for _, it := range things { it.update() }`, nil)
	var said string
	for range 3 {
		stdout, _ := output(t, dir, 0, "run", ".")
		said += stdout
	}
	contains(t, said, "slam 1", "slam 2")
}

const lobbyMain = `package main
import ("errors"; "fmt"; "log"; "os"; "time"; "github.com/lockstep/lockstep"; "github.com/lockstep/lockstep/netplay"; "github.com/lockstep/lockstep/netplay/memnet")
type world struct { n int; tick func() }
var Game = lockstep.Game[world, bool]{Sealed: true, Step: func(w *world, _ *lockstep.Tick[bool]) { w.tick() }, New: func(lockstep.Setup) (*world, error) {
	w := &world{}
	w.tick = func() { w.n++ }
	return w, nil
}}
func main() {
	network, config := memnet.New(1), netplay.LobbyConfig{Ready: true, AutoStart: true}
	config.Policy.Ticks = 60
	host, errHost := netplay.HostLobby(Game, config, network)
	guest, errGuest := netplay.JoinLobby(Game, config, network.Link(memnet.Conditions{}))
	for err, frames := errors.Join(errHost, errGuest), 0; ; frames++ {
		if err != nil || frames > 6000 {
			log.Fatal(frames, err)
		}
		now := network.Advance(time.Second / 60)
		err = errors.Join(host.Update(now, nil), guest.Update(now, nil))
		for _, event := range guest.Events(nil) {
			if e, ok := event.(netplay.MatchEnded); ok {
				fmt.Println(e.Err)
				fmt.Println("played", guest.Session().Sim().State().n)
				os.Exit(0)
			}
		}
	}
}
`

func TestASealedGamePlaysInALobby(t *testing.T) {
	t.Parallel()
	stdout, _ := output(t, sealedModule(t, "", "", map[string]string{"main.go": lobbyMain}), 0, "run", ".")
	contains(t, stdout, "played 60")
}
