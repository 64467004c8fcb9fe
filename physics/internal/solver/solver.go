// Package solver advances bodies under contacts and joints.
//
// It follows the published "soft step" method. Each substep adds gravity, applies the last impulses again, solves
// every constraint once as a stiff damped spring, moves the bodies, and solves once more without the springs.
//
// The order of constraints decides the bits, and is: joints, contacts between dynamic bodies, then contacts with
// other bodies, each by colour. Within a colour no dynamic body appears twice, so there the order is free.
package solver

import (
	"math"
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Vec2 is a point or a direction.
type Vec2 = f32.Vec2

const (
	// MaxSpeed is the top speed of a body.
	MaxSpeed = 500
	// MaxImpulse bounds the impulses that are kept from step to step.
	MaxImpulse = 1e30

	maxPushSpeed = 3
)

// Motion is a velocity or a displacement. Its size is that of half a vector register.
type Motion struct{ X, Y, Angle, _ float32 }

// Linear returns the part of m that is not a turn.
func (m Motion) Linear() Vec2 { return Vec2{X: m.X, Y: m.Y} }

// Body is what constraints need to know of a body. InvMass is zero unless they can move it.
type Body struct {
	Center, LocalCenter Vec2
	Rot                 f32.Rot
	InvMass, InvInertia float32
}

// Mover is a body that moves in this step.
type Mover struct {
	Body                    uint32
	Gain                    Motion  // in velocity, each substep
	LinearKeep, AngularKeep float32 // the share of velocity that damping leaves, each substep
	MaxSpin                 float32
}

// Solver is working memory. Nothing in it lasts from one Reset to the next.
type Solver struct {
	// The caller fills these in after Reset, cuts Movers to length, and finds the results in Velocities and Shifts.
	Bodies     []Body
	Velocities []Motion
	Shifts     []Motion
	Movers     []Mover

	palette palette
	batches []batch
	runs    []run
	seats   []seatIndex
	bouncy  []bouncyContact
	joints  []activeJoint

	substep                         float32
	frame                           frame
	loose, anchored, jointStiffness softness
}

// Reset makes room for a number of bodies, all at rest.
func (s *Solver) Reset(bodies int) {
	s.Bodies = Resize(s.Bodies, bodies)
	s.Velocities = Resize(s.Velocities, bodies+1) // the last takes the writes that are thrown away
	s.Shifts = Resize(s.Shifts, bodies+1)
	clear(s.Velocities)
	clear(s.Shifts)
	s.Movers = Resize(s.Movers, bodies)
}

// Resize returns a slice of length n whose contents are left over from any earlier use.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Problem is the work of one step.
type Problem struct {
	Substep     float32 // in seconds
	Substeps    int
	BounceSpeed float32 // slower impacts do not bounce

	Contacts     []Contact
	ContactOrder []ContactRef // those to solve, in an order that far-away bodies cannot change
	Joints       []Joint
	JointOrder   []uint32 // likewise
}

// Solve runs the substeps, and leaves the impulses to start from next time in the contacts and joints.
func (s *Solver) Solve(p *Problem) {
	rate := 1 / p.Substep
	s.substep = p.Substep
	s.frame = frame{velocities: s.Velocities, shifts: s.Shifts, rate: rate, pushLimit: -maxPushSpeed}
	// The springs are as stiff as the substep can carry. The ground is stiffer, so that a load cannot force a body in.
	s.loose = newSoftness(float32(rate/8), 10, p.Substep)
	s.anchored = newSoftness(float32(rate/4), 10, p.Substep)
	s.jointStiffness = newSoftness(float32(rate/4), 2, p.Substep)

	s.prepareJoints(p)
	s.packContacts(p)
	s.pass(prepareKernel)
	for range p.Substeps {
		s.accelerate()
		s.warmStartJoints(p.Joints)
		s.pass(warmStartKernel)
		s.solveJoints(p.Joints, true)
		s.pass(pushKernel)
		s.move()
		s.measureJoints(p.Joints)
		s.solveJoints(p.Joints, false)
		s.pass(relaxKernel)
	}
	s.storeContacts(p)
	s.storeJoints(p.Joints)
	s.bounce(p.BounceSpeed)
	for i := range s.Movers {
		m := &s.Movers[i]
		if v := &s.Velocities[m.Body]; !v.within(m.MaxSpin) {
			v.Limit(m.MaxSpin)
		}
	}
}

func (s *Solver) pass(k kernel) {
	for _, r := range s.runs {
		soft := s.loose
		if r.anchored {
			soft = s.anchored
		}
		s.frame.biasRate, s.frame.massScale, s.frame.impulseScale = soft.biasRate, soft.massScale, soft.impulseScale
		k.run(s.batches[r.start:r.end], &s.frame, r.twoPoints)
	}
}

func (s *Solver) accelerate() {
	velocities, movers := s.Velocities, s.Movers
	for i := range movers {
		m := &movers[i]
		v := &velocities[m.Body]
		v.X = float32(v.X*m.LinearKeep) + m.Gain.X
		v.Y = float32(v.Y*m.LinearKeep) + m.Gain.Y
		v.Angle = float32(v.Angle*m.AngularKeep) + m.Gain.Angle
	}
}

func (s *Solver) move() {
	velocities, shifts, movers, h := s.Velocities, s.Shifts, s.Movers, s.substep
	for i := range movers {
		m := &movers[i]
		v, shift := &velocities[m.Body], &shifts[m.Body]
		if !v.within(m.MaxSpin) {
			v.Limit(m.MaxSpin)
		}
		shift.X += float32(v.X * h)
		shift.Y += float32(v.Y * h)
		shift.Angle += float32(v.Angle * h)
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

// softness turns a rigid constraint into a damped spring that is stable at any stiffness, whatever the masses.
type softness struct{ biasRate, massScale, impulseScale float32 }

func newSoftness(hertz, dampingRatio, substep float32) softness {
	omega := float32(2 * math.Pi * hertz)
	perSubstep := float32(omega * substep)
	damped := float32(2*dampingRatio) + perSubstep
	stiffness := float32(perSubstep * damped)
	yield := float32(1 / (1 + stiffness))
	return softness{float32(omega / damped), float32(stiffness * yield), yield}
}
