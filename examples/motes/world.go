package motes

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

const (
	defaultRate = 60

	// A player counts as this many wild motes when the arena and its mass are measured out.
	playerShare  = 12
	roomPerShare = 2200 // of the arena's radius squared
	massPerShare = 40_000
)

// World is the whole state of a match. A front end reads the exported fields, and must not change them.
// The arena is a disc around the origin, and speeds are in units a second.
type World struct {
	Tick     int64
	LastTick int64 // the match is over once Tick reaches it
	Rate     int32 // ticks a second
	Radius   float64

	Motes      ordered.Pool[Mote]
	Attractors []Attractor
	Players    []Player       // one a slot
	Seated     lockstep.Slots // who plays now
	Winners    lockstep.Slots // once the match is over: one slot, several in a draw, or none if nobody scored

	winningScore         int64 // kept, because a winner who leaves takes their Player along
	fewestWild, mostWild int32
	// The mass that is in no mote. Whatever evaporates or is swallowed comes back from here as new motes.
	reserve int32
	rand    *rand.Rand

	// Scratch memory that every tick rebuilds before reading, so it need not be saved or compared.
	grid grid `lockstep:"-"`
}

func newWorld(setup lockstep.Setup) (*World, error) {
	players, rate := cmp.Or(setup.Players, 1), cmp.Or(setup.TickRate, defaultRate)
	level, err := parseLevel(setup.Level)
	err = errors.Join(err, checkRange("Setup.Players", players, 1, lockstep.MaxPlayers), checkRange("the tick rate", rate, 10, 1000))
	if err != nil {
		return nil, err
	}
	shares := level.Motes + playerShare*int32(players)
	w := &World{
		LastTick:   int64(level.Seconds) * int64(rate),
		Rate:       int32(rate),
		Radius:     math.Sqrt(float64(shares * roomPerShare)),
		Players:    make([]Player, players),
		fewestWild: level.Motes,
		mostWild:   level.Motes + 48 + 4*int32(players),
		reserve:    shares * massPerShare,
		rand:       setup.Rand("motes"),
	}
	w.placeAttractors(int(level.Attractors))
	for slot := range players {
		if !setup.Vacant.Has(slot) {
			w.Seated |= lockstep.SlotsOf(slot)
			w.spawnPlayer(slot)
		}
	}
	w.balancePopulation()
	return w, nil
}

func (w *World) tickSeconds() float64 { return 1 / float64(w.Rate) }

func (w *World) random(least, most float64) float64 {
	return least + float64((most-least)*float64(w.rand.Float64()))
}

// randomInDisc returns an evenly spread point within radius of the origin.
func (w *World) randomInDisc(radius float64) dmath.Vec2 {
	return direction(w.random(0, 2*math.Pi)).Scale(radius * math.Sqrt(w.random(0, 1)))
}

func direction(angle float64) dmath.Vec2 {
	sin, cos := dmath.Sincos(angle)
	return dmath.Vec2{X: cos, Y: sin}
}
