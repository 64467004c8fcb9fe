// Package sand is a falling-sand world that steps on all cores, and gives the same bits on any number of them.
//
// Sand piles up, water and oil find their level, wood and oil burn, and barrels explode in chains.
// Brush strokes and debug switches are inputs, so a replay has them too. The rules use integers only.
//
// A front end calls [World.Paint] to draw, and sends an [Input] for each tick.
package sand

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep"
)

// Game is Sand. Its Setup.Level is one of [Levels], or empty for the first.
var Game = lockstep.Game[World, Input]{
	Name:    "sand",
	Version: "1",
	New:     newWorld,
	Step:    step,
	Bot:     bot,
	Predict: func(Input) Input { return Input{} }, // or a switch would be thrown twice
	Draw:    draw,
}

// Size is the world's width and height in cells. Y grows downwards.
const Size = 512

// World is the whole state. A front end reads it, and must not change it.
type World struct {
	Cells    [Size * Size]Cell
	Barrels  []Barrel
	Switches Switch
	Moved    int32 // how many cells moved on the last tick

	spouts []spout
	rand   *rand.Rand
}

// At returns a cell, or a wall for a place outside the world.
func (w *World) At(p Point) Cell {
	if !p.inside() {
		return Cell(wall)
	}
	return w.Cells[p.index()]
}

// Point is a cell's place.
type Point struct{ X, Y int16 }

// The outermost cells are walls, so the rules can look at a neighbour without checking bounds.
func (p Point) inside() bool { return p.X > 0 && p.X < Size-1 && p.Y > 0 && p.Y < Size-1 }

func (p Point) index() int { return int(p.Y)*Size + int(p.X) }

func (p Point) plus(x, y int16) Point { return Point{p.X + x, p.Y + y} }

// Exploded is emitted when a barrel does.
type Exploded struct{ At Point }

func step(w *World, t *lockstep.Tick[Input]) {
	for _, in := range t.Inputs {
		w.apply(in)
	}
	if w.Moved = 0; w.Switches&Frozen != 0 {
		return
	}
	w.pour(t.Number)
	w.flow(t.Number)
	w.updateBarrels(t)
}

func bot(_ *World, _ int, r *rand.Rand) (in Input) {
	if r.IntN(6) == 0 {
		in.Tool, in.Radius = Tools[r.IntN(len(Tools))], uint8(2+r.IntN(8))
		in.From = Point{int16(r.IntN(Size)), int16(r.IntN(Size))}
		in.To, in.Down = in.From.plus(int16(r.IntN(41)-20), int16(r.IntN(11)-5)), true
	}
	if r.IntN(200) == 0 {
		in.Toggle = Rain
	}
	return in
}
