package solver

// This file is also the source of kernel_amd64.s, which does the same operations in the same order on all lanes
// at once. It keeps to the small part of Go that the translator in gen knows.

//go:generate go run ./gen

// prepare completes a lane. It finds the anchors from A's and B's centers in the arms, X in the normal's
// and Y in the tangent's.
func prepare(c *batch, i uint32, f *frame, twoPoints bool) {
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	preparePoint(c, &c.first, i, a, b)
	if twoPoints {
		preparePoint(c, &c.second, i, a, b)
		c.coupling[i] = response(c, i, c.first.normalArmA[i], c.first.normalArmB[i], c.second.normalArmA[i], c.second.normalArmB[i])
	}
}

func preparePoint(c *batch, p *batchPoint, i uint32, a, b Motion) {
	x, y := c.normalX[i], c.normalY[i]
	normalA, tangentA := arms(p.normalArmA[i], p.tangentArmA[i], x, y)
	normalB, tangentB := arms(p.normalArmB[i], p.tangentArmB[i], x, y)
	p.normalArmA[i], p.normalArmB[i], p.tangentArmA[i], p.tangentArmB[i] = normalA, normalB, tangentA, tangentB
	p.normalMass[i] = 1 / response(c, i, normalA, normalB, normalA, normalB)
	p.tangentMass[i] = 1 / response(c, i, tangentA, tangentB, tangentA, tangentB)
	p.startSpeed[i] = along(a, b, x, y, normalA, normalB)
	p.gap[i], p.totalImpulse[i] = p.startGap[i], 0
}

func arms(anchorX, anchorY, x, y float32) (normal, tangent float32) {
	return float32(anchorX*y) - float32(anchorY*x), float32(anchorX*x) + float32(anchorY*y)
}

// response is the speed that a unit impulse at one pair of arms gives at another.
func response(c *batch, i uint32, armA, armB, otherA, otherB float32) float32 {
	turning := float32(c.invInertiaA[i]*float32(armA*otherA)) + float32(c.invInertiaB[i]*float32(armB*otherB))
	return c.invMassA[i] + c.invMassB[i] + turning
}

// warmStart applies the last substep's impulses again, since they are the best guess at this one's.
func warmStart(c *batch, i uint32, f *frame, twoPoints bool) {
	normal, tangent := c.first.normalImpulse[i], c.first.tangentImpulse[i]
	turnA, turnB := turning(&c.first, i)
	if twoPoints {
		moreA, moreB := turning(&c.second, i)
		normal, tangent = normal+c.second.normalImpulse[i], tangent+c.second.tangentImpulse[i]
		turnA, turnB = turnA+moreA, turnB+moreB
	}
	x := float32(normal*c.normalX[i]) - float32(tangent*c.normalY[i])
	y := float32(normal*c.normalY[i]) + float32(tangent*c.normalX[i])
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	f.velocities[c.writeA[i]] = minus(a, c.invMassA[i], x, y, float32(c.invInertiaA[i]*turnA))
	f.velocities[c.writeB[i]] = plus(b, c.invMassB[i], x, y, float32(c.invInertiaB[i]*turnB))
}

func turning(p *batchPoint, i uint32) (a, b float32) {
	normal, tangent := p.normalImpulse[i], p.tangentImpulse[i]
	a = float32(normal*p.normalArmA[i]) + float32(tangent*p.tangentArmA[i])
	b = float32(normal*p.normalArmB[i]) + float32(tangent*p.tangentArmB[i])
	return a, b
}

// push solves a contact as a stiff, damped spring, which works overlap out.
func push(c *batch, i uint32, f *frame, twoPoints bool) {
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	wanted, mass := softTarget(c, &c.first, i, f, a, b)
	if twoPoints {
		otherWanted, otherMass := softTarget(c, &c.second, i, f, a, b)
		a, b = pressBoth(c, i, a, b, wanted, mass, otherWanted, otherMass)
		a, b = rub(c, &c.first, i, a, b)
		a, b = rub(c, &c.second, i, a, b)
	} else {
		a, b = pressOne(c, i, a, b, wanted)
		a, b = rub(c, &c.first, i, a, b)
	}
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = a, b
}

// softTarget returns the impulse that a point would want if it were alone and could pull.
func softTarget(c *batch, p *batchPoint, i uint32, f *frame, a, b Motion) (wanted, mass float32) {
	// Across a gap the contact is rigid, and allows just the speed that closes the gap in this substep.
	gap, old := p.gap[i], p.normalImpulse[i]
	bias := ifPositive(gap, float32(gap*f.rate), greater(float32(gap*f.biasRate), f.pushLimit))
	mass = float32(p.normalMass[i] * ifPositive(gap, 1, f.massScale))
	kept := old - float32(old*ifPositive(gap, 0, f.impulseScale)) - float32(mass*bias)
	return kept - float32(mass*along(a, b, c.normalX[i], c.normalY[i], p.normalArmA[i], p.normalArmB[i])), mass
}

// relax solves a contact rigidly after the bodies have moved, which takes back the speed that push added.
func relax(c *batch, i uint32, f *frame, twoPoints bool) {
	a, b := f.shifts[c.readA[i]], f.shifts[c.readB[i]]
	measureGap(c, &c.first, i, a, b)
	if twoPoints {
		measureGap(c, &c.second, i, a, b)
	}
	a, b = f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	wanted := rigidTarget(c, &c.first, i, f, a, b)
	if twoPoints {
		a, b = pressBoth(c, i, a, b, wanted, c.first.normalMass[i], rigidTarget(c, &c.second, i, f, a, b), c.second.normalMass[i])
		a, b = rub(c, &c.first, i, a, b)
		a, b = rub(c, &c.second, i, a, b)
		c.second.totalImpulse[i] += c.second.normalImpulse[i]
	} else {
		a, b = pressOne(c, i, a, b, wanted)
		a, b = rub(c, &c.first, i, a, b)
	}
	c.first.totalImpulse[i] += c.first.normalImpulse[i]
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = a, b
}

// measureGap is linear in the bodies' turns. Turning the anchors with them would be closer for a tumbling box,
// but would lift the anchor of a rolling wheel off the ground.
func measureGap(c *batch, p *batchPoint, i uint32, a, b Motion) {
	p.gap[i] = p.startGap[i] + along(a, b, c.normalX[i], c.normalY[i], p.normalArmA[i], p.normalArmB[i])
}

func rigidTarget(c *batch, p *batchPoint, i uint32, f *frame, a, b Motion) float32 {
	kept := p.normalImpulse[i] - float32(p.normalMass[i]*greater(float32(p.gap[i]*f.rate), 0))
	return kept - float32(p.normalMass[i]*along(a, b, c.normalX[i], c.normalY[i], p.normalArmA[i], p.normalArmB[i]))
}

func pressOne(c *batch, i uint32, a, b Motion, wanted float32) (Motion, Motion) {
	change := settle(&c.first, i, wanted)
	return exchange(c, i, a, b, change, c.normalX[i], c.normalY[i], float32(change*c.first.normalArmA[i]), float32(change*c.first.normalArmB[i]))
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
	alone, otherAlone := wanted-p.normalImpulse[i], otherWanted-q.normalImpulse[i]
	guess := greater(float32(scale*(alone-float32(effect*otherAlone))), -p.normalImpulse[i])
	otherChange := settle(q, i, otherWanted-float32(otherEffect*guess))
	change := settle(p, i, wanted-float32(effect*otherChange))
	turnA := float32(change*p.normalArmA[i]) + float32(otherChange*q.normalArmA[i])
	turnB := float32(change*p.normalArmB[i]) + float32(otherChange*q.normalArmB[i])
	return exchange(c, i, a, b, change+otherChange, c.normalX[i], c.normalY[i], turnA, turnB)
}

// settle gives a point the impulse that it wants, unless that would pull, and returns the change.
func settle(p *batchPoint, i uint32, wanted float32) float32 {
	old, impulse := p.normalImpulse[i], greater(wanted, 0)
	p.normalImpulse[i] = impulse
	return impulse - old
}

// rub applies Coulomb friction.
func rub(c *batch, p *batchPoint, i uint32, a, b Motion) (Motion, Motion) {
	limit, old := float32(c.friction[i]*p.normalImpulse[i]), p.tangentImpulse[i]
	x, y, armA, armB := -c.normalY[i], c.normalX[i], p.tangentArmA[i], p.tangentArmB[i]
	impulse := lesser(greater(old-float32(p.tangentMass[i]*along(a, b, x, y, armA, armB)), -limit), limit)
	p.tangentImpulse[i] = impulse
	change := impulse - old
	return exchange(c, i, a, b, change, x, y, float32(change*armA), float32(change*armB))
}

// exchange gives B an impulse in the direction (x, y), and A the opposite.
func exchange(c *batch, i uint32, a, b Motion, impulse, x, y, turnA, turnB float32) (Motion, Motion) {
	return minus(a, float32(impulse*c.invMassA[i]), x, y, float32(turnA*c.invInertiaA[i])),
		plus(b, float32(impulse*c.invMassB[i]), x, y, float32(turnB*c.invInertiaB[i]))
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
