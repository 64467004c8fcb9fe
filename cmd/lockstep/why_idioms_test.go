package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Each game has several faults, since the builds are what takes the time. A line to be blamed ends in its cause.
var idioms = map[string]struct {
	imports, source string
	flags           []string
}{
	"hazards": {imports: `"context"; "reflect"; "time"`, source: `
type world struct{ n int64 }

var Game = lockstep.Game[world, bool]{New: newWorld, Step: step}

func step(w *world, t *lockstep.Tick[bool]) {
	for range 30 {
		switch t.Number {
		case 1:
			for it := reflect.ValueOf(map[int]int{1: 1, 2: 2, 3: 3}).MapRange(); it.Next(); { // map-order
				w.n = w.n*3 + it.Key().Int()
			}
		case 2:
			done := make(chan bool)
			close(done)
			select { // select
			case <-done:
				w.n *= 3
			case <-done:
				w.n++
			}
		case 3:
			ctx, cancel := context.WithTimeout(context.Background(), 50*time.Microsecond) // clock
			for ctx.Err() == nil {
				w.n++
			}
			cancel()
		}
	}
}`},
	"memory": {imports: `"image"; "` + report.Module + `/state"`, source: `
type world struct{ n, sparks, heat int64 }

var Game = lockstep.Game[world, bool]{New: newWorld, Step: step, Draw: draw, Rules: []state.Rule{state.Skip[world]("sparks", "heat")}}

var camera int64

func draw(w *world) image.Image {
	camera = 1 // presentation
	return nil
}

func step(w *world, t *lockstep.Tick[bool]) {
	w.sparks++
	w.heat++ // unsaved-state
	w.n += w.heat + camera
}`},
	"seeds": {imports: `"crypto/rand"; "hash/maphash"; "reflect"`, source: `
type world struct {
	n    int64
	seed maphash.Seed
	id   [8]byte
}

var Game = lockstep.Game[world, bool]{New: newWorld, Step: step}

var source = rand.Reader // global-rand

func step(w *world, t *lockstep.Tick[bool]) {
	switch t.Number {
	case 1:
		source.Read(w.id[:])
	case 2:
		w.seed = maphash.MakeSeed() // global-rand
	default:
		for key := range reflect.ValueOf(map[int]int{1: 1, 2: 2, 3: 3}).Seq() { // map-order
			w.n = w.n*3 + key.Int()
		}
	}
}`},
	"globals": {imports: `_ "os"`, source: `
type world struct{ id, gold int64 }

var Game = lockstep.Game[world, bool]{New: newWorld, Step: step}

var orc = struct{ loot []int64 }{[]int64{1}}

var nextID = func() func() int64 {
	var id int64
	return func() int64 { id++; return id } // global-var
}()

func step(w *world, t *lockstep.Tick[bool]) {
	kind := orc
	if w.id = nextID(); t.Number%9 == 0 {
		kind.loot[0]++ // global-var
	}
	w.gold += kind.loot[0]
}`},
	"widths": {imports: `"math"`, flags: []string{"--on", "386"}, source: `
type world struct{ n int }

var Game = lockstep.Game[world, bool]{New: newWorld, Step: step}

func square[N ~int | ~float64](x N) N {
	return x * x / 7 // int-width
}

func step(w *world, t *lockstep.Tick[bool]) {
	if w.n = square(int(t.Number) * 30_000); t.Number == 9 {
		w.n = math.MaxInt // int-width
	}
}`},
}

var causeComment = regexp.MustCompile(`// ([a-z-]+)$`)

func TestWhyConfirmsFaultsInOtherIdioms(t *testing.T) {
	for name, game := range idioms {
		t.Run(name, func(t *testing.T) {
			if needSlow(t); game.flags != nil {
				needOtherCPUs(t, "qemu-aarch64")
			}
			t.Parallel()
			source := fmt.Sprintf("package game\nimport (%q; %s)\n%s\nfunc newWorld(lockstep.Setup) (*world, error) { return &world{}, nil }\n",
				report.Module, game.imports, game.source)
			var got, want []string
			for i, line := range strings.Split(source, "\n") {
				if match := causeComment.FindStringSubmatch(line); match != nil {
					want = append(want, fmt.Sprint(i+1, match[1], true))
				}
			}
			r := reportOf(t, userModule(t, map[string]string{"game.go": source}), 1, append([]string{"why", ".", "--ticks", "40"}, game.flags...)...)
			for _, f := range r.Findings {
				got = append(got, fmt.Sprint(f.Line, f.Cause, *f.Confirmed))
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("got %v, want %v:\n%s", got, want, r.Text())
			}
		})
	}
}

// Every run of one match fills such a cache alike, so only another match shows it.
func TestCheckFindsACacheThatOutlivesTheMatch(t *testing.T) {
	needSlow(t)
	t.Parallel()
	dir, _ := smallGame(t, `_ "os"`, `
	if t.Inputs[0] {
		w.a++
	}
	if _, known := costs[t.Number]; !known {
		costs[t.Number] = w.a
	}
	w.b += costs[t.Number]
}

var costs = map[int64]int64{}

func _() {`)
	if f := reportOf(t, dir, 1, "check", ".", "--ticks", "40").Findings[0]; f.Check != report.Process || f.Path != "b" {
		t.Errorf("got %+v", f)
	}
}
