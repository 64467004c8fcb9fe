package lockstep

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/state"
)

// Effect is something that a tick has handed to the presentation through [Tick.Emit], [Tick.EmitKeyed] or
// [Tick.EmitConfirmed].
type Effect struct {
	Tick       int64
	Value      any
	Occurrence int  // counts equal values, or equal keys, in one tick, from 0
	Withdrawn  bool // it was delivered earlier, and a re-run of its tick left it out
	Key        any  `lockstep:"added"` // from EmitKeyed; nil for other effects
}

// effectMemory is for how many ticks effects are remembered.
const effectMemory = 1024

// Effects appends to list what is new since the last call, in the order of ticks, and returns it.
// An effect that was emitted and withdrawn between two calls never shows. Effects are remembered for 1,024 ticks:
// older ones that were never collected are dropped, and a re-run of an older tick delivers its effects again.
func (s *Sim[S, I]) Effects(list []Effect) []Effect {
	before, confirmed := len(list), s.number
	if s.effects.firstGuess != 0 {
		confirmed = min(confirmed, s.effects.firstGuess-1)
	}
	list = s.effects.collect(list)
	unkeyed := len(list)
	list = s.effects.keyed.collect(list, confirmed, max(2, int64(s.setup.TickRate/4)))
	if len(list) > unkeyed {
		slices.SortStableFunc(list[before:], func(a, b Effect) int { return cmp.Compare(a.Tick, b.Tick) })
	}
	return list
}

// SetConfirmed tells [Sim.Effects] the last tick that no rollback can change. Until the first call, every tick counts
// as confirmed. Package netplay calls it; a game needs it only for rollback of its own.
func (s *Sim[S, I]) SetConfirmed(tick int64) { s.effects.firstGuess = max(0, tick) + 1 }

// ForgetEffects drops the effects that wait, and forgets which were delivered, so that a tick which runs again
// delivers its effects again. Call it after a Restore that is a rewind for the viewer to watch, and not a rollback.
func (s *Sim[S, I]) ForgetEffects() { s.effects.reset() }

type effectLog struct {
	schema     *state.Schema[any]
	firstGuess int64 // the first tick that is not confirmed; 0 if all are
	keyed      keyedLog

	ticks       []tickEffects // a ring, made for the first effect
	first, last int64         // the ticks that may have news; none if last is 0

	next    prefix
	running []loggedEffect
	counts  map[effectKind]int
	places  map[effectID]int
	hashing any // here so that taking its address allocates nothing
}

type tickEffects struct {
	number  int64
	effects []loggedEffect
}

// effectKind is what equal effects of one tick have in common.
type effectKind struct {
	content      uint64 // of the key, if there is one
	keyed, waits bool
}

type effectID struct {
	effectKind
	occurrence int
}

type loggedEffect struct {
	effectID
	value           any
	live, delivered bool
}

func (l *effectLog) reset() { *l = effectLog{schema: l.schema, firstGuess: l.firstGuess} }

func (l *effectLog) begin() {
	l.next, l.running, l.keyed.running = nextIsPlain, l.running[:0], l.keyed.running[:0]
	clear(l.counts)
}

func (l *effectLog) emit(value any) {
	if l.ticks == nil {
		l.ticks, l.counts, l.places = make([]tickEffects, effectMemory), map[effectKind]int{}, map[effectID]int{}
	}
	this := l.next
	l.next, _ = value.(prefix)
	switch {
	case l.next != nextIsPlain:
	case this == nextIsKey:
		id := l.identify(value, effectKind{keyed: true})
		l.keyed.running = append(l.keyed.running, keyedEffect{key: id.content, Effect: Effect{Occurrence: id.occurrence, Key: value}})
		l.next = nextHasKey
	case this == nextHasKey:
		l.keyed.running[len(l.keyed.running)-1].Value = value
	default:
		l.running = append(l.running, loggedEffect{effectID: l.identify(value, effectKind{waits: this == nextWaits}), value: value, live: true})
	}
}

func (l *effectLog) identify(value any, kind effectKind) effectID {
	l.hashing = value
	kind.content = l.schema.Checksum(&l.hashing)
	l.counts[kind]++
	return effectID{kind, l.counts[kind] - 1}
}

// commit makes the running tick's effects those of the tick, keeping track of what an earlier run delivered.
func (l *effectLog) commit(number int64) {
	if l.ticks == nil {
		return
	}
	l.keyed.commit(number)
	t := &l.ticks[number%effectMemory]
	if t.number != number {
		t.number, t.effects = number, t.effects[:0]
	}
	clear(l.places)
	kept := t.effects[:0]
	for _, e := range t.effects {
		if e.live = false; e.delivered {
			l.places[e.effectID] = len(kept)
			kept = append(kept, e)
		}
	}
	for _, e := range l.running {
		if i, again := l.places[e.effectID]; again {
			kept[i].live = true
		} else {
			kept = append(kept, e)
		}
	}
	if t.effects = kept; l.last == 0 {
		l.first = number
	}
	l.first, l.last = min(l.first, number), max(l.last, number)
	// After a long step back, the ticks far ahead are being overwritten.
	l.last = min(l.last, number+effectMemory-1)
}

func (l *effectLog) collect(list []Effect) []Effect {
	var firstWaiting, lastWaiting int64
	for number := max(l.first, l.last-effectMemory+1, 1); number <= l.last; number++ {
		t := &l.ticks[number%effectMemory]
		for i := 0; t.number == number && i < len(t.effects); i++ {
			switch e := &t.effects[i]; {
			case e.live == e.delivered:
			case e.live && e.waits && l.firstGuess != 0 && number >= l.firstGuess:
				firstWaiting, lastWaiting = cmp.Or(firstWaiting, number), number
			default:
				e.delivered = e.live
				list = append(list, Effect{Tick: number, Value: e.value, Occurrence: e.occurrence, Withdrawn: !e.live})
			}
		}
	}
	l.first, l.last = firstWaiting, lastWaiting
	return list
}
