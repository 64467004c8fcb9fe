package motes

import (
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep"
)

// match steps a world directly, so that tests can reach into it between ticks.
type match struct {
	*World
	tick lockstep.Tick[Input]
	dice *rand.Rand
}

// A driver plays one slot.
type driver func(w *World, slot int, r *rand.Rand) Input

func idle(*World, int, *rand.Rand) Input { return Input{} }

func mash(_ *World, _ int, r *rand.Rand) Input {
	bits := r.Uint32()
	return Input{Heading: uint16(bits), Thrust: uint8(bits >> 16), Brake: uint8(bits >> 24)}
}

func newMatch(t testing.TB, seed uint64, players int, level string) *match {
	t.Helper()
	w, err := Game.New(lockstep.Setup{Seed: seed, Players: players, Level: []byte(level)})
	if err != nil {
		t.Fatal(err)
	}
	return &match{
		World: w,
		tick:  lockstep.Tick[Input]{Rate: defaultRate, Inputs: make([]Input, players), Present: w.Seated},
		dice:  rand.New(rand.NewPCG(seed, 1)),
	}
}

// play deals the drivers out to the slots in turn.
func (m *match) play(ticks int, drivers ...driver) {
	for range ticks {
		for slot := range m.tick.Inputs {
			m.tick.Inputs[slot] = drivers[slot%len(drivers)](m.World, slot, m.dice)
		}
		m.tick.Number++
		Game.Step(m.World, &m.tick)
		m.tick.Left = 0
	}
}

func (m *match) mote(slot int) *Mote { return m.Motes.Get(m.Players[slot].Mote) }

func (m *match) census() (wild int32, mass int64) {
	for _, mote := range m.Motes.All() {
		mass += int64(mote.Mass)
		if mote.Owner == Wild {
			wild++
		}
	}
	return wild, mass + int64(m.reserve)
}
