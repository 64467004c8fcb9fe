package physics

import (
	"cmp"
	"math"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// scratch is a step's working memory. Each step writes what it reads, so it may be zero or left from any other step.
type scratch struct {
	found     []uint32
	newPairs  []rankedPair
	hulls     []geom.Hull
	placed    []bool
	contacts  []solver.Contact
	islands   islands
	sunk      []bool // for each body
	crossings []crossing
	problem   solver.Problem
	solver    solver.Solver
}

const (
	minStep, maxStep = 1e-4, 1
	defaultSubsteps  = 4

	// Contacts are found once a step, and would be wrong after a larger turn. A wheel's stay right.
	maxTurn      = math.Pi / 4
	maxWheelTurn = 4 * maxTurn
)

// Step advances the world by dt seconds, which should be the same every time.
// It allocates only while the world grows beyond its largest size so far.
func (w *World) Step(dt float32) error {
	var c checker
	if c.between("the time step", dt, minStep, maxStep); c.err != nil {
		return c.err
	}
	s, p := &w.stored, &w.scratch.problem
	s.Events, s.Pending = append(s.Events[:0], s.Pending...), s.Pending[:0]
	p.Substeps = int(cmp.Or(s.Settings.Substeps, defaultSubsteps))
	p.Substep, p.BounceSpeed = float32(dt/float32(p.Substeps)), cmp.Or(s.Settings.BounceSpeed, 1)
	s.Substep = p.Substep
	if w.isIdle() {
		return nil
	}
	w.updatePairs()
	w.findContacts()
	w.updateSleep()
	w.loadBodies(dt)
	w.loadConstraints()
	w.scratch.solver.Solve(p)
	w.reportTouches()
	w.moveBodies(dt)
	w.reportCrossings()
	return nil
}

func (w *World) isIdle() bool {
	for i := range w.stored.Bodies {
		if w.stored.Bodies[i].isAwake() {
			return false
		}
	}
	return !w.recheck
}

// loadBodies sets fields one by one. A literal would be built on the stack and then copied in wider pieces,
// which stalls the CPU.
func (w *World) loadBodies(dt float32) {
	s, h := &w.scratch.solver, w.stored.Substep
	s.Reset(len(w.stored.Bodies))
	maxSpin, maxWheelSpin, movers := maxTurn/dt, maxWheelTurn/dt, 0
	for i := range w.stored.Bodies {
		b, to := &w.stored.Bodies[i], &s.Bodies[i]
		to.Center, to.LocalCenter, to.Rot, to.InvMass, to.InvInertia = b.Center, b.LocalCenter, b.Rotation, b.InvMass, b.InvInertia
		if !b.isAwake() {
			continue
		}
		s.Velocities[i] = b.motion()
		m := &s.Movers[movers]
		movers++
		m.Body, m.Gain, m.LinearKeep, m.AngularKeep, m.MaxSpin = uint32(i), solver.Motion{}, 1, 1, maxWheelSpin
		if b.Type != Dynamic {
			continue
		}
		gain := w.stored.Settings.Gravity.Scale(b.GravityScale).AddScaled(b.Force, b.InvMass).Scale(h)
		m.Gain = solver.Motion{X: gain.X, Y: gain.Y, Angle: float32(float32(b.Torque*b.InvInertia) * h)}
		if b.LinearDamping != 0 || b.AngularDamping != 0 {
			m.LinearKeep, m.AngularKeep = 1/(1+float32(h*b.LinearDamping)), 1/(1+float32(h*b.AngularDamping))
		}
		if b.Reach > geom.Slop {
			m.MaxSpin = maxSpin
		}
	}
	s.Movers = s.Movers[:movers]
}

func (w *World) loadConstraints() {
	p := &w.scratch.problem
	p.Contacts, p.Joints = w.stored.Contacts, w.stored.Joints
	p.ContactOrder, p.JointOrder = p.ContactOrder[:0], p.JointOrder[:0]
	w.scratch.sunk = solver.Resize(w.scratch.sunk, len(w.stored.Bodies))
	clear(w.scratch.sunk)
	for i := range p.Contacts {
		c := &p.Contacts[i]
		if c.Manifold.Count == 0 || !w.isSolved(c.BodyA) && !w.isSolved(c.BodyB) {
			continue
		}
		w.noteSinking(c)
		a, b := &w.stored.Shapes[c.ShapeA], &w.stored.Shapes[c.ShapeB]
		ref := solver.ContactRef{Contact: uint32(i), Friction: a.Friction, Restitution: a.Restitution}
		if b.Friction != a.Friction {
			ref.Friction = geom.Sqrt(a.Friction * b.Friction)
		}
		if b.Restitution > a.Restitution {
			ref.Restitution = b.Restitution
		}
		p.ContactOrder = append(p.ContactOrder, ref)
	}
	for _, slot := range w.jointOrder {
		if j := &p.Joints[slot]; w.isSolved(j.BodyA) || w.isSolved(j.BodyB) {
			p.JointOrder = append(p.JointOrder, slot)
		}
	}
}

func (w *World) isSolved(body uint32) bool {
	b := &w.stored.Bodies[body]
	return b.Type == Dynamic && b.isAwake()
}

func (w *World) moveBodies(dt float32) {
	s := &w.scratch.solver
	w.scratch.crossings = w.scratch.crossings[:0]
	for i := range s.Movers {
		slot := s.Movers[i].Body
		b, velocity, shift := &w.stored.Bodies[slot], s.Velocities[slot], s.Shifts[slot]
		b.Velocity, b.AngularVelocity, b.Force, b.Torque = velocity.Linear(), velocity.Angle, Vec2{}, 0
		if b.Type == Dynamic {
			if b.isFast(shift) || w.scratch.sunk[slot] {
				shift = w.stopAtImpact(slot, shift, dt)
			}
			if !w.stored.Settings.NoSleep && b.Flags&noSleep == 0 {
				b.rest(dt, shift)
			}
		}
		b.Center, b.Rotation = b.Center.Add(shift.Linear()), geom.Turn(b.Rotation, shift.Angle)
		b.Position = b.Center.Sub(b.Rotation.Apply(b.LocalCenter))
		w.moveProxies(slot, b.Velocity.Scale(dt))
	}
}
