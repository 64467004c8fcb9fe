package geom

import "github.com/lockstep/lockstep/dmath/f32"

// Sweep is a hull's steady motion over one step.
type Sweep struct {
	Start    Vec2 // of its center of mass, relative to the obstacle's body
	Shift    Vec2
	Turn     float32
	WallTurn float32 // of the obstacle, about its own center of mass
}

const maxAdvances = 32

// Impact is where a sweep must stop.
type Impact struct {
	Time   float32 // as a fraction of the sweep; 1 if it need not
	Normal Vec2    // out of the wall; zero if they touched from the start
	// Barrier is set if the mover has sunk in almost to its middle and is still coming, so that its contact is not
	// stopping it. It points out of the wall.
	Barrier Vec2
}

// FindImpact keeps mover, which is placed as at the start of the sweep, from passing into wall.
func FindImpact(wall, mover *Hull, sweep Sweep) Impact {
	middle := mover.middle()
	if wall.Kind == Link && !wall.facesPoint(middle.Add(sweep.Start)) {
		return Impact{Time: 1}
	}
	// A slightly smaller hull is swept, so that sliding over a seam in the floor is not an impact.
	thickness := mover.Thickness()
	skin := min(3*Slop, float32(thickness/2))
	inner := mover.shrunk(skin)
	if t, normal, sure := advance(wall, &inner, sweep, float32(skin/3)); sure {
		return Impact{Time: t, Normal: normal}
	}
	// They already touch, and the contact deals with that. It is enough that the middle stays on its side.
	core := Hull{Count: 1, Points: [MaxPoints]Vec2{middle}}
	gap := Gap(wall, &core, sweep.Start)
	if gap <= 0 {
		return Impact{Time: 1}
	}
	t, _, _ := advance(wall, &core, sweep, min(float32(thickness/4), float32(gap/2)))
	if t == 1 || gap > float32(thickness/2) {
		return Impact{Time: t}
	}
	near := closestPoints(wall, &core, sweep.Start)
	return Impact{Barrier: near.onB.Sub(near.onA).Normalize()}
}

// advance is conservative advancement: it moves on by as much as cannot close the gap to less than clearance.
// It is not sure if the hulls start that close, or if it runs out of tries.
func advance(wall, mover *Hull, sweep Sweep, clearance float32) (t float32, normal Vec2, sure bool) {
	if coresIntersect(wall, mover, sweep.Start) {
		return 0, Vec2{}, false
	}
	swing := float32(Abs(sweep.Turn) * mover.Reach())
	turned, turnedWall := *mover, wall
	if sweep.WallTurn != 0 {
		swing += float32(Abs(sweep.WallTurn) * wall.Reach())
		copied := *wall
		turnedWall = &copied
	}
	for try := range maxAdvances {
		near := closestPoints(turnedWall, &turned, sweep.Start.AddScaled(sweep.Shift, t))
		room := near.distance - wall.Radius - mover.Radius - clearance
		if room <= float32(clearance/2) {
			return t, near.onB.Sub(near.onA).Normalize(), try > 0
		}
		closing := swing + float32(near.onA.Sub(near.onB).Dot(sweep.Shift)/near.distance)
		if float32(closing*(1-t)) <= room {
			return 1, Vec2{}, true
		}
		t += float32(room / closing)
		turned.turnPoints(mover, float32(sweep.Turn*t))
		if sweep.WallTurn != 0 {
			turnedWall.turnPoints(wall, float32(sweep.WallTurn*t))
		}
	}
	return t, Vec2{}, false
}

func (h *Hull) turnPoints(from *Hull, angle float32) {
	rot := Turn(f32.Rot{Cos: 1}, angle)
	for i, p := range from.Points[:from.Count] {
		h.Points[i] = rot.Apply(p)
	}
}

// shrunk returns h with its surface moved in by depth.
func (h *Hull) shrunk(depth float32) Hull {
	inner := *h
	if inner.Radius -= depth; inner.Radius >= 0 {
		return inner
	}
	for i, after := range h.Normals[:h.Count] {
		before := h.Normals[h.previous(i)]
		// The floor keeps the tip of a needle from moving past its base.
		mitre := max(1+before.Dot(after), 0.02)
		inner.Points[i] = h.Points[i].AddScaled(before.Add(after), inner.Radius/mitre)
	}
	inner.Radius = 0
	return inner
}
