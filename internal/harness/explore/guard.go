package explore

import (
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/internal/harness/trial"
)

// guard turns what goes wrong in the game into a fault, and keeps the process from what would end it.
type guard struct {
	tally   Tally
	marker  *job.Marker
	timeout time.Duration
	hook    report.Hook

	alerted, fenced, hung []bool // by block
	// onFirst is told the blocks that this call is the first to run, before they run, and nil when it has returned.
	onFirst func(blocks []int)
	first   []int
	reached []int // since they were last taken

	// A long run is one call of the tally's long function.
	longRuns, mostLongRuns int
	hot                    []int // the blocks of the last few
	longSince              time.Time
	heapBefore             uint64

	places map[[32]uintptr]string // of panics, by their stacks
}

// What the guard panics with.
type (
	broken  struct{ error }
	hang    struct{ blocks []int }
	atFence struct{ block int }
)

// fault is what stopped a run.
type fault struct {
	hook      report.Hook
	symptom   job.Symptom
	signature string
	message   string
	blocks    []int
}

func (g *guard) listen(tally Tally, blocks int, timeout time.Duration) {
	g.tally, g.marker, g.timeout, g.places = tally, new(job.Marker), timeout, map[[32]uintptr]string{}
	g.alerted, g.fenced, g.hung = tally.Listen(g.alert, g.long)[:blocks], make([]bool, blocks), make([]bool, blocks)
	for block := range g.alerted {
		g.alerted[block] = true
	}
}

func (g *guard) learn(known job.Known) {
	for _, block := range known.Fences {
		g.fenced[block], g.alerted[block] = true, true
	}
	for _, block := range known.Hung {
		g.hung[block] = true
	}
}

func (g *guard) enter(hook report.Hook) {
	g.tally.Reset()
	g.enterAside(hook)
}

// enterAside keeps the counts of the last tick.
func (g *guard) enterAside(hook report.Hook) {
	g.hook, g.longRuns = hook, 0
	g.marker.Enter(job.Position{Check: report.Explore, Hook: hook})
}

func (g *guard) leave() {
	g.marker.Leave()
	g.mostLongRuns = max(g.mostLongRuns, g.longRuns)
	if len(g.first) == 0 {
		return
	}
	for _, block := range g.first {
		g.alerted[block] = g.fenced[block]
	}
	g.reached = append(g.reached, g.first...)
	if g.first = g.first[:0]; g.onFirst != nil {
		g.onFirst(nil)
	}
}

func (g *guard) alert(block int) {
	if g.fenced[block] {
		panic(atFence{block})
	}
	if g.hook == report.Bot || g.hook == report.Progress { // what they run is not yet reached by the simulation
		return
	}
	if g.first = append(g.first, block); g.onFirst != nil {
		g.onFirst(g.first)
	}
}

const (
	hotBlocks     = 16
	maxHeapGrowth = 1 << 30
)

// long stops a known endless loop as soon as it has outrun every tick that ended. Any other gets all of the timeout.
func (g *guard) long(block int) {
	if g.longRuns++; g.longRuns == 1 {
		g.longSince, g.heapBefore, g.hot = time.Now(), trial.HeapSize(), g.hot[:0]
	}
	g.hot = append(g.hot[max(0, len(g.hot)+1-hotBlocks):], block)
	isKnown := g.hung[block] && g.longRuns > 2*g.mostLongRuns
	if !isKnown && (g.hook == report.New || time.Since(g.longSince) < g.timeout && trial.HeapSize() < g.heapBefore+maxHeapGrowth) {
		return
	}
	g.longRuns = 0
	if isKnown {
		panic(hang{})
	}
	blocks := slices.Compact(slices.Sorted(slices.Values(g.hot)))
	g.learn(job.Known{Hung: blocks})
	panic(hang{blocks})
}

var digits = regexp.MustCompile(`0x[0-9a-f]+|-?\d[\d.e+]*|"[^"]*"`)

// Gist leaves out of a message the values that differ each time.
func Gist(message string) string { return digits.ReplaceAllString(message, "#") }

// try runs work, and describes a panic in it.
func (g *guard) try(work func()) (f *fault) {
	defer func() {
		if r := recover(); r != nil {
			f = g.describe(r)
			g.longRuns = 0
			g.leave()
		}
	}()
	work()
	return nil
}

func (g *guard) describe(thrown any) *fault {
	f := &fault{hook: g.hook, symptom: job.Stops}
	switch thrown := thrown.(type) {
	case atFence:
		f.symptom, f.blocks = job.Crashes, []int{thrown.block}
	case hang:
		if f.symptom, f.blocks, f.message = job.Hangs, thrown.blocks, "does not return"; f.blocks != nil {
			f.signature = fmt.Sprint("loop ", f.blocks[0])
		}
	case broken:
		f.signature, f.message = "invariant "+Gist(thrown.Error()), "breaks the invariant: "+thrown.Error()
	default:
		f.signature, f.message = g.placeOfPanic(), fmt.Sprint("panics: ", thrown)
		if _, isRuntimes := thrown.(runtime.Error); !isRuntimes { // an assertion's one line may stand for many faults
			f.signature += Gist(f.message)
		}
	}
	return f
}

// placeOfPanic remembers its answers, since printing and parsing a stack takes as long as a thousand ticks may.
func (g *guard) placeOfPanic() string {
	var stack [32]uintptr
	runtime.Callers(1, stack[:])
	if g.places[stack] == "" {
		var f report.Finding
		f.SetStack(report.ParseStack(string(debug.Stack())))
		g.places[stack] = fmt.Sprintf("%s:%d ", f.File, f.Line)
	}
	return g.places[stack]
}
