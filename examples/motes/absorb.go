package motes

import (
	"math"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

// absorbOverlaps moves mass and removes nothing, so the grid's pointers stay good. Emptied motes are buried later.
func (w *World) absorbOverlaps(t *lockstep.Tick[Input]) {
	w.grid.rebuild(&w.Motes, w.Radius)
	for i := range w.grid.bodies {
		b := &w.grid.bodies[i]
		for _, prey := range w.grid.smallerTouching(b.pos, b.radius) {
			if b.mote.absorb(prey) && b.mote.Owner != Wild {
				emitOnce(t, Ate{Player: uint8(b.mote.Owner)})
			}
		}
	}
	// Attractors swallow larger motes too, which the grid does not find. There are few, so they try every mote.
	for _, a := range w.Attractors {
		for i := range w.grid.bodies {
			b := &w.grid.bodies[i]
			if touch := b.radius + a.Radius; b.pos.DistSq(a.Pos) < touch*touch {
				w.reserve += b.mote.loseOverlap(a.Pos, a.Radius)
			}
		}
	}
}

// absorb takes the part of prey that m overlaps, with its momentum, and reports whether that was the last of it.
func (m *Mote) absorb(prey *Mote) (finished bool) {
	if prey.Mass >= m.Mass { // another meal on this tick may have turned the tables
		return false
	}
	taken := prey.loseOverlap(m.Pos, m.Radius())
	m.Mass += taken
	m.Vel = m.Vel.Lerp(prey.Vel, float64(taken)/float64(m.Mass))
	return taken > 0 && prey.Mass == 0
}

// loseOverlap removes and returns the mass that lies inside a disc.
func (m *Mote) loseOverlap(centre dmath.Vec2, radius float64) int32 {
	lost := int32(math.Ceil(lensArea(m.Radius(), radius, m.Pos.Dist(centre)) * density))
	if m.Mass-lost < leastMass && lost > 0 {
		lost = m.Mass
	}
	m.Mass -= lost
	return lost
}

// lensArea returns the area that two discs share.
func lensArea(r1, r2, distance float64) float64 {
	switch {
	case distance >= r1+r2:
		return 0
	case distance <= math.Abs(r1-r2):
		smaller := min(r1, r2)
		return math.Pi * smaller * smaller
	}
	// The chord through the two crossings cuts the lens into one segment of each disc.
	toChord := float64((distance + (r1-r2)*(r1+r2)/distance) / 2)
	return segmentArea(r1, toChord) + segmentArea(r2, distance-toChord)
}

// segmentArea returns the area of a disc that lies beyond a chord, at a signed distance from its centre.
func segmentArea(radius, toChord float64) float64 {
	cos := min(max(toChord/radius, -1), 1) // rounding can push it just outside
	sin := math.Sqrt((1 - cos) * (1 + cos))
	return float64(radius * radius * max(dmath.Acos(cos)-float64(sin*cos), 0))
}

func (w *World) buryTheDead(t *lockstep.Tick[Input]) {
	for handle, m := range w.Motes.All() {
		if m.Owner != Wild && m.Mass < fatalMass {
			t.EmitConfirmed(Died{Player: uint8(m.Owner)})
			p := &w.Players[m.Owner]
			p.Mote, p.RespawnAt = ordered.Handle[Mote]{}, w.Tick+respawnSeconds*int64(w.Rate)
			m.Owner = Wild
		}
		if m.Mass == 0 {
			w.Motes.Remove(handle)
		}
	}
}
