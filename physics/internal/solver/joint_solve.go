package solver

import "github.com/lockstep/lockstep/physics/internal/geom"

// activeJoint is a joint's working memory for one step.
type activeJoint struct {
	joint  uint32
	spring softness
	rows   rows
	block  block
}

func (s *Solver) prepareJoints(p *Problem) {
	s.joints = Resize(s.joints, len(p.JointOrder))
	if len(s.joints) == 0 {
		return
	}
	s.palette.reset(len(s.Bodies), len(p.JointOrder))
	var colours uint32
	for k, index := range p.JointOrder {
		a, b := p.Joints[index].BodyA, p.Joints[index].BodyB
		if s.Bodies[a].InvMass == 0 {
			a = b
		} else if s.Bodies[b].InvMass == 0 {
			b = a
		}
		s.palette.buckets[k] = s.palette.between(a, b)
		colours = max(colours, s.palette.buckets[k]+1)
	}
	s.palette.count(colours)
	next, start := s.palette.counts, uint32(0)
	for colour, count := range next {
		next[colour], start = start, start+count
	}
	for k, index := range p.JointOrder {
		colour, j := s.palette.buckets[k], &p.Joints[index]
		active := &s.joints[next[colour]]
		next[colour]++
		active.joint = index
		if j.Hertz > 0 {
			active.spring = newSoftness(j.Hertz, j.Damping, s.substep)
		}
	}
	s.measureJoints(p.Joints)
}

// measureJoints linearises the joints where their bodies now are.
func (s *Solver) measureJoints(joints []Joint) {
	for i := range s.joints {
		active := &s.joints[i]
		j := &joints[active.joint]
		a, b := &s.Bodies[j.BodyA], &s.Bodies[j.BodyB]
		shiftA, shiftB := s.Shifts[j.BodyA], s.Shifts[j.BodyB]
		poseA, poseB := a.pose(shiftA, j.AnchorA), b.pose(shiftB, j.AnchorB)
		j.linearise(&active.rows, &poseA, &poseB, b.Center.Sub(a.Center).Add(shiftB.Linear().Sub(shiftA.Linear())))
		active.block.factor(&active.rows, a, b)
	}
}

func (b *Body) pose(shift Motion, anchor Vec2) Pose {
	rot := geom.Turn(b.Rot, shift.Angle)
	return Pose{b.Center.Add(shift.Linear()), rot, rot.Apply(anchor.Sub(b.LocalCenter))}
}

func (s *Solver) warmStartJoints(joints []Joint) {
	for i := range s.joints {
		j := &joints[s.joints[i].joint]
		a, b := s.joints[i].rows.combine(&j.Impulses)
		s.apply(j.BodyA, a, 1)
		s.apply(j.BodyB, b, 1)
	}
}

func (s *Solver) apply(body uint32, direction Motion, impulse float32) {
	if b := &s.Bodies[body]; b.InvMass != 0 {
		s.Velocities[body] = s.Velocities[body].addScaled(b.respond(direction), impulse)
	}
}

// solveJoints corrects the joints' positions as well as their speeds if pushing.
func (s *Solver) solveJoints(joints []Joint, pushing bool) {
	soft := softness{massScale: 1}
	if pushing {
		soft = s.jointStiffness
	}
	for i := range s.joints {
		active := &s.joints[i]
		j, r := &joints[active.joint], &active.rows
		if r.hasAxis && (j.Hertz > 0 || j.MotorForce > 0 || j.Flags&(Limited|Slack) != 0) {
			s.solveAxis(j, active, soft)
		}
		var work [maxLocks + 1]float32
		for k := range r.lockCount {
			work[k] = s.speed(j, &r.locks[k]) + float32(soft.biasRate*r.locks[k].position)
		}
		active.block.solve(&work, r.lockCount)
		for k := range r.lockCount {
			change := -float32(soft.massScale*work[k]) - float32(soft.impulseScale*j.Impulses.Locks[k])
			j.Impulses.Locks[k] += change
			s.apply(j.BodyA, r.locks[k].a, change)
			s.apply(j.BodyB, r.locks[k].b, change)
		}
	}
}

func (s *Solver) speed(j *Joint, r *row) float32 {
	return r.a.dot(s.Velocities[j.BodyA]) + r.b.dot(s.Velocities[j.BodyB])
}

// solveAxis works with the speed and mass that the axis will have once the locks are solved.
func (s *Solver) solveAxis(j *Joint, active *activeJoint, soft softness) {
	r, impulses := &active.rows, &j.Impulses
	var speeds [maxLocks + 1]float32
	for k := range r.lockCount {
		speeds[k] = s.speed(j, &r.locks[k])
	}
	speeds[r.lockCount] = s.speed(j, &r.axis)
	active.block.eliminate(&speeds, r.lockCount+1)
	axis := axisState{mass: active.block.mass[r.lockCount], speed: speeds[r.lockCount]}
	if axis.mass == 0 {
		return
	}

	position := r.axis.position
	if j.Hertz > 0 {
		impulse := active.spring.impulse(impulses.Spring, axis.mass, axis.speed, position)
		if j.Flags&Slack != 0 {
			impulse = ifPositive(position, lesser(impulse, 0), 0)
		}
		axis.set(&impulses.Spring, impulse, 1)
	}
	if j.MotorForce > 0 {
		most := float32(j.MotorForce * s.substep)
		impulse := impulses.Motor - float32(axis.mass*(axis.speed-j.MotorSpeed))
		axis.set(&impulses.Motor, lesser(greater(impulse, -most), most), 1)
	}
	if j.Flags&Limited != 0 {
		axis.stop(&impulses.Lower, position-j.Lower, 1, soft, s.frame.rate)
	}
	if j.Flags&Limited != 0 || j.Flags&Slack != 0 && j.Hertz == 0 {
		axis.stop(&impulses.Upper, j.Upper-position, -1, soft, s.frame.rate)
	}
	s.apply(j.BodyA, r.axis.a, axis.applied)
	s.apply(j.BodyB, r.axis.b, axis.applied)
}

// impulse returns the next value of a spring's accumulated impulse.
func (s softness) impulse(old, mass, speed, position float32) float32 {
	change := float32(float32(mass*s.massScale) * (speed + float32(s.biasRate*position)))
	return old - change - float32(s.impulseScale*old)
}

// axisState follows a joint's axis through its spring, motor and limits.
type axisState struct{ mass, speed, applied float32 }

// set changes an accumulated impulse that acts along the axis times sign.
func (a *axisState) set(accumulated *float32, impulse, sign float32) {
	change := float32(sign * (impulse - *accumulated))
	*accumulated = impulse
	a.applied += change
	a.speed += float32(change / a.mass)
}

// stop solves a limit that is a gap away, in the manner of a contact.
func (a *axisState) stop(accumulated *float32, gap, sign float32, soft softness, rate float32) {
	if gap > 0 {
		soft = softness{biasRate: rate, massScale: 1}
	}
	a.set(accumulated, greater(soft.impulse(*accumulated, a.mass, float32(sign*a.speed), gap), 0), sign)
}

func (s *Solver) storeJoints(joints []Joint) {
	for k := range s.joints {
		for _, impulse := range joints[s.joints[k].joint].Impulses.All() {
			*impulse = bounded(*impulse, MaxImpulse)
		}
	}
}
