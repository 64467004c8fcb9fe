package motes

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
)

// Wild is the Owner of a mote that no player steers.
const Wild = -1

const (
	density   = 64  // mass to a unit of area
	leastMass = 400 // a mote that would be left with less is absorbed whole

	// Drag acts only above this speed, so that ejected mass settles and the drift never does.
	cruiseSpeed = 70
	drag        = 1.5 // the share of the excess speed that is lost in a second
)

// Mote is a drifting disc.
type Mote struct {
	Pos, Vel dmath.Vec2
	Mass     int32 // an integer, so that not a grain is lost to rounding in a match of any length
	Owner    int32 // a player's slot, or Wild
}

// Radius returns the radius of the mote's disc, whose area is in proportion to its mass.
func (m *Mote) Radius() float64 { return math.Sqrt(float64(m.Mass) * (1 / (density * math.Pi))) }

func massOf(radius float64) int32 { return int32(radius * radius * (density * math.Pi)) }

func (w *World) moveMotes() {
	dt := w.tickSeconds()
	for _, m := range w.Motes.All() {
		m.Vel = m.Vel.AddScaled(w.pullAt(m.Pos), dt)
		if m.Vel.LenSq() > cruiseSpeed*cruiseSpeed {
			m.Vel = m.Vel.Lerp(m.Vel.Normalize().Scale(cruiseSpeed), drag*dt)
		}
		m.Pos = m.Pos.AddScaled(m.Vel, dt)
		m.bounceInside(w.Radius)
		w.evaporate(m)
	}
}

func (m *Mote) bounceInside(arenaRadius float64) {
	limit := arenaRadius - m.Radius()
	if m.Pos.LenSq() <= limit*limit {
		return
	}
	outward := m.Pos.Normalize()
	m.Pos = outward.Scale(limit)
	if speed := m.Vel.Dot(outward); speed > 0 {
		m.Vel = m.Vel.AddScaled(outward, -2*speed)
	}
}
