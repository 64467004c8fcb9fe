package solver

// A contact keeps two surfaces apart along the normal n, at anchors rA and rB from the bodies' centers.
//
//	Constraint  C  = gap ≥ 0
//	Derivative  C' = n·(vB + ωB×rB - vA - ωA×rA)
//	Jacobian    J  = [-n, -rA×n, n, rB×n]
//
// Friction has the same row along the tangent t. Its derivative has the surfaces' speeds added, and its impulse is
// at most the coefficient times the normal impulse. Rolling resistance has C' = ωB - ωA and J = [0, -1, 0, 1], and
// its impulse is at most an arm times the normal impulse. A row's mass is 1 / (J·M⁻¹·Jᵀ).
//
// This file is the source of the generated kernels, and keeps to the small part of Go that gen knows.

// prepare works out what stays the same through the substeps.
func prepare(c *batch, i uint32, f *frame, v variant) {
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	p, q := &c.first, &c.second
	armA := preparePoint(c, p, i, a, b)
	if v&twoPoints != 0 {
		armA = ifPositive(p.startGap[i]-q.startGap[i], preparePoint(c, q, i, a, b), armA)
		c.coupling[i] = response(c, i, p.armA[i], p.armB[i], q.armA[i], q.armB[i])
	}
	armB := armA - (float32(c.offsetX[i]*c.normalX[i]) + float32(c.offsetY[i]*c.normalY[i]))
	c.tangentArmA[i], c.tangentArmB[i], c.tangentMass[i] = armA, armB, 1/response(c, i, armA, armB, armA, armB)
	if v == surfaced {
		turning := c.invInertiaA[i] + c.invInertiaB[i]
		c.rollingMass[i] = ifPositive(turning, 1/turning, 0)
	}
}

// preparePoint returns the arm that friction would have on A there.
func preparePoint(c *batch, p *batchPoint, i uint32, a, b Motion) float32 {
	x, y := c.normalX[i], c.normalY[i]
	armA := float32(p.anchorX[i]*y) - float32(p.anchorY[i]*x)
	armB := float32((p.anchorX[i]-c.offsetX[i])*y) - float32((p.anchorY[i]-c.offsetY[i])*x)
	p.armA[i], p.armB[i], p.mass[i] = armA, armB, 1/response(c, i, armA, armB, armA, armB)
	p.startSpeed[i], p.gap[i], p.totalImpulse[i] = along(a, b, x, y, armA, armB), p.startGap[i], 0
	return float32(p.anchorX[i]*x) + float32(p.anchorY[i]*y)
}

// response is the speed that a unit impulse at one pair of arms gives at another.
func response(c *batch, i uint32, armA, armB, otherA, otherB float32) float32 {
	turning := float32(c.invInertiaA[i]*float32(armA*otherA)) + float32(c.invInertiaB[i]*float32(armB*otherB))
	return c.invMassA[i] + c.invMassB[i] + turning
}

// warmStart applies the last substep's impulses again, since they are the best guess at this one's.
func warmStart(c *batch, i uint32, f *frame, v variant) {
	normal, tangent := c.first.impulse[i], c.tangentImpulse[i]
	turnA := float32(normal*c.first.armA[i]) + float32(tangent*c.tangentArmA[i])
	turnB := float32(normal*c.first.armB[i]) + float32(tangent*c.tangentArmB[i])
	if v&twoPoints != 0 {
		normal += c.second.impulse[i]
		turnA += float32(c.second.impulse[i] * c.second.armA[i])
		turnB += float32(c.second.impulse[i] * c.second.armB[i])
	}
	if v == surfaced {
		turnA += c.rollingImpulse[i]
		turnB += c.rollingImpulse[i]
	}
	x := float32(normal*c.normalX[i]) - float32(tangent*c.normalY[i])
	y := float32(normal*c.normalY[i]) + float32(tangent*c.normalX[i])
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	f.velocities[c.writeA[i]] = minus(a, c.invMassA[i], x, y, float32(c.invInertiaA[i]*turnA))
	f.velocities[c.writeB[i]] = plus(b, c.invMassB[i], x, y, float32(c.invInertiaB[i]*turnB))
}

// push solves a contact as a stiff, damped spring, which works overlap out.
func push(c *batch, i uint32, f *frame, v variant) {
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	wanted, mass := softTarget(c, &c.first, i, f, a, b)
	if v&twoPoints != 0 {
		otherWanted, otherMass := softTarget(c, &c.second, i, f, a, b)
		a, b = pressBoth(c, i, a, b, wanted, mass, otherWanted, otherMass)
		a, b = rub(c, i, a, b, c.first.impulse[i]+c.second.impulse[i], v)
	} else {
		a, b = pressOne(c, i, a, b, wanted)
		a, b = rub(c, i, a, b, c.first.impulse[i], v)
	}
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = a, b
}

// softTarget returns the impulse that a point would want if it were alone and could pull.
func softTarget(c *batch, p *batchPoint, i uint32, f *frame, a, b Motion) (wanted, mass float32) {
	// Across a gap the contact is rigid, and allows just the speed that closes the gap in this substep.
	gap, old := p.gap[i], p.impulse[i]
	bias := ifPositive(gap, float32(gap*f.rate), greater(float32(gap*f.biasRate), f.pushLimit))
	mass = float32(p.mass[i] * ifPositive(gap, 1, f.massScale))
	kept := old - float32(old*ifPositive(gap, 0, f.impulseScale)) - float32(mass*bias)
	return kept - float32(mass*along(a, b, c.normalX[i], c.normalY[i], p.armA[i], p.armB[i])), mass
}

// relax solves a contact rigidly after the bodies have moved, which takes back the speed that push added.
func relax(c *batch, i uint32, f *frame, v variant) {
	a, b := f.shifts[c.readA[i]], f.shifts[c.readB[i]]
	measureGap(c, &c.first, i, a, b)
	if v&twoPoints != 0 {
		measureGap(c, &c.second, i, a, b)
	}
	a, b = f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	wanted := rigidTarget(c, &c.first, i, f, a, b)
	if v&twoPoints != 0 {
		a, b = pressBoth(c, i, a, b, wanted, c.first.mass[i], rigidTarget(c, &c.second, i, f, a, b), c.second.mass[i])
		a, b = rub(c, i, a, b, c.first.impulse[i]+c.second.impulse[i], v)
		c.second.totalImpulse[i] += c.second.impulse[i]
	} else {
		a, b = pressOne(c, i, a, b, wanted)
		a, b = rub(c, i, a, b, c.first.impulse[i], v)
	}
	c.first.totalImpulse[i] += c.first.impulse[i]
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = a, b
}

// measureGap is linear in the bodies' turns. Turning the anchors with them would be closer for a tumbling box,
// but would lift the anchor of a rolling wheel off the ground.
func measureGap(c *batch, p *batchPoint, i uint32, a, b Motion) {
	p.gap[i] = p.startGap[i] + along(a, b, c.normalX[i], c.normalY[i], p.armA[i], p.armB[i])
}

func rigidTarget(c *batch, p *batchPoint, i uint32, f *frame, a, b Motion) float32 {
	kept := p.impulse[i] - float32(p.mass[i]*greater(float32(p.gap[i]*f.rate), 0))
	return kept - float32(p.mass[i]*along(a, b, c.normalX[i], c.normalY[i], p.armA[i], p.armB[i]))
}

func pressOne(c *batch, i uint32, a, b Motion, wanted float32) (Motion, Motion) {
	change := settle(&c.first, i, wanted)
	return exchange(c, i, a, b, change, c.normalX[i], c.normalY[i], float32(change*c.first.armA[i]), float32(change*c.first.armB[i]))
}

// pressBoth solves two points together. One at a time, the first would take more than its share and leave a spin.
//
// It guesses the first impulse as if both could pull, then solves the second for that, and the first again.
// That is the exact answer whichever points end up pushing, with no branches.
func pressBoth(c *batch, i uint32, a, b Motion, wanted, mass, otherWanted, otherMass float32) (Motion, Motion) {
	p, q := &c.first, &c.second
	effect, otherEffect := float32(mass*c.coupling[i]), float32(otherMass*c.coupling[i])
	// The floor is for points so close together that they are really one.
	scale := 1 / greater(1-float32(effect*otherEffect), 0.002)
	alone, otherAlone := wanted-p.impulse[i], otherWanted-q.impulse[i]
	guess := greater(float32(scale*(alone-float32(effect*otherAlone))), -p.impulse[i])
	otherChange := settle(q, i, otherWanted-float32(otherEffect*guess))
	change := settle(p, i, wanted-float32(effect*otherChange))
	turnA := float32(change*p.armA[i]) + float32(otherChange*q.armA[i])
	turnB := float32(change*p.armB[i]) + float32(otherChange*q.armB[i])
	return exchange(c, i, a, b, change+otherChange, c.normalX[i], c.normalY[i], turnA, turnB)
}

// settle gives a point the impulse that it wants, unless that would pull, and returns the change.
func settle(p *batchPoint, i uint32, wanted float32) float32 {
	old, impulse := p.impulse[i], greater(wanted, 0)
	p.impulse[i] = impulse
	return impulse - old
}

// rub applies Coulomb friction.
func rub(c *batch, i uint32, a, b Motion, load float32, v variant) (Motion, Motion) {
	if v == surfaced {
		a, b = resistRolling(c, i, a, b, load)
	}
	limit, old := float32(c.friction[i]*load), c.tangentImpulse[i]
	x, y, armA, armB := -c.normalY[i], c.normalX[i], c.tangentArmA[i], c.tangentArmB[i]
	slip := along(a, b, x, y, armA, armB)
	if v&surfaced != 0 {
		slip += c.surfaceSpeed[i]
	}
	impulse := within(old-float32(c.tangentMass[i]*slip), limit)
	c.tangentImpulse[i] = impulse
	change := impulse - old
	return exchange(c, i, a, b, change, x, y, float32(change*armA), float32(change*armB))
}

// resistRolling is for one point only: what rests on two is not rolling.
func resistRolling(c *batch, i uint32, a, b Motion, load float32) (Motion, Motion) {
	old := c.rollingImpulse[i]
	impulse := within(old-float32(c.rollingMass[i]*(b.Angle-a.Angle)), float32(c.rollingArm[i]*load))
	c.rollingImpulse[i] = impulse
	change := impulse - old
	return Motion{X: a.X, Y: a.Y, Angle: a.Angle - float32(change*c.invInertiaA[i])},
		Motion{X: b.X, Y: b.Y, Angle: b.Angle + float32(change*c.invInertiaB[i])}
}

func within(x, limit float32) float32 { return lesser(greater(x, -limit), limit) }

// exchange gives B an impulse in the direction (x, y), and A the opposite.
func exchange(c *batch, i uint32, a, b Motion, impulse, x, y, turnA, turnB float32) (Motion, Motion) {
	onA, onB := impulse*c.invMassA[i], impulse*c.invMassB[i]
	return Motion{X: a.X - float32(onA*x), Y: a.Y - float32(onA*y), Angle: a.Angle - float32(turnA*c.invInertiaA[i])},
		Motion{X: b.X + float32(onB*x), Y: b.Y + float32(onB*y), Angle: b.Angle + float32(turnB*c.invInertiaB[i])}
}

// along returns the motion of B's anchor relative to A's, in the direction (x, y).
func along(a, b Motion, x, y, armA, armB float32) float32 {
	return (float32((b.X-a.X)*x) + float32((b.Y-a.Y)*y)) + (float32(b.Angle*armB) - float32(a.Angle*armA))
}

func plus(m Motion, scale, x, y, angle float32) Motion {
	return Motion{X: m.X + float32(scale*x), Y: m.Y + float32(scale*y), Angle: m.Angle + angle}
}

func minus(m Motion, scale, x, y, angle float32) Motion {
	return Motion{X: m.X - float32(scale*x), Y: m.Y - float32(scale*y), Angle: m.Angle - angle}
}
