package motes

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
)

const (
	attractorRadius = 24
	gravity         = 120_000
	// Keeps the pull finite at an attractor's centre, and weak enough there for a player to escape.
	softening    = 50
	orbitSeconds = 240
)

// Attractor circles the arena's centre, pulls on every mote, and swallows the part of a mote that overlaps it.
type Attractor struct {
	Pos    dmath.Vec2
	Radius float64

	orbit, startAngle float64
}

func (w *World) placeAttractors(count int) {
	w.Attractors = make([]Attractor, count)
	for i := range w.Attractors {
		w.Attractors[i] = Attractor{
			Radius:     attractorRadius,
			orbit:      w.Radius * w.random(0.35, 0.65),
			startAngle: 2 * math.Pi * float64(i) / float64(count),
		}
	}
	w.moveAttractors()
}

// moveAttractors works from the tick number, so that rounding cannot add up over a long match.
func (w *World) moveAttractors() {
	turned := float64(2 * math.Pi / orbitSeconds * w.tickSeconds() * float64(w.Tick))
	for i := range w.Attractors {
		a := &w.Attractors[i]
		a.Pos = direction(a.startAngle + turned).Scale(a.orbit)
	}
}

// pullAt returns the acceleration that the attractors give a mote at pos.
func (w *World) pullAt(pos dmath.Vec2) dmath.Vec2 {
	var pull dmath.Vec2
	for i := range w.Attractors {
		toward := w.Attractors[i].Pos.Sub(pos)
		squared := toward.LenSq() + softening*softening
		pull = pull.AddScaled(toward, gravity/(squared*math.Sqrt(squared)))
	}
	return pull
}
