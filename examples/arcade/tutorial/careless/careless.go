// Package careless is the tutorial's game as it was first written, with none of its faults mended. It needs a sealed build.
package careless

import (
	"math"
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

// Game is what the lockstep command looks for.
var Game = lockstep.Game[World, Input]{
	Name: "coins", Version: "1", New: newWorld, Step: step,
	Sealed: true,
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
	w := &World{Coins: map[int]*Coin{}}
	for i := range setup.Players {
		w.Ships = append(w.Ships, &Ship{X: float64(100 + 100*i), Y: Height / 2})
	}
	return w, nil
}

func step(w *World, t *lockstep.Tick[Input]) {
	if len(w.Coins) < 40 {
		nextID++
		worth := 1 + rand.IntN(5)
		w.Coins[nextID] = &Coin{rand.Float64() * Width, rand.Float64() * Height, func(s *Ship) { s.Score += worth }}
	}
	for i, s := range w.Ships {
		if t.Inputs[i].Left {
			s.Angle -= 0.07
		}
		if t.Inputs[i].Right {
			s.Angle += 0.07
		}
		s.X = math.Mod(s.X+1.7*math.Cos(s.Angle)+Width, Width)
		s.Y = math.Mod(s.Y+1.7*math.Sin(s.Angle)+Height, Height)
		for id, c := range w.Coins {
			if math.Hypot(c.X-s.X, c.Y-s.Y) < 10 {
				c.onTake(s)
				delete(w.Coins, id)
				break
			}
		}
	}
}
