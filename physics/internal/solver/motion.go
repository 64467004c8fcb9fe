package solver

import (
	"math"

	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Between constraints, bodies move by semi-implicit Euler steps of length h, with damping c:
//
//	v ← v/(1 + hc) + h(g + F/m)
//	x ← x + hv

// Motion is a velocity or a displacement. Its size is that of half a vector register.
type Motion struct{ X, Y, Angle, _ float32 }

// Linear returns the part of m that is not a turn.
func (m Motion) Linear() Vec2 { return Vec2{X: m.X, Y: m.Y} }

// Scale returns m times s.
func (m Motion) Scale(s float32) Motion {
	return Motion{X: float32(m.X * s), Y: float32(m.Y * s), Angle: float32(m.Angle * s)}
}

// Drift is what each substep does to a mover's velocity.
type Drift struct {
	Keep    Motion // the share that damping leaves
	Gain    Motion
	MaxSpin float32
	Jointed bool
}

func (s *Solver) accelerate(span crew.Span) {
	velocities, drifts := s.Velocities[span.Start:span.End], s.Drifts[span.Start:span.End]
	for i := range drifts {
		v, d := &velocities[i], &drifts[i]
		v.X = float32(v.X*d.Keep.X) + d.Gain.X
		v.Y = float32(v.Y*d.Keep.Y) + d.Gain.Y
		v.Angle = float32(v.Angle*d.Keep.Angle) + d.Gain.Angle
	}
}

func (s *Solver) move(span crew.Span) {
	velocities, shifts, drifts, h := s.Velocities[span.Start:span.End], s.Shifts[span.Start:span.End], s.Drifts[span.Start:span.End], s.Substep
	for i := range drifts {
		v, shift, d := &velocities[i], &shifts[i], &drifts[i]
		v.Cap(d.MaxSpin)
		shift.X += float32(v.X * h)
		shift.Y += float32(v.Y * h)
		shift.Angle += float32(v.Angle * h)
		if d.Jointed {
			rot := geom.Turn(s.Frames[span.Start+i].Rot, shift.Angle)
			s.rotations[span.Start+i].X, s.rotations[span.Start+i].Y = rot.Cos, rot.Sin
		}
	}
}

// Cap is Limit for a velocity that is nearly always within bounds.
func (m *Motion) Cap(maxSpin float32) {
	if !m.within(maxSpin) {
		m.Limit(maxSpin)
	}
}

func (m *Motion) within(maxSpin float32) bool {
	return float32(m.X*m.X)+float32(m.Y*m.Y) <= MaxSpeed*MaxSpeed && m.Angle <= maxSpin && m.Angle >= -maxSpin
}

// Limit holds a velocity to MaxSpeed and maxSpin.
// It also stops a body whose velocity has overflowed, so that positions stay finite whatever the load.
func (m *Motion) Limit(maxSpin float32) {
	v := Vec2{X: bounded(m.X, 1e18), Y: bounded(m.Y, 1e18)}
	if speed := v.Len(); speed > MaxSpeed {
		v = v.Scale(MaxSpeed / speed)
	}
	m.X, m.Y, m.Angle = v.X, v.Y, max(-maxSpin, min(maxSpin, bounded(m.Angle, math.MaxFloat32)))
}

// bounded returns x, or zero if x is a NaN or larger than limit.
func bounded(x, limit float32) float32 {
	if geom.Abs(x) <= limit {
		return x
	}
	return 0
}
