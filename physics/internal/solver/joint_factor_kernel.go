package solver

// A joint's rows are its locks and then its axis. joint.go has each one's constraint. Stacked, they give:
//
//	Constraint  C  = 0, for the locks
//	Derivative  C' = J·v
//	Jacobian    J, a row each, and K = J·M⁻¹·Jᵀ = L·D·Lᵀ
//
// Solving rows one at a time would be simpler, but a motor on a long arm would then spend each substep turning the
// arm about its own center, only for the pin to undo it. Factored together, a lone joint is solved exactly.
//
// This file is the source of the generated kernels, and keeps to the small part of Go that gen knows.

// leastPivot keeps a row that nearly repeats the earlier ones from dividing by rounding noise.
const leastPivot = 1e-5

// measureJoint factors K.
func measureJoint(c *jointBatch, i uint32, f *frame, v variant) {
	if v&pinned != 0 {
		placePin(c, i, f, v)
	}
	if v&firstLock != 0 {
		a, b := firstRow(c, i, v)
		factor(c, &c.first, i, a, b, v&pinned)
	}
	if v&secondLock != 0 {
		a, b := secondRow(c, i, v)
		factor(c, &c.second, i, a, b, v&(pinned|firstLock))
	}
	if v&thirdLock != 0 {
		a, b := axisRow(c, i, v)
		factor(c, &c.third, i, a, b, v)
	}
	if v&driven != 0 {
		a, b := axisRow(c, i, v)
		factor(c, &c.axis, i, a, b, v)
	}
}

// placePin is linearise for a hinge or a weld.
func placePin(c *jointBatch, i uint32, f *frame, v variant) {
	rotA, rotB := f.rotations[c.readA[i]], f.rotations[c.readB[i]]
	ax, ay := rotate(rotA, c.anchorAX[i], c.anchorAY[i])
	bx, by := rotate(rotB, c.anchorBX[i], c.anchorBY[i])
	if v&(driven|thirdLock) != 0 {
		cos, sin := rotate(rotA, c.referenceCos[i], c.referenceSin[i])
		c.cos[i], c.sin[i] = rotate(rotB, cos, -sin)
	}
	a, b := firstRow(c, i, v)
	c.first.turnA[i], c.first.turnB[i] = cross(ax, ay, a), cross(bx, by, b)
	a, b = secondRow(c, i, v)
	c.second.turnA[i], c.second.turnB[i] = cross(ax, ay, a), cross(bx, by, b)
	a, b = f.shifts[c.readA[i]], f.shifts[c.readB[i]]
	c.first.position[i] = c.offsetX[i] + (b.X - a.X) + (bx - ax)
	c.second.position[i] = c.offsetY[i] + (b.Y - a.Y) + (by - ay)
}

func rotate(rot Motion, x, y float32) (float32, float32) {
	return float32(rot.X*x) - float32(rot.Y*y), float32(rot.Y*x) + float32(rot.X*y)
}

func cross(x, y float32, direction Motion) float32 {
	return float32(x*direction.Y) - float32(y*direction.X)
}

// factor works out one row of L and D. The locks in v are those that come before it.
func factor(c *jointBatch, r *rowLanes, i uint32, a, b Motion, v variant) {
	onA, onB := respond(c, i, a, b)
	own := dot(onA, a) + dot(onB, b)
	pivot := own
	if v&firstLock != 0 {
		firstA, firstB := firstRow(c, i, v)
		first := dot(onA, firstA) + dot(onB, firstB)
		r.onFirst[i] = float32(first * c.first.mass[i])
		pivot -= float32(first * r.onFirst[i])
		if v&secondLock != 0 {
			secondA, secondB := secondRow(c, i, v)
			second := dot(onA, secondA) + dot(onB, secondB) - float32(first*c.second.onFirst[i])
			r.onSecond[i] = float32(second * c.second.mass[i])
			pivot -= float32(second * r.onSecond[i])
		}
	}
	r.mass[i] = ifPositive(own, 1/greater(pivot, float32(own*leastPivot)), 0)
}

func firstRow(c *jointBatch, i uint32, v variant) (a, b Motion) {
	if v&pinned != 0 {
		return pinRow(&c.first, i, 1, 0)
	}
	return storedRow(&c.first, i)
}

func secondRow(c *jointBatch, i uint32, v variant) (a, b Motion) {
	if v&pinned != 0 {
		return pinRow(&c.second, i, 0, 1)
	}
	return storedRow(&c.second, i)
}

// axisRow is also the third lock of a weld.
func axisRow(c *jointBatch, i uint32, v variant) (a, b Motion) {
	if v&pinned != 0 {
		return Motion{X: 0, Y: 0, Angle: -1}, Motion{X: 0, Y: 0, Angle: 1}
	}
	return storedRow(&c.axis, i)
}

func pinRow(r *rowLanes, i uint32, x, y float32) (a, b Motion) {
	return Motion{X: -x, Y: -y, Angle: r.turnA[i]}, Motion{X: x, Y: y, Angle: r.turnB[i]}
}

func storedRow(r *rowLanes, i uint32) (a, b Motion) {
	return Motion{X: r.ax[i], Y: r.ay[i], Angle: r.turnA[i]}, Motion{X: r.bx[i], Y: r.by[i], Angle: r.turnB[i]}
}

// respond returns the changes in velocity that impulses cause.
func respond(c *jointBatch, i uint32, a, b Motion) (Motion, Motion) {
	return Motion{X: float32(a.X * c.invMassA[i]), Y: float32(a.Y * c.invMassA[i]), Angle: float32(a.Angle * c.invInertiaA[i])},
		Motion{X: float32(b.X * c.invMassB[i]), Y: float32(b.Y * c.invMassB[i]), Angle: float32(b.Angle * c.invInertiaB[i])}
}

func dot(m, n Motion) float32 {
	return float32(m.X*n.X) + float32(m.Y*n.Y) + float32(m.Angle*n.Angle)
}

func addScaled(m, n Motion, scale float32) Motion {
	return plus(m, scale, n.X, n.Y, float32(scale*n.Angle))
}
