package sand

import "slices"

// Input is what a player does on one tick. Any value is legal, and the zero Input does nothing.
type Input struct {
	Down     bool     // the brush is on the world
	Tool     Material // one of Tools
	Radius   uint8    // up to MaxRadius
	From, To Point    // the stroke; a barrel goes at To
	Toggle   Switch
}

// Tools are what a brush can paint. Air erases.
var Tools = []Material{Sand, Water, Oil, Wood, Stone, Fire, Keg, Air}

// MaxRadius is the largest brush.
const MaxRadius = 24

// Switch is a set of debugging switches. They are part of the state, because they change what a tick does.
type Switch uint8

// The switches.
const (
	Frozen    Switch = 1 << iota // nothing moves, but the brush works
	Fireproof                    // nothing catches fire
	Rain
	Dry // the level's spouts are off
)

func (w *World) apply(in Input) {
	w.Switches ^= in.Toggle & (Frozen | Fireproof | Rain | Dry)
	switch {
	case !in.Down || !slices.Contains(Tools, in.Tool):
	case in.Tool == Keg:
		w.addBarrel(in.To.clamped())
	default:
		w.stroke(in.From.clamped(), in.To.clamped(), int16(min(in.Radius, MaxRadius)), in.Tool)
	}
}

func (p Point) clamped() Point { return Point{min(max(p.X, 0), Size-1), min(max(p.Y, 0), Size-1)} }

func (w *World) stroke(from, to Point, radius int16, m Material) {
	dx, dy := int32(to.X-from.X), int32(to.Y-from.Y)
	steps := max(dx, -dx, dy, -dy)/max(1, int32(radius/2)) + 1
	for i := range steps + 1 {
		at := from.plus(int16(dx*i/steps), int16(dy*i/steps))
		if k := slices.IndexFunc(w.Barrels, func(b Barrel) bool { return m == Air && b.covers(at) }); k >= 0 {
			w.removeBarrel(k)
		}
		w.disc(at, radius, func(c *Cell, _ int32) {
			switch old := c.Material(); {
			case old == Keg || old == m:
			case m == Fire && old == Wood:
				*c = w.fresh(Ember)
			case m == Air || m > Sand || old < Oil || m == Fire && old == Oil: // what flows goes only where there is room
				*c = w.fresh(m)
			}
		})
	}
}
