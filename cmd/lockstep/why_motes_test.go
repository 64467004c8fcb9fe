package main

import (
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/hazard"
)

// A planted fault adds to a copy of Motes. The line to be blamed ends in "// here".
type planted struct {
	cause   hazard.Cause
	flags   []string
	imports []string
	fields  string // of World
	where   string // the text that code is put before
	code    string
	more    string // declarations
}

const (
	inNew   = "w.placeAttractors(int(level.Attractors))"
	inSpawn = "w.Players[slot].Mote = w.condense(m)"
	inSteer = "p.reloadedAt = w.Tick + int64(w.Rate/shotsPerSecond)"
	inScore = "if w.Tick > w.LastTick || w.Tick%int64(w.Rate) != 0 {"
	inDraw  = "drawScores(c, w)\n"
)

// Harmless hazards that run before every planted one.
const decoys = `
var decoyTime, decoyCount = time.Duration(0), 0

func decoy(w *World) {
	began, total := time.Now(), 0
	for _, n := range map[string]int{"a": 1, "b": 2, "c": 3} {
		total += n
	}
	if w.reserve += int32(total - 6); time.Since(began) > time.Hour {
		w.reserve++
	}
	decoyTime, decoyCount = decoyTime+time.Since(began), decoyCount+globalrand.IntN(5)
}
`

var faults = map[string]planted{
	"map order in New": {cause: hazard.MapOrder, where: inNew, imports: []string{"maps", "slices"}, code: "w.reserve += bonus()", more: `
func bonus() int32 {
	prizes := map[int32]bool{}
	for i := range int32(40) {
		prizes[i] = true
	}
	return slices.Collect(maps.Keys(prizes))[0] // here
}`},
	"map order in few runs": {cause: hazard.MapOrder, where: inScore, flags: []string{"--ticks", "3"}, code: "w.lottery()", more: `
func (w *World) lottery() {
	tickets := map[int]bool{}
	for i := range 60 {
		tickets[i] = i == 7
	}
	for _, wins := range tickets { // here
		if wins && w.Tick == 2 {
			w.reserve++
		}
		break
	}
}`},
	"clock": {cause: hazard.Clock, where: inSteer, code: "w.reserve += stamp()", more: `
var now = time.Now // here

func stamp() int32 { return int32(now().UnixMicro() % 1000) }`},
	"global rand": {cause: hazard.GlobalRand, where: inSteer, code: "w.reserve += jitter[int32](99)", more: `
func jitter[T ~int32](n T) T {
	return globalrand.N(n) // here
}`},
	"global var": {cause: hazard.GlobalVar, where: inSpawn, code: "m.Mass += generation()", more: `
var spawns = map[int]int32{}

func generation() int32 {
	spawns[0]++ // here
	return spawns[0]
}`},
	"goroutine": {cause: hazard.Goroutine, where: inSteer, imports: []string{"sync"}, code: "w.reserve += race()", more: `
func race() (hash int32) {
	var group sync.WaitGroup
	results := make(chan int32, 16)
	for i := range int32(16) {
		group.Go(func() { time.Sleep(0); results <- i }) // here
	}
	group.Wait()
	for range 16 {
		hash = (hash*31 + <-results) % 1000
	}
	return hash
}`},
	"select": {cause: hazard.Select, where: inSteer, code: "w.reserve += pick()", more: `
func pick() int32 {
	left, right := make(chan int32, 1), make(chan int32, 1)
	select { // here
	case left <- 1:
		return 1
	case right <- 1:
		return 2
	}
}`},
	"address": {cause: hazard.Address, where: inSpawn, imports: []string{"fmt"}, fields: "Label string", code: "w.label()", more: `
func (w *World) label() {
	w.Label = fmt.Sprintf("%p", w) // here
}`},
	"environment": {cause: hazard.Environment, where: inNew, imports: []string{"runtime"}, code: "w.reserve += workers()", more: `
func workers() int32 {
	return int32(runtime.GOMAXPROCS(0)) // here
}`},
	"unstable sort": {cause: hazard.UnstableSort, where: inScore, flags: []string{"--reverse-ties"}, imports: []string{"sort"}, code: "w.rank()", more: `
func (w *World) rank() {
	harmless, slots := []int{3, 1, 2}, []int32{0, 1}
	sort.Slice(harmless, func(i, j int) bool { return harmless[i] < harmless[j] })
	sort.Slice(slots, func(i, j int) bool { return w.Players[slots[i]].Score < w.Players[slots[j]].Score }) // here
	w.reserve += slots[harmless[0]]
}`},
	"unsaved state": {cause: hazard.UnsavedState, where: inScore, fields: "streak int32 `lockstep:\"-\"`", code: "w.count()", more: `
func (w *World) count() {
	w.streak++ // here
	w.reserve += w.streak % 2
}`},
	"presentation": {cause: hazard.Presentation, where: inDraw, fields: "frames int32 `lockstep:\"unhashed\"`", code: "w.drawn()", more: `
func (w *World) drawn() {
	w.frames++ // here
}

func init() {
	Game.Step = func(w *World, t *lockstep.Tick[Input]) { step(w, t); w.reserve += w.frames }
}`, imports: []string{report.Module}},
	"fma": {cause: hazard.FMA, where: inScore, flags: []string{"--on", "arm64"}, code: "w.blow()", more: `
func (w *World) blow() {
	for _, m := range w.Motes.All() {
		m.Vel.Y = 2*m.Vel.Y - m.Vel.Y
		m.Vel.X = m.Vel.X*0.999 + m.Pos.Y/1000 // here
	}
}`},
	"math func": {cause: hazard.MathFunc, where: inScore, flags: []string{"--on", "386"}, imports: []string{"math"}, fields: "heat float64", code: "w.warm()", more: `
func (w *World) warm() {
	_ = math.Sin(w.heat)
	w.heat = math.Exp(float64(w.Tick) / 7) // here
}`},
	"float to int": {cause: hazard.FloatToInt, where: inScore, flags: []string{"--on", "arm64"}, fields: "cell int32", code: "w.locate()", more: `
func (w *World) locate() {
	w.cell = int32(3e8 * float64(w.Tick)) // here
}`},
	"int to float": {cause: hazard.IntToFloat, where: inScore, flags: []string{"--on", "386"}, fields: "rough float32", code: "w.round()", more: `
func (w *World) round() {
	w.rough = float32(1<<46 + w.Tick) // here
}`},
	"int width": {cause: hazard.IntWidth, where: inScore, flags: []string{"--on", "386"}, code: "w.tax()", more: `
func (w *World) tax() {
	owed := int(w.reserve) * int(w.Tick) * 1000 // here
	w.reserve -= int32(owed / 1e9)
}`},
}

// plant returns a module with the fault in it, and the line to be blamed in planted.go.
func plant(t *testing.T, fault planted) (dir string, line int) {
	t.Helper()
	files, places := map[string]string{}, 0
	for name, text := range readFiles(t, "../../examples/motes") {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.Contains(name, "/") {
			places += strings.Count(text, fault.where)
			files[name] = strings.NewReplacer(fault.where, fault.code+"\n"+fault.where,
				"type World struct {", "type World struct {\n"+fault.fields, "w.Tick = t.Number", "w.Tick = t.Number\ndecoy(w)").Replace(text)
		}
	}
	if places != 1 {
		t.Fatalf("Motes has %q %d times", fault.where, places)
	}
	source := "package motes\n\nimport globalrand \"math/rand/v2\"\nimport \"time\"\n"
	for _, path := range fault.imports {
		source += "import \"" + path + "\"\n"
	}
	source += decoys + fault.more + "\n"
	files["planted.go"] = source
	before, _, _ := strings.Cut(source, "// here")
	return userModule(t, files), strings.Count(before, "\n") + 1
}

func TestWhyNamesEachCausePlantedInMotes(t *testing.T) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			if needSlow(t); len(fault.flags) > 0 && fault.flags[0] == "--on" {
				needOtherCPUs(t, "qemu-aarch64")
			}
			t.Parallel()
			dir, line := plant(t, fault)
			r := reportOf(t, dir, 1, append([]string{"why", ".", "--ticks", "60"}, fault.flags...)...)
			f := r.Findings[0]
			if f.Cause != fault.cause || f.File != "planted.go" || f.Line != line || !*f.Confirmed || len(r.Findings) > 1 {
				t.Fatalf("want %s confirmed at planted.go:%d, and nothing else:\n%s", fault.cause, line, r.Text())
			}
			if f.Path == "" || f.A == f.B || f.Advice == "" || len(f.Stack) == 0 || len(f.Excerpt) == 0 {
				t.Errorf("a part of the answer is missing: %+v", f)
			}
		})
	}
}
