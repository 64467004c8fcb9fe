package motes

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

const (
	smallestNewRadius = 4
	largestNewRadius  = 18
	driftSpeed        = 22
)

// evaporate wears down mass above a stable amount, faster the more there is.
// Without that, one mote would end up with everything, and the arena would fill with dangers.
func (w *World) evaporate(m *Mote) {
	// At twice the stable mass, the excess would last about this many seconds.
	stable, seconds := int64(startMass*3/4), int64(40)
	if m.Owner != Wild {
		stable, seconds = 2*startMass, 120
	}
	mass := int64(m.Mass)
	if mass <= stable {
		return
	}
	lost := int32(min(mass-stable, (mass-stable)*mass/(2*stable*seconds*int64(w.Rate))))
	m.Mass -= lost
	w.reserve += lost
}

// balancePopulation keeps the number of wild motes within its bounds, and with it the size of the state.
func (w *World) balancePopulation() {
	// Dust does not count towards the lower bound, or the players' exhaust would crowd out their food.
	var wild, food int32
	for _, m := range w.Motes.All() {
		if m.Owner == Wild {
			wild++
			if m.Mass >= massOf(smallestNewRadius) {
				food++
			}
		}
	}
	for ; food < w.fewestWild; food++ {
		w.spawnWild()
		wild++
	}
	for ; wild > w.mostWild; wild-- {
		w.dissolveLightestWild()
	}
}

func (w *World) spawnWild() {
	// The lesser of two draws makes small motes the common ones.
	radius := min(w.random(smallestNewRadius, largestNewRadius), w.random(smallestNewRadius, largestNewRadius))
	pos := w.findRoom(radius, 8)
	swirl := pos.Perp().Scale(driftSpeed / w.Radius)
	w.condense(Mote{Pos: pos, Vel: swirl.Add(w.randomInDisc(driftSpeed / 2)), Mass: massOf(radius), Owner: Wild})
}

// condense adds a mote and pays for it from the reserve. If that runs dry, the heaviest mote pays.
func (w *World) condense(m Mote) ordered.Handle[Mote] {
	for w.reserve < m.Mass {
		var heaviest *Mote
		for _, other := range w.Motes.All() {
			if heaviest == nil || other.Mass > heaviest.Mass {
				heaviest = other
			}
		}
		levy := min(m.Mass-w.reserve, heaviest.Mass/2)
		heaviest.Mass -= levy
		w.reserve += levy
	}
	w.reserve -= m.Mass
	return w.Motes.Add(m)
}

func (w *World) dissolveLightestWild() {
	var lightest ordered.Handle[Mote]
	mass := int32(math.MaxInt32)
	for handle, m := range w.Motes.All() {
		if m.Owner == Wild && m.Mass < mass {
			lightest, mass = handle, m.Mass
		}
	}
	w.reserve += mass
	w.Motes.Remove(lightest)
}

// findRoom returns a place for a new mote: the first of a few random ones with the wanted margin, or else the best.
func (w *World) findRoom(radius, margin float64) dmath.Vec2 {
	var best dmath.Vec2
	bestMargin := math.Inf(-1)
	for try := 0; try < 16 && bestMargin < margin; try++ {
		pos := w.randomInDisc(w.Radius - radius)
		if found := w.clearance(pos) - radius; found > bestMargin {
			best, bestMargin = pos, found
		}
	}
	return best
}

// clearance returns the distance from pos to the nearest thing. Players and attractors are given extra room.
func (w *World) clearance(pos dmath.Vec2) float64 {
	const berth = 80
	nearest := math.Inf(1)
	for _, a := range w.Attractors {
		nearest = min(nearest, a.Pos.Dist(pos)-a.Radius-berth)
	}
	for _, m := range w.Motes.All() {
		gap := m.Pos.Dist(pos) - m.Radius()
		if m.Owner != Wild {
			gap -= berth
		}
		if gap < nearest {
			nearest = gap
		}
	}
	return nearest
}
