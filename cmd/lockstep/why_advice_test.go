package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// A mendable fault is a part of a game. The line to be blamed ends in "// here".
type mendable struct {
	cause  hazard.Cause
	advice string // a part of it
	// field is of the state, start is in New, code is in Step, and more is declared beside them.
	field, start, code, more string
	// mend follows the advice, by pairs of old and new text. Without it, the rule that the advice ends in is added.
	mend []string
}

var mendables = map[string]struct {
	imports string
	flags   []string
	faults  []mendable
}{
	"calls": {imports: `"cmp"; "encoding/gob"; "hash/fnv"; "maps"; "math/rand/v2"; "os"; "slices"; "time"`, faults: []mendable{
		{cause: hazard.MapOrder, advice: "slices.Sorted(maps.Keys(prices))", more: "var prices = map[int64]bool{1: true, 2: true, 3: true, 4: true, 5: true}",
			code: "for range 9 {\nfor k := range prices { // here\nw.n = w.n*7 + k\n}\n}", mend: []string{"k := range prices", "_, k := range slices.Sorted(maps.Keys(prices))"}},
		{cause: hazard.MapOrder, advice: "slice that is sorted by key",
			code: "h := fnv.New32a()\nencoder := gob.NewEncoder(h)\nfor range 9 {\nencoder.Encode(prices) // here\n}\nw.n += int64(h.Sum32())",
			mend: []string{"Encode(prices)", "Encode(slices.SortedFunc(maps.Keys(prices), cmp.Compare))"}, more: "var _, _, _ = cmp.Less[int], maps.Keys[map[int]int], slices.Sort[[]int]"},
		{cause: hazard.Clock, advice: "Tick.Number", code: "w.n += time.Now().UnixNano() // here", mend: []string{"time.Now().UnixNano()", "t.Number * int64(time.Second)"}},
		{cause: hazard.GlobalRand, advice: "Setup.Rand", field: "dice *rand.Rand", start: `w.dice = setup.Rand("dice")`,
			code: "w.n += rand.Int64() // here", mend: []string{"rand.Int64()", "w.dice.Int64()"}},
		{cause: hazard.OutsideCall, advice: "Setup.Level", field: "level string", start: "w.level = string(setup.Level)",
			code: "name, _ := os.MkdirTemp(\"\", \"\") // here\nos.Remove(name)\nfor _, c := range name {\nw.n = w.n*31 + int64(c)\n}",
			mend: []string{`name, _ := os.MkdirTemp("", "")`, "name := w.level", "os.Remove(name)", "_ = os.ErrExist"}},
	}},
	"memory": {imports: `"sync"; "example.com/game/bodies"`, faults: []mendable{
		{cause: hazard.GlobalVar, advice: `state.Global("spawned", &spawned)`, more: "var spawned int64", code: "spawned++ // here\nw.n += spawned"},
		{cause: hazard.GlobalVar, advice: `state.Global("bodies.Made", &bodies.Made)`, code: "bodies.Made++ // here\nw.n += bodies.Made"},
		{cause: hazard.GlobalVar, advice: `state.UnhashedNamed("bodies.Body", "id")`, field: "body *bodies.Body", code: "w.body = bodies.New()"},
		{cause: hazard.GlobalVar, advice: "Clear the object", more: "var stale = sync.Pool{New: func() any { return new(int64) }}",
			code: "for range 9 {\ncount := stale.Get().(*int64) // here\n*count++\nw.n += *count\nstale.Put(count)\n}", mend: []string{"*count++", "*count = 0; *count++"}},
		{cause: hazard.GlobalVar, advice: "Put it back only when", field: "held [9]*int64", more: "var shared = sync.Pool{New: func() any { return new(int64) }}",
			code: "for i, p := range w.held {\nif t.Number%5 == 0 {\np = shared.Get().(*int64)\n*p = 0\nw.held[i] = p\ndefer func() {\nshared.Put(p) // here\n}()\n} else if p != nil {\n*p++\n}\n}",
			mend: []string{"w.held[i] = p", "w.held[i] = new(*p)"}},
		{cause: hazard.UnsavedState, advice: "Stop skipping streak", field: "streak int64 `lockstep:\"-\"`",
			code: "w.streak++ // here\nw.n += w.streak", mend: []string{" `lockstep:\"-\"`", ""}},
	}},
	"restores": {imports: `"iter"`, faults: []mendable{
		{cause: hazard.Coroutine, advice: "cannot be rolled back", field: "wave func() (int64, bool)", start: "w.wave, _ = iter.Pull(waves)",
			more: "func waves(yield func(int64) bool) {\nfor n := int64(0); yield(n); n++ {\n}\n}\nvar _ iter.Seq[int64] = waves", code: "n, _ := w.wave() // here\nw.n += n",
			mend: []string{"wave func() (int64, bool)", "step int64", "w.wave, _ = iter.Pull(waves)", "", "n, _ := w.wave()", "n := w.step; w.step++"}},
		{cause: hazard.UnsavedState, advice: "Make calls a field", field: "count func() int64",
			start: "var calls int64\nw.count = func() int64 {\ncalls++ // here\nreturn calls\n}", code: "w.n += w.count()",
			mend: []string{"count func() int64", "count func() int64\ncalls int64", "var calls int64", "", "calls++", "w.calls++", "return calls", "return w.calls"}},
	}},
	"loads": {imports: `_ "os"`, faults: []mendable{
		{cause: hazard.UnsavedState, advice: `state.Shared("hero", &hero)`, field: "kind *kind", start: "w.kind = hero",
			more: "type kind struct{ name string }\nvar hero = &kind{\"hero\"}", code: "if w.kind != hero { // here\npanic(\"no hero\")\n}"},
	}},
	"hangs": {imports: `_ "os"`, flags: []string{"--timeout", "2s"}, faults: []mendable{
		{cause: hazard.UnsavedState, advice: "rebuild it in the game's Loaded", field: "stride int64 `lockstep:\"-\"`",
			code: "if t.Number == 2 {\nw.stride = 1 // here\n}\nfor x := int64(0); x < 3; x += w.stride {\nw.n++\n}",
			mend: []string{"Step: step,", "Step: step, Loaded: func(w *world, _ lockstep.Setup) error { w.stride = 1; return nil },"}},
	}},
	"CPUs": {imports: `"math"; "` + report.Module + `/dmath"`, flags: []string{"--on", "arm64,386"}, faults: []mendable{
		{cause: hazard.FMA, advice: "float64(a*b) + c", field: "x float64", more: "var _, _ = math.Abs, dmath.Exp",
			code: "for range 9 {\nw.x = w.x*1.0001 + 0.7 // here\n}", mend: []string{"w.x*1.0001", "float64(w.x*1.0001)"}},
		{cause: hazard.FloatToInt, advice: "dmath.Saturate[int32]", field: "cell int32",
			code: "w.cell = int32(3e9 * float64(t.Number)) // here", mend: []string{"int32(3e9", "dmath.Saturate[int32](3e9"}},
		{cause: hazard.IntWidth, advice: "Use int64", code: "w.n += int64(int(t.Number) * 1e9) // here", mend: []string{"int(t.Number)", "int64(t.Number)"}},
	}},
}

const bodies = `package bodies

var Made, next int64

type Body struct{ id int64 }

func New() *Body {
	next++ // here
	return &Body{next}
}
`

// gameWith starts each fault ten ticks after the last.
func gameWith(imports string, faults []mendable) string {
	var fields, starts, codes, more string
	for i, f := range faults {
		fields, starts, more = fields+f.field+"\n", starts+f.start+"\n", more+f.more+"\n"
		codes += fmt.Sprintf("if t.Number >= %d {\n%s\n}\n", 10*i+2, f.code)
	}
	return fmt.Sprintf(`package game
import (%q; %q; %s)
type world struct {
n int64
%s}
var Game = lockstep.Game[world, bool]{New: newWorld, Step: step, Rules: []state.Rule{/* rules */}}
func newWorld(setup lockstep.Setup) (*world, error) {
w := &world{}
%sreturn w, nil
}
func step(w *world, t *lockstep.Tick[bool]) {
%s}
%s`, report.Module, report.Module+"/state", imports, fields, starts, codes, more)
}

func TestFollowingWhysAdviceMendsTheGame(t *testing.T) {
	for name, game := range mendables {
		t.Run(name, func(t *testing.T) {
			if needSlow(t); slices.Contains(game.flags, "--on") {
				needOtherCPUs(t, "qemu-aarch64")
			}
			t.Parallel()
			files := map[string]string{"game.go": gameWith(game.imports, game.faults), "bodies/bodies.go": bodies}
			dir, flags := userModule(t, files), append([]string{".", "--ticks", "80"}, game.flags...)
			r, source := reportOf(t, dir, 1, slices.Concat([]string{"why", "--all"}, flags)...), files["game.go"]
			if len(r.Findings) != len(game.faults) {
				t.Fatalf("want %d findings:\n%s", len(game.faults), r.Text())
			}
			for _, fault := range game.faults {
				i := slices.IndexFunc(r.Findings, func(f report.Finding) bool { return strings.Contains(f.Advice, fault.advice) })
				if i < 0 {
					t.Fatalf("no advice with %q:\n%s", fault.advice, r.Text())
				}
				f := r.Findings[i]
				line := strings.Split(files[f.File], "\n")[f.Line-1]
				if f.Cause != fault.cause || !*f.Confirmed || !strings.HasSuffix(line, "// here") || f.File == "game.go" && !strings.Contains(fault.start+fault.code, line) {
					t.Errorf("want %s confirmed at the marked line, for %q:\n%s", fault.cause, fault.advice, r.Text())
				}
				if _, rule, _ := strings.Cut(f.Advice, "add to Rules: "); fault.mend == nil {
					fault.mend = []string{"/* rules */", rule + ", /* rules */"}
				}
				source = strings.NewReplacer(fault.mend...).Replace(source)
			}
			writeFiles(t, dir, map[string]string{"game.go": source})
			reportOf(t, dir, 0, append([]string{"check"}, flags...)...)
		})
	}
}
