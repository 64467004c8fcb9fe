package solver

// A joint's locks are solved together, through the factors of K = J·M⁻¹·Jᵀ.
//
//	Constraint  C  = 0
//	Derivative  C' = J·v
//	Jacobian    J, with the rows that joint.go lists; the impulses change by -K⁻¹·(C' + bias·C), softened
//
// Its axis has the row that is left free, and on it a spring (C = position), a motor (C' = speed, with a bounded
// impulse) and limits (C = position - lower ≥ 0, and C = upper - position ≥ 0 with the row negated).
//
// This file is the source of the generated kernels, and keeps to the small part of Go that gen knows.

// warmJoint applies the last substep's impulses again.
func warmJoint(c *jointBatch, i uint32, f *frame, v variant) {
	sumA, sumB := Motion{X: 0, Y: 0, Angle: 0}, Motion{X: 0, Y: 0, Angle: 0}
	if v&driven != 0 {
		a, b := axisRow(c, i, v)
		impulse := c.springImpulse[i] + c.motorImpulse[i] + c.lowerImpulse[i] - c.upperImpulse[i]
		sumA, sumB = addScaled(sumA, a, impulse), addScaled(sumB, b, impulse)
	}
	if v&firstLock != 0 {
		a, b := firstRow(c, i, v)
		sumA, sumB = addScaled(sumA, a, c.first.impulse[i]), addScaled(sumB, b, c.first.impulse[i])
	}
	if v&secondLock != 0 {
		a, b := secondRow(c, i, v)
		sumA, sumB = addScaled(sumA, a, c.second.impulse[i]), addScaled(sumB, b, c.second.impulse[i])
	}
	if v&thirdLock != 0 {
		a, b := axisRow(c, i, v)
		sumA, sumB = addScaled(sumA, a, c.third.impulse[i]), addScaled(sumB, b, c.third.impulse[i])
	}
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = apply(c, i, f.velocities[c.readA[i]], f.velocities[c.readB[i]], sumA, sumB, 1)
}

func solveJoint(c *jointBatch, i uint32, f *frame, v variant) {
	a, b := f.velocities[c.readA[i]], f.velocities[c.readB[i]]
	if v&driven != 0 {
		a, b = solveAxis(c, i, f, a, b, v)
	}
	if v&towed != 0 {
		a, b = solveTow(c, i, f, a, b, v)
	} else if v&firstLock != 0 {
		a, b = solveLocks(c, i, f, a, b, v)
	}
	f.velocities[c.writeA[i]], f.velocities[c.writeB[i]] = a, b
}

func solveLocks(c *jointBatch, i uint32, f *frame, a, b Motion, v variant) (Motion, Motion) {
	first, second, third := lockImpulses(c, i, a, b, f.biasRate, v)
	rowA, rowB := firstRow(c, i, v)
	a, b = apply(c, i, a, b, rowA, rowB, soften(&c.first, i, f, first))
	if v&secondLock != 0 {
		rowA, rowB = secondRow(c, i, v)
		a, b = apply(c, i, a, b, rowA, rowB, soften(&c.second, i, f, second))
	}
	if v&thirdLock != 0 {
		rowA, rowB = axisRow(c, i, v)
		a, b = apply(c, i, a, b, rowA, rowB, soften(&c.third, i, f, third))
	}
	return a, b
}

// lockImpulses returns K⁻¹·(C' + bias·C), by substituting forwards and then back.
func lockImpulses(c *jointBatch, i uint32, a, b Motion, bias float32, v variant) (float32, float32, float32) {
	rowA, rowB := firstRow(c, i, v)
	first := dot(rowA, a) + dot(rowB, b) + float32(bias*c.first.position[i])
	if v&secondLock == 0 {
		return float32(first * c.first.mass[i]), 0, 0
	}
	rowA, rowB = secondRow(c, i, v)
	second := dot(rowA, a) + dot(rowB, b) + float32(bias*c.second.position[i]) - float32(c.second.onFirst[i]*first)
	if v&thirdLock == 0 {
		second = float32(second * c.second.mass[i])
		return float32(first*c.first.mass[i]) - float32(c.second.onFirst[i]*second), second, 0
	}
	rowA, rowB = axisRow(c, i, v)
	third := dot(rowA, a) + dot(rowB, b) + float32(bias*c.third.position[i])
	third = float32((third - float32(c.third.onFirst[i]*first) - float32(c.third.onSecond[i]*second)) * c.third.mass[i])
	second = float32(second*c.second.mass[i]) - float32(c.third.onSecond[i]*third)
	return float32(first*c.first.mass[i]) - float32(c.second.onFirst[i]*second) - float32(c.third.onFirst[i]*third), second, third
}

// soften adds to a lock's impulse, and returns the change.
func soften(r *rowLanes, i uint32, f *frame, rigid float32) float32 {
	change := -float32(f.massScale*rigid) - float32(f.impulseScale*r.impulse[i])
	r.impulse[i] += change
	return change
}

// solveTow solves two locks as the joint's own spring, and shortens their impulse to the most that it can give.
func solveTow(c *jointBatch, i uint32, f *frame, a, b Motion, v variant) (Motion, Motion) {
	x, y, _ := lockImpulses(c, i, a, b, c.springBias[i], v)
	oldX, oldY := c.first.impulse[i], c.second.impulse[i]
	x = oldX - float32(c.springMass[i]*x) - float32(c.springYield[i]*oldX)
	y = oldY - float32(c.springMass[i]*y) - float32(c.springYield[i]*oldY)
	length, most := sqrt(float32(x*x)+float32(y*y)), float32(c.maxForce[i]*f.substep)
	scale := ifPositive(length-most, most/length, 1)
	x, y = float32(x*scale), float32(y*scale)
	c.first.impulse[i], c.second.impulse[i] = x, y
	rowA, rowB := firstRow(c, i, v)
	a, b = apply(c, i, a, b, rowA, rowB, x-oldX)
	rowA, rowB = secondRow(c, i, v)
	return apply(c, i, a, b, rowA, rowB, y-oldY)
}

// solveAxis works with the speed and mass that the axis will have once the locks are solved.
// An option that is off keeps its impulse, and so changes nothing.
func solveAxis(c *jointBatch, i uint32, f *frame, a, b Motion, v variant) (Motion, Motion) {
	mass, position, speed := c.axis.mass[i], c.axis.position[i], axisSpeed(c, i, a, b, v)

	impulse := springImpulse(c.springImpulse[i], mass, speed, position, c.springBias[i], c.springMass[i], c.springYield[i])
	impulse = ifPositive(c.slack[i], ifPositive(position, lesser(impulse, 0), 0), impulse)
	applied := 0 + drive(&c.springImpulse, i, c.spring[i], mass, impulse)
	speed += float32(applied / mass)

	impulse = within(c.motorImpulse[i]-float32(mass*(speed-c.motorSpeed[i])), float32(c.maxForce[i]*f.substep))
	change := drive(&c.motorImpulse, i, c.maxForce[i], mass, impulse)
	applied, speed = applied+change, speed+float32(change/mass)

	change = drive(&c.lowerImpulse, i, c.hasLower[i], mass, stopImpulse(f, c.lowerImpulse[i], mass, speed, position-c.lower[i]))
	applied, speed = applied+change, speed+float32(change/mass)
	applied -= drive(&c.upperImpulse, i, c.hasUpper[i], mass, stopImpulse(f, c.upperImpulse[i], mass, -speed, c.upper[i]-position))

	rowA, rowB := axisRow(c, i, v)
	pushedA, pushedB := apply(c, i, a, b, rowA, rowB, applied)
	return choose(mass, pushedA, a), choose(mass, pushedB, b)
}

func axisSpeed(c *jointBatch, i uint32, a, b Motion, v variant) float32 {
	rowA, rowB := axisRow(c, i, v)
	speed := dot(rowA, a) + dot(rowB, b)
	if v&firstLock != 0 {
		rowA, rowB = firstRow(c, i, v)
		first := dot(rowA, a) + dot(rowB, b)
		speed -= float32(c.axis.onFirst[i] * first)
		if v&secondLock != 0 {
			rowA, rowB = secondRow(c, i, v)
			speed -= float32(c.axis.onSecond[i] * (dot(rowA, a) + dot(rowB, b) - float32(c.second.onFirst[i]*first)))
		}
	}
	return speed
}

// drive gives an option its next impulse if it is on and the axis can move, and returns the change.
func drive(accumulated *lanes, i uint32, on, mass, impulse float32) float32 {
	old := accumulated[i]
	accumulated[i] = ifPositive(lesser(on, mass), impulse, old)
	return accumulated[i] - old
}

// springImpulse returns the next value of a soft row's accumulated impulse.
func springImpulse(old, mass, speed, position, bias, massScale, yield float32) float32 {
	return old - float32(float32(mass*massScale)*(speed+float32(bias*position))) - float32(yield*old)
}

// stopImpulse solves a limit that is a gap away, in the manner of a contact.
func stopImpulse(f *frame, old, mass, speed, gap float32) float32 {
	bias, massScale, yield := ifPositive(gap, f.rate, f.biasRate), ifPositive(gap, 1, f.massScale), ifPositive(gap, 0, f.impulseScale)
	return greater(springImpulse(old, mass, speed, gap, bias, massScale, yield), 0)
}

// apply returns the velocities after an impulse along a row.
func apply(c *jointBatch, i uint32, a, b, rowA, rowB Motion, impulse float32) (Motion, Motion) {
	onA, onB := respond(c, i, rowA, rowB)
	return addScaled(a, onA, impulse), addScaled(b, onB, impulse)
}

func choose(x float32, then, otherwise Motion) Motion {
	return Motion{X: ifPositive(x, then.X, otherwise.X), Y: ifPositive(x, then.Y, otherwise.Y), Angle: ifPositive(x, then.Angle, otherwise.Angle)}
}
