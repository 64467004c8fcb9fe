package lockstep

import "github.com/lockstep/lockstep/probe"

// Tick is what Step is told about one tick. It is valid until Step returns.
type Tick[I any] struct {
	Number int64 // the first step is 1; tick 0 is what New returned
	Rate   int   // ticks per second
	Inputs []I   // one a slot, zero where nobody sits; Step's own copy

	Present Slots // who sits in the match on this tick, after its joins and leaves
	Joined  Slots // who sat down on this tick
	Left    Slots // who left on this tick
	Missed  Slots // whose input missed the deadline, and reads as zero

	Probes *probe.Sink // to hand to the functions of package probe; nil while nothing listens

	emit func(effect any)
}

// Emit hands the presentation an effect, such as a sound or a shake. The presentation gets it once from
// [Sim.Effects], however often the tick is re-run. Effects are told apart by content, so emit plain values.
func (t *Tick[I]) Emit(effect any) {
	if t.emit != nil {
		t.emit(effect)
	}
}
