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
	Usual   Motion // no velocity with smaller parts than these needs to be limited; its Angle is the greatest spin
	Jointed bool
}

// UsualSpeed along both X and Y is less than MaxSpeed.
const UsualSpeed = 0.7 * MaxSpeed

func (s *Solver) accelerate(span crew.Span) {
	accelerate(s.Velocities[span.Start:span.End], s.Drifts[span.Start:span.End])
}

func (s *Solver) move(span crew.Span) {
	velocities, shifts, drifts, h := s.Velocities[span.Start:span.End], s.Shifts[span.Start:span.End], s.Drifts[span.Start:span.End], s.Substep
	for i := moveUsual(velocities, shifts, drifts, h); i < len(drifts); i += moveUsual(velocities[i:], shifts[i:], drifts[i:], h) {
		velocities[i].Cap(drifts[i].Usual.Angle)
		shifts[i].advance(&velocities[i], h)
		i++
	}
	if len(s.JointOrder) == 0 {
		return
	}
	for i := range drifts {
		if drifts[i].Jointed {
			rot := geom.Turn(s.frames[span.Start+i].Rot, shifts[i].Angle)
			s.rotations[span.Start+i].X, s.rotations[span.Start+i].Y = rot.Cos, rot.Sin
		}
	}
}

func (m *Motion) advance(v *Motion, h float32) {
	m.X += float32(v.X * h)
	m.Y += float32(v.Y * h)
	m.Angle += float32(v.Angle * h)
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
