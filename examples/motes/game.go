// Package motes is a complete game for 1 to 64 players, written to be copied.
//
// Hundreds of motes drift in a round arena. Where two overlap, the heavier absorbs the lighter. Each player is
// a mote, and moves by ejecting mass the other way, so every move costs. Attractors pull on everything and
// swallow what touches them. Players score their weight every second, and the best score at the end wins.
// A player who is absorbed or wastes away comes back after three seconds, at the starting weight.
//
// The rules give the same bits on every CPU, by three habits:
//   - Trigonometry and vectors come from dmath.
//   - Any other product that can reach a sum is written float64(a*b), so the compiler cannot fuse the two.
//   - Integers in the state have a fixed width, and floats are in range before they become integers.
//
// A front end reads [World] after each tick and gives World.Motes to a loop.Interpolator, with the handles as ids.
// It makes inputs with [Steer], and plays sounds for the effects [Spawned], [Ejected], [Ate], [Died] and [Ended].
package motes

import "github.com/lockstep/lockstep"

// Game is Motes. Its Setup.Level is empty, or the JSON of a [Level].
var Game = lockstep.Game[World, Input]{
	Name:     "motes",
	Version:  "1",
	TickRate: defaultRate,
	New:      newWorld,
	Step:     step,
	Bot:      bot,
	Draw:     draw,
	Outcome:  outcome,
}

// step goes on working after the match is over; only the scores stand still.
func step(w *World, t *lockstep.Tick[Input]) {
	w.Tick = t.Number
	w.seatPlayers(t)
	w.steerPlayers(t)
	w.moveAttractors()
	w.moveMotes()
	w.absorbOverlaps(t)
	w.buryTheDead(t)
	w.balancePopulation()
	w.keepScore(t)
}
