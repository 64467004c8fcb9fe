package solver

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/crew"
)

// JointRef picks a joint to solve, or the motor that spins it. It stays right until the joint's motor is switched
// on or off, so a step need not read the joints to schedule them.
type JointRef struct {
	Joint   uint32
	A, B    uint32 // its bodies, which the caller renumbers for the solver
	place   uint8  // in jointVariants
	variant variant
	spin    bool
}

// AppendRefs appends what there is to solve of a joint that is in a slot.
func (j *Joint) AppendRefs(refs []JointRef, slot uint32) []JointRef {
	ref := func(v variant, spin bool) JointRef {
		return JointRef{slot, j.BodyA, j.BodyB, uint8(slices.Index(jointVariants[:], v)), v, spin}
	}
	if refs = append(refs, ref(j.variant(), false)); j.hasSpin() {
		refs = append(refs, ref(driven, true))
	}
	return refs
}

func (j *Joint) variant() variant {
	var axis variant
	if j.Hertz > 0 || j.MotorForce > 0 || j.Flags&(Limited|Slack) != 0 {
		axis = driven
	}
	switch {
	case j.Kind == Weld && j.Hertz == 0:
		return twoLocks | thirdLock | pinned
	case j.Kind == Revolute || j.Kind == Weld:
		return twoLocks | pinned | axis
	case j.Kind == Distance && j.Hertz == 0 && j.Flags&Slack == 0:
		return firstLock
	case j.Kind == Prismatic:
		return twoLocks | axis
	case j.Kind == Wheel:
		return firstLock | axis
	case j.Kind == Motor || j.Kind == Drag:
		return twoLocks | towed
	}
	return driven
}

// scheduleJoints sorts the joints into batches by colour.
func (s *Solver) scheduleJoints() {
	s.joints.seats = Resize(s.joints.seats, len(s.JointOrder))
	var limit uint32
	if len(s.JointOrder) > 0 {
		colours := s.palette.reset(len(s.Masses))
		masses, buckets := s.Masses, s.joints.seats
		for k := range s.JointOrder {
			ref := &s.JointOrder[k]
			a, b := ref.A, ref.B
			if masses[a].InvMass == 0 {
				a = b
			} else if masses[b].InvMass == 0 {
				b = a
			}
			bucket := colours.between(a, b)<<colourShift | uint32(ref.place)
			buckets[k], limit = bucket, max(limit, bucket+1)
		}
	}
	s.joints.layOut(limit, jointVariants[:])
	s.jointBatches, s.jointSeats = Resize(s.jointBatches, s.joints.batches), Resize(s.jointSeats, s.joints.batches*width)
	for _, r := range s.joints.runs {
		if last := r.end - 1; r.count%width != 0 {
			s.jointBatches[last] = jointBatch{}
			s.jointBatches[last].idle(s.Rest(), s.sink(uint32(last)))
		}
	}
}

func (s *Solver) packJoints(span crew.Span) {
	order := s.JointOrder[span.Start:span.End]
	for k, seat := range s.joints.seats[span.Start:span.End] {
		ref, c := &order[k], &s.jointBatches[seat/width]
		j := &s.Joints[ref.Joint]
		c.seat(seat, s.Masses, ref.A, ref.B, s.sink(seat/width))
		c.pack(seat%width, j, &s.frames[ref.A], &s.frames[ref.B])
		if ref.variant == twoLocks|pinned {
			continue
		}
		if s.jointSeats[seat] = *ref; ref.spin {
			c.axis.set(seat%width, &row{a: Motion{Angle: -1}, b: Motion{Angle: 1}})
			c.packOptions(seat%width, &Joint{MotorSpeed: j.MotorSpeed, MotorForce: j.MotorForce, Impulses: JointImpulses{Motor: j.Impulses.Motor}}, s.Substep)
		} else {
			c.packOptions(seat%width, j, s.Substep)
		}
	}
}

func (c *jointBatch) pack(i uint32, j *Joint, a, b *Frame) {
	i %= width
	c.anchorAX[i], c.anchorAY[i] = j.AnchorA.X-a.LocalCenter.X, j.AnchorA.Y-a.LocalCenter.Y
	c.anchorBX[i], c.anchorBY[i] = j.AnchorB.X-b.LocalCenter.X, j.AnchorB.Y-b.LocalCenter.Y
	c.offsetX[i], c.offsetY[i] = b.Center.X-a.Center.X, b.Center.Y-a.Center.Y
	c.first.impulse[i], c.second.impulse[i] = j.Impulses.Locks[0], j.Impulses.Locks[1]
}

func (c *jointBatch) packOptions(i uint32, j *Joint, substep float32) {
	i %= width
	spring := softness{biasRate: 1, massScale: 1} // makes a motor joint's stretch a speed
	if j.Hertz > 0 {
		spring = newSoftness(j.Hertz, j.Damping, substep)
	}
	c.referenceCos[i], c.referenceSin[i], c.third.impulse[i] = j.Reference.Cos, j.Reference.Sin, j.Impulses.Locks[2]
	c.spring[i], c.slack[i], c.springImpulse[i] = j.Hertz, float32(j.Flags&Slack), j.Impulses.Spring
	c.springBias[i], c.springMass[i], c.springYield[i] = spring.biasRate, spring.massScale, spring.impulseScale
	c.maxForce[i], c.motorSpeed[i], c.motorImpulse[i] = j.MotorForce, j.MotorSpeed, j.Impulses.Motor
	c.hasLower[i], c.lower[i], c.lowerImpulse[i] = float32(j.Flags&Limited), j.Lower, j.Impulses.Lower
	c.hasUpper[i], c.upper[i], c.upperImpulse[i] = float32(j.Flags&Limited), j.Upper, j.Impulses.Upper
	if j.Flags&Slack != 0 && j.Hertz == 0 {
		c.hasUpper[i] = 1
	}
	if j.Kind >= Wheel {
		c.maxForce[i], c.motorImpulse[i] = j.Ratio, 0
	}
}

func (r *rowLanes) set(i uint32, from *row) {
	r.ax[i], r.ay[i], r.turnA[i], r.position[i] = from.a.X, from.a.Y, from.a.Angle, from.position
	r.bx[i], r.by[i], r.turnB[i] = from.b.X, from.b.Y, from.b.Angle
}

type jointPass uint8

const (
	measuring jointPass = iota
	warming
	pushing  // corrects positions as well as speeds
	relaxing // measures first, while the batch is in the cache
)

// passJoints goes over all the joints, a colour at a time.
func (s *Solver) passJoints(pass jointPass) {
	s.jointPass = pass
	for i := range s.joints.stages {
		s.stage = &s.joints.stages[i]
		s.share(s.stage.end-s.stage.start, batchGrain, (*Solver).runJoints)
	}
}

func (s *Solver) runJoints(span crew.Span) {
	const cached = 8 // batches that fit in the first-level cache
	for _, r := range s.joints.runs[s.stage.firstRun:s.stage.endRun] {
		switch r = r.share(span, s.stage); {
		case r.count <= 0:
		case s.jointPass == measuring:
			s.measureRun(r)
		case s.jointPass == warming:
			warmJointKernel.run(s.jointBatches[r.start:r.end], r.count, &s.stiff, r.variant)
		case s.jointPass == pushing:
			solveJointKernel.run(s.jointBatches[r.start:r.end], r.count, &s.stiff, r.variant)
		default:
			for start := r.start; start < r.end; start += cached {
				part := r.clip(start, start+cached)
				s.measureRun(part)
				solveJointKernel.run(s.jointBatches[part.start:part.end], part.count, &s.rigid, part.variant)
			}
		}
	}
}

// measureRun linearises joints where their bodies now are. The kernel does all of it for a hinge or a weld but the
// arctangent, which is correctly rounded and so has branches.
func (s *Solver) measureRun(r run) {
	first, end := uint32(r.start*width), uint32(r.start*width+r.count)
	for seat := first; seat < end && r.variant&pinned == 0; seat++ {
		s.lineariseLane(seat)
	}
	measureJointKernel.run(s.jointBatches[r.start:r.end], r.count, &s.rigid, r.variant)
	for seat := first; seat < end && r.variant&pinned != 0 && r.variant != twoLocks|pinned; seat++ {
		j, c, i := &s.Joints[s.jointSeats[seat].Joint], &s.jointBatches[seat/width], seat%width
		if r.variant&thirdLock != 0 {
			c.third.position[i] = j.angle(f32.Rot{Cos: c.cos[i], Sin: c.sin[i]})
		} else if j.Hertz > 0 || j.Flags&Limited != 0 {
			c.axis.position[i] = j.angle(f32.Rot{Cos: c.cos[i], Sin: c.sin[i]})
		}
	}
}

func (s *Solver) lineariseLane(seat uint32) {
	ref, c, i := s.jointSeats[seat], &s.jointBatches[seat/width], seat%width
	if ref.spin {
		return
	}
	var r rows
	a, b := s.pose(ref.A, Vec2{X: c.anchorAX[i], Y: c.anchorAY[i]}), s.pose(ref.B, Vec2{X: c.anchorBX[i], Y: c.anchorBY[i]})
	offset := Vec2{X: c.offsetX[i], Y: c.offsetY[i]}.Add(s.Shifts[ref.B].Linear().Sub(s.Shifts[ref.A].Linear()))
	s.Joints[ref.Joint].linearise(&r, &a, &b, offset)
	if r.lockCount > 0 {
		c.first.set(i, &r.locks[0])
	}
	if r.lockCount > 1 {
		c.second.set(i, &r.locks[1])
	}
	if r.hasAxis {
		c.axis.set(i, &r.axis)
	}
}

func (s *Solver) pose(body uint32, anchor Vec2) Pose {
	rot := f32.Rot{Cos: s.rotations[body].X, Sin: s.rotations[body].Y}
	return Pose{s.frames[body].Center.Add(s.Shifts[body].Linear()), rot, rot.Apply(anchor)}
}

func (s *Solver) storeJoints(span crew.Span) {
	for k := span.Start; k < span.End; k++ {
		ref, seat := s.JointOrder[k], s.joints.seats[k]
		j, c, i := &s.Joints[ref.Joint], &s.jointBatches[seat/width], seat%width
		to := &j.Impulses
		if ref.spin {
			to.Motor = bounded(c.motorImpulse[i], MaxImpulse)
			continue
		}
		to.Locks[0], to.Locks[1] = bounded(c.first.impulse[i], MaxImpulse), bounded(c.second.impulse[i], MaxImpulse)
		if ref.variant == twoLocks|pinned {
			continue
		}
		to.Locks[2], to.Spring = bounded(c.third.impulse[i], MaxImpulse), bounded(c.springImpulse[i], MaxImpulse)
		to.Lower, to.Upper = bounded(c.lowerImpulse[i], MaxImpulse), bounded(c.upperImpulse[i], MaxImpulse)
		if j.Kind < Wheel {
			to.Motor = bounded(c.motorImpulse[i], MaxImpulse)
		}
	}
}
