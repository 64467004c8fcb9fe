package lockstep

import (
	"cmp"
	"slices"
)

// keyedLog follows the effects of [Tick.EmitKeyed] from one run of the ticks to the next.
//
// A re-run makes strays of those that were delivered. An effect that then comes with a stray's key, near its tick,
// is that stray, and is not delivered again. A stray is withdrawn once all ticks near it are confirmed.
type keyedLog struct {
	running   []keyedEffect
	landed    []keyedEffect // of the latest run, in the order of ticks
	collected int           // how many of those the presentation has had
	strays    []keyedEffect
}

type keyedEffect struct {
	Effect // as it was delivered, so that its withdrawal looks the same
	key    uint64
	tick   int64 // where it last landed
	paired bool  // a stray with an effect of the latest run, or the reverse
}

func (l *keyedLog) commit(number int64) {
	kept := len(l.landed)
	for kept > 0 && l.landed[kept-1].tick >= number {
		kept--
	}
	for ; l.collected > kept; l.collected-- {
		stray := l.landed[l.collected-1]
		stray.paired = false
		l.strays = append(l.strays, stray)
	}
	l.landed = l.landed[:kept]
	for _, e := range l.running {
		e.Tick, e.tick = number, number
		l.landed = append(l.landed, e)
	}
	// Half at a time, so that the copying costs little for each.
	if half := len(l.landed) / 2; half > 0 && l.landed[half-1].tick <= number-effectMemory {
		l.landed, l.collected = slices.Delete(l.landed, 0, half), max(0, l.collected-half)
	}
}

// collect appends what is new, and what is gone for good. reach is by how many ticks an effect may move.
func (l *keyedLog) collect(list []Effect, confirmed, reach int64) []Effect {
	fresh := l.landed[l.collected:]
	l.collected = len(l.landed)
	slices.SortFunc(l.strays, byKeyAndTick)
	// Those that stayed in place go first, so that a neighbour with the same key cannot take their strays.
	l.pair(fresh, 0)
	l.pair(fresh, reach)
	l.strays = slices.DeleteFunc(l.strays, func(e keyedEffect) bool {
		gone := !e.paired && e.tick+reach <= confirmed
		if gone {
			e.Withdrawn = true
			list = append(list, e.Effect)
		}
		return gone || e.paired
	})
	for _, e := range fresh {
		if !e.paired && e.tick > fresh[len(fresh)-1].tick-effectMemory {
			list = append(list, e.Effect)
		}
	}
	return list
}

// pair gives each effect the earliest stray in reach. The nearest would leave a row of them, moved together, one short.
func (l *keyedLog) pair(fresh []keyedEffect, reach int64) {
	for i := range fresh {
		e := &fresh[i]
		at, _ := slices.BinarySearchFunc(l.strays, keyedEffect{key: e.key, tick: e.tick - reach}, byKeyAndTick)
		for ; !e.paired && at < len(l.strays) && l.strays[at].key == e.key && l.strays[at].tick <= e.tick+reach; at++ {
			if stray := &l.strays[at]; !stray.paired {
				e.Effect, e.paired, stray.paired = stray.Effect, true, true
			}
		}
	}
}

func byKeyAndTick(a, b keyedEffect) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.tick, b.tick), cmp.Compare(a.Occurrence, b.Occurrence))
}
