// Package rules is the tutorial's game: ships steer about, and collect coins.
package rules

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/state"
)

// Game is what the lockstep command looks for.
var Game = lockstep.Game[World, Input]{
	Name: "coins", Version: "1", New: newWorld, Step: step,
	Rules: []state.Rule{state.Global("nextID", &nextID)},
}

// The size of the field.
const (
	Width  = 320
	Height = 240
)

// World is the state.
type World struct {
	Ships []*Ship
	Coins map[int]*Coin
	dice  *rand.Rand
}

// Input is what one player does on one tick.
type Input struct{ Left, Right bool }

// Ship is a player.
type Ship struct {
	X, Y, Angle float64
	Score       int
}

// Coin is worth something to the first ship that reaches it.
type Coin struct {
	X, Y   float64
	onTake func(*Ship)
}

var nextID int

func newWorld(setup lockstep.Setup) (*World, error) {
	w := &World{Coins: map[int]*Coin{}, dice: setup.Rand("coins")}
	for i := range setup.Players {
		w.Ships = append(w.Ships, &Ship{X: float64(100 + 100*i), Y: Height / 2})
	}
	return w, nil
}

func step(w *World, t *lockstep.Tick[Input]) {
	if len(w.Coins) < 40 {
		nextID++
		worth := 1 + w.dice.IntN(5)
		w.Coins[nextID] = &Coin{w.dice.Float64() * Width, w.dice.Float64() * Height, func(s *Ship) { s.Score += worth }}
	}
	for i, s := range w.Ships {
		if t.Inputs[i].Left {
			s.Angle -= 0.07
		}
		if t.Inputs[i].Right {
			s.Angle += 0.07
		}
		s.X = math.Mod(s.X+float64(1.7*dmath.Cos(s.Angle))+Width, Width)
		s.Y = math.Mod(s.Y+float64(1.7*dmath.Sin(s.Angle))+Height, Height)
		for _, id := range slices.Sorted(maps.Keys(w.Coins)) {
			if c := w.Coins[id]; dmath.Hypot(c.X-s.X, c.Y-s.Y) < 10 {
				c.onTake(s)
				delete(w.Coins, id)
				break
			}
		}
	}
}
