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

	emit    func(effect any)
	joiners *joiners `lockstep:"-"`
}

// Emit hands the presentation an effect, such as a sound or a shake. The presentation gets it once from
// [Sim.Effects], however often the tick is re-run. Effects are told apart by content, so emit plain values.
func (t *Tick[I]) Emit(effect any) {
	if t.emit != nil {
		t.emit(effect)
	}
}

// EmitKeyed is Emit for an effect that is known by a key, such as who took a footstep, and not by its tick and content.
// It is delivered once, even if rollbacks change it or move it by up to a quarter of a second each. It is withdrawn
// only when it can no longer come back. The key is any plain value. Using it again in the same run is another effect.
func (t *Tick[I]) EmitKeyed(key, effect any) {
	t.Emit(nextIsKey)
	t.Emit(key)
	t.Emit(effect)
}

// EmitConfirmed is Emit for an effect that must never be wrong, such as a fanfare for the winner. It waits until no
// rollback can change its tick. Offline and in a replay it does not wait.
func (t *Tick[I]) EmitConfirmed(effect any) {
	t.Emit(nextWaits)
	t.Emit(effect)
}

// A prefix is emitted ahead of a value to say what that is. Wrapping the value would allocate, and another stored field in Tick
// would change the layout of each released state that holds its Tick.
type prefix uint8

const (
	nextIsPlain prefix = iota
	nextWaits
	nextIsKey
	nextHasKey
)
