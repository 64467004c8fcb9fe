package hazard

// Cause is a kind of fault. Its text is in the commands' JSON, in directives and in baselines.
type Cause string

// The causes of a finding.
const (
	MapOrder     Cause = "map-order"
	Clock        Cause = "clock"
	GlobalRand   Cause = "global-rand"
	GlobalVar    Cause = "global-var"
	Goroutine    Cause = "goroutine"
	Select       Cause = "select"
	Address      Cause = "address"
	Environment  Cause = "environment"
	UnstableSort Cause = "unstable-sort"
	UnsavedState Cause = "unsaved-state"
	Presentation Cause = "presentation"
	FMA          Cause = "fma"
	MathFunc     Cause = "math-func"
	FloatToInt   Cause = "float-to-int"
	IntToFloat   Cause = "int-to-float"
	IntWidth     Cause = "int-width"
	LocalData    Cause = "local-data"
	SideEffect   Cause = "side-effect"
	Coroutine    Cause = "coroutine"
	OutsideCall  Cause = "outside-call"
	Arithmetic   Cause = "arithmetic"
	Unknown      Cause = "unknown"
)

// Fault is what a hazard does, and how to mend it.
type Fault struct {
	Cause  Cause
	Does   string // follows the hazard's name in a sentence
	Advice string
}

// The faults that a construct of the language can have, as well as a listed name.
var (
	ReadsClock    = Fault{Clock, "reads the machine's clock", "Count time in ticks, from Tick.Number and Tick.Rate."}
	UsesAddress   = Fault{Address, "depends on where a value lies in memory", "Give each object an id from a counter in the state, and use that."}
	ReadsMachine  = Fault{Environment, "depends on the machine", "Read it before the match, and pass what the rules need in Setup.Level or as an input."}
	UsesScheduler = Fault{Goroutine, "leaves the order of work to the scheduler", "Use package parallel, or do the work in order."}
	ActsOutside   = Fault{SideEffect, "acts outside the simulation, so a rollback does it again and cannot take it back", "Call Tick.Emit in Step, and do this in the front end when Sim.Effects delivers it."}
	UsesIntWidth  = Fault{IntWidth, "differs on 32-bit CPUs", "Use int64 or int32."}
)
