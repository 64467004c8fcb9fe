// Package spy is what rewritten code calls.
//
// Each hazard in the source is a numbered site. A site behaves as it was written unless the Config pins it,
// so one build serves every experiment.
package spy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lockstep/lockstep/probe"
)

// ConfigVariable is the environment variable that holds a Config as JSON. It is read before the game's
// packages are initialised, since their variables are hazards too.
const ConfigVariable = "LOCKSTEP_SPY"

// Config is one experiment.
type Config struct {
	Pinned Set
	Narrow bool  // one side has 32-bit ints
	Now    int64 // where the pinned clock starts, in Unix nanoseconds
	Focus  []int // sites whose call stacks are wanted
	// Trace notes statements as it does other sites: those in focus, or with none in focus all.
	Trace bool
	// Closures is set if one is pinned, which changes the layout of a save.
	Closures bool
	// Goroutines is set if a site that orders them is pinned.
	Goroutines bool

	// Survey looks for Sources in the whole match. Follow keeps Traces, in the ticks that are watched.
	Survey, Follow bool
	// Twins is set if the runs come in pairs, and only the last pair's traces are wanted.
	Twins bool
	// Gives is set if a value or a call is pinned, and so gets in every run what it did in the first.
	Gives   bool
	Scratch string
	// Scrub makes a pinned pool hand out its objects as it would, but as if they were new.
	Scrub bool

	Vary *Variation `json:",omitempty"`

	Watch    string // a path in the state
	From, To int64  // the ticks to watch it in
}

// Set is a set of sites.
type Set []byte

// Has reports whether the site is in the set.
func (s Set) Has(site int) bool { return site/8 < len(s) && s[site/8]>>(site%8)&1 != 0 }

// With returns the set with more sites. It may reuse s.
func (s Set) With(sites ...int) Set {
	for _, site := range sites {
		s = append(s, make(Set, max(0, site/8+1-len(s)))...)
		s[site/8] |= 1 << (site % 8)
	}
	return s
}

// Log is what one process saw.
type Log struct {
	Child     bool             // it was started by another harness
	Ran       []int            // the sites that could have made a difference, in the order of their first time
	Visits    []Visit          // to the sites in focus
	Sightings map[int]Sighting // by site
	Writes    []Write
	Dropped   int // writes past the limit
	// Resolved is the longest start of the watched path that ever led to a value.
	Resolved string
	Whole    bool  // that is all of it
	Reached  Set   // statements, for coverage
	Marked   []int // functions that ran
	Sources  []Source
	Traces   []Trace
	// Contended is set if goroutines shared a pin that counts its calls, and so gave each what their order decided.
	Contended bool
}

// Visit is the first time in a tick that a site ran.
type Visit struct {
	Site  int
	Tick  int64
	Stack []probe.Call
}

// Hook is the name of one of a game's functions. This package is compiled in the user's module, so it cannot share the harness's type.
type Hook string

// The hooks.
const (
	New     Hook = "New"
	Step    Hook = "Step"
	Loaded  Hook = "Loaded"
	Draw    Hook = "Draw"
	Outcome Hook = "Outcome"
	Bot     Hook = "Bot"
)

// LogPrefix starts the names of the files that hold a Log as JSON.
const LogPrefix = "spy-"

var (
	config = func() (c Config) {
		_ = json.Unmarshal([]byte(os.Getenv(ConfigVariable)), &c) // with none, nothing is pinned
		return c
	}()
	scratch string

	// presenting is set while the simulation is not what runs. At start-up it is.
	presenting atomic.Bool
	inDrawing  atomic.Bool
	inBot      atomic.Bool

	mu   sync.Mutex
	log  Log
	ran  Set
	call Call
	// played is the state that the running hook was given.
	played any
	// uses counts the calls of pinned functions since the hook began, so that they repeat when the tick does.
	uses map[string]int64
)

// Call is one call of one of the game's hooks.
type Call struct {
	Hook   Hook
	Run    int // which of this process's games, from 1
	Tick   int64
	Serial int
}

// Start tells the package the command's scratch directory.
func Start(dir string) {
	scratch = dir
	presenting.Store(true)
	endTrace(nil, true)
}

// Stop writes down what was seen.
func Stop() {
	mu.Lock()
	defer mu.Unlock()
	if log.Child = host.inherited; tracing.Load() { // a hook hangs
		keepTrace()
	}
	for site := range marks {
		if marks[site] {
			log.Marked = append(log.Marked, site)
		}
	}
	if file, err := os.CreateTemp(filepath.Clean(scratch), LogPrefix); err == nil {
		// The command notices a log that is missing or cut short.
		_ = json.NewEncoder(file).Encode(log)
		_ = file.Close()
	}
}

// Begin notes that a hook is about to run on a state, which is nil for New.
// Call the result when it has, with the state and with whether it returned.
func Begin(hook Hook, run int, tick int64, state any, asInReference bool) (end func(state any, returned bool)) {
	relist := listWatched(state, tick)
	simulates := hook == New || hook == Step || hook == Loaded
	mu.Lock()
	call, played, uses, addresses, counters = Call{hook, run, tick, call.Serial + 1}, state, nil, nil, nil
	if hook == Step {
		rewindQueues()
	}
	beginTrace(asInReference)
	mu.Unlock()
	if config.Goroutines {
		hookGoroutine.Store(goroutineName())
	}
	presenting.Store(!simulates)
	inDrawing.Store(!simulates)
	inBot.Store(hook == Bot)
	stop := beginWatch(state)
	return func(state any, returned bool) {
		stop()
		endTrace(state, returned)
		presenting.Store(true)
		inDrawing.Store(false)
		relist()
	}
}

const maxVisits = 512

// hit notes that a site is running, and reports whether it is pinned. Outside the simulation none is.
func hit(site int) bool {
	if presenting.Load() {
		return false
	}
	note(site)
	return config.Pinned.Has(site)
}

func note(site int) {
	mu.Lock()
	defer mu.Unlock()
	if !ran.Has(site) {
		ran, log.Ran = ran.With(site), append(log.Ran, site)
	}
	for _, focus := range config.Focus {
		if n := len(log.Visits); focus == site && (n == 0 || log.Visits[n-1].Tick != call.Tick) {
			log.Visits = append(log.Visits[max(0, n-maxVisits):], Visit{site, call.Tick, stack()})
		}
	}
}

// Muted reports whether a write by Draw, Outcome or Bot is to be left out.
func Muted(site int) bool {
	if !inDrawing.Load() {
		return false
	}
	note(site)
	return config.Pinned.Has(site)
}

// MutedWrite is Muted, except for what a Bot may be making its input of. With other inputs the match is another,
// and that could end any difference.
func MutedWrite(site int, isPackageVariable bool) bool {
	return (isPackageVariable || !inBot.Load()) && Muted(site)
}

var marks [1 << 21]bool

// Mark notes that a function has run. It takes no lock, since every writer stores the same.
func Mark(function int) { marks[function%len(marks)] = true }

// Reach notes that a statement of the simulation is about to run.
func Reach(statement int) {
	if scratch != "" && !presenting.Load() {
		mu.Lock()
		log.Reached = log.Reached.With(statement)
		mu.Unlock()
	}
}

func use(what string) (tick, count int64) {
	mu.Lock()
	defer mu.Unlock()
	if uses == nil {
		uses = map[string]int64{}
	}
	noteCounting(what)
	uses[what]++
	return call.Tick, uses[what]
}

// stack returns the game's calls, from the innermost up to the hook.
func stack() []probe.Call {
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(1, counters)])
	self, more := frames.Next()
	own := strings.TrimSuffix(self.Function, ".stack")
	var calls []probe.Call
	for more {
		var f runtime.Frame
		if f, more = frames.Next(); strings.HasPrefix(f.Function, own+"/wrap.") || strings.Contains(f.File, "/wrap/wrap.go") {
			break
		}
		if !strings.HasPrefix(f.Function, own+".") && !strings.HasPrefix(f.Function, "reflect.") && filepath.Dir(f.File) != filepath.Dir(self.File) {
			calls = append(calls, probe.Call{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
	return calls
}
