package lockstep

import "github.com/lockstep/lockstep/state"

// Effect is something that a tick has handed to the presentation through [Tick.Emit].
type Effect struct {
	Tick       int64
	Value      any
	Occurrence int  // counts equal values in one tick, from 0
	Withdrawn  bool // it was delivered earlier, and a re-run of its tick left it out
}

// effectMemory is for how many ticks effects are remembered.
const effectMemory = 1024

// Effects appends to list what is new since the last call, in the order of ticks, and returns it.
// An effect that was emitted and withdrawn between two calls never shows. Effects are remembered for 1,024 ticks:
// older ones that were never collected are dropped, and a re-run of an older tick delivers its effects again.
func (s *Sim[S, I]) Effects(list []Effect) []Effect { return s.effects.collect(list) }

// ForgetEffects drops the effects that wait, and forgets which were delivered, so that a tick which runs again
// delivers its effects again. Call it after a Restore that is a rewind for the viewer to watch, and not a rollback.
func (s *Sim[S, I]) ForgetEffects() { s.effects.reset() }

type effectLog struct {
	schema *state.Schema[any]

	ticks       []tickEffects // a ring, made for the first effect
	first, last int64         // the ticks that may have news; none if last is 0

	running []loggedEffect
	counts  map[uint64]int
	places  map[effectID]int
	hashing any // here so that taking its address allocates nothing
}

type tickEffects struct {
	number  int64
	effects []loggedEffect
}

type effectID struct {
	content    uint64
	occurrence int
}

type loggedEffect struct {
	effectID
	value           any
	live, delivered bool
}

func (l *effectLog) reset() { *l = effectLog{schema: l.schema} }

func (l *effectLog) begin() {
	l.running = l.running[:0]
	clear(l.counts)
}

func (l *effectLog) emit(value any) {
	if l.ticks == nil {
		l.ticks, l.counts, l.places = make([]tickEffects, effectMemory), map[uint64]int{}, map[effectID]int{}
	}
	l.hashing = value
	content := l.schema.Checksum(&l.hashing)
	l.running = append(l.running, loggedEffect{effectID: effectID{content, l.counts[content]}, value: value, live: true})
	l.counts[content]++
}

// commit makes the running tick's effects those of the tick, keeping track of what an earlier run delivered.
func (l *effectLog) commit(number int64) {
	if l.ticks == nil {
		return
	}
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
	for number := max(l.first, l.last-effectMemory+1, 1); number <= l.last; number++ {
		t := &l.ticks[number%effectMemory]
		for i := 0; t.number == number && i < len(t.effects); i++ {
			if e := &t.effects[i]; e.live != e.delivered {
				e.delivered = e.live
				list = append(list, Effect{number, e.value, e.occurrence, !e.live})
			}
		}
	}
	l.first, l.last = 0, 0
	return list
}
