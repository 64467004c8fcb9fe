package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

// side is what a surface is to a mover.
type side uint8

const (
	ground side = 1 << iota
	wall
	ceiling
	anySide = ground | wall | ceiling
)

func (k *walk) sideOf(normal Vec2) side {
	switch rise := normal.Dot(k.up); {
	case rise >= k.groundCos:
		return ground
	case rise <= -k.groundCos:
		return ceiling
	}
	return wall
}

// clip takes out of v the part that goes into a surface.
func clip(v, normal Vec2) Vec2 { return v.AddScaled(normal, -min(0, v.Dot(normal))) }

// along returns the shift over sloping ground that goes as far sideways as shift does.
func (k *walk) along(shift, normal Vec2) Vec2 {
	return normal.Perp().Scale(-shift.Dot(k.right) / max(normal.Dot(k.up), k.groundCos))
}

// slide is the mover's own motion.
func (k *walk) slide(grounded bool) {
	m := k.m
	rest := m.Velocity.Scale(k.dt)
	if grounded {
		rest = k.along(rest, m.Ground.Normal)
	}
	for range maxSlides {
		hit := k.advance(rest)
		if hit.shape == none {
			return
		}
		rest = rest.Scale(1 - hit.fraction)
		sideways := k.right.Scale(sign(hit.normal.Dot(k.right)))
		switch {
		case k.sideOf(hit.normal) == ground:
			rest, grounded = k.along(rest, hit.normal), m.Velocity.Dot(k.up) <= 0
		case grounded:
			if !k.step(rest) {
				k.yield(hit, sideways)
			}
			return
		case hit.normal.Dot(k.up) > 0:
			// The velocity keeps its fall, so that pressing against a steep slope does not slow the slide down it.
			k.yield(hit, sideways)
			rest = k.overSteepSlope(rest, hit.normal, sideways)
		default:
			k.yield(hit, hit.normal)
			rest = clip(rest, hit.normal)
		}
	}
}

func sign(x float32) float32 {
	if x < 0 {
		return -1
	}
	return 1
}

// overSteepSlope lets a jump go on up a slope, but no higher than it would have. A push alone gains nothing.
func (k *walk) overSteepSlope(shift, normal, sideways Vec2) Vec2 {
	rise, clipped := shift.Dot(k.up), clip(shift, normal)
	if rise > 0 && clipped.Dot(k.up) > rise {
		return clipped.Scale(rise / clipped.Dot(k.up))
	}
	return clip(clip(shift, sideways), normal)
}

// step tries to go up, over and down on to ground, and goes back if it cannot.
func (k *walk) step(rest Vec2) bool {
	m, start, across := k.m, k.m.Position, rest.Dot(k.right)
	if m.StepHeight == 0 || across == 0 {
		return false
	}
	k.advance(k.up.Scale(m.StepHeight))
	raised := m.Position
	// A slow walk must still get over the edge of the step.
	k.advance(k.right.Scale(float32(sign(across) * max(geom.Abs(across), 2*skin))))
	if m.Position.Dist(raised) > skin {
		if top := k.land(raised.Dist(start) + 2*skin); top.Hit && m.Position.Sub(start).Dot(k.up) <= m.StepHeight+skin/2 {
			return true
		}
	}
	m.Position = start
	return false
}

// land goes down on to ground if there is any within reach, and otherwise stays where it is.
func (k *walk) land(reach float32) Touch {
	start := k.m.Position
	hit := k.advance(k.up.Scale(-reach))
	if hit.shape != none && k.sideOf(hit.normal) == ground {
		if sunk := skin - hit.gap; sunk > skin/20 {
			k.advance(k.up.Scale(sunk / hit.normal.Dot(k.up)))
		}
		return k.touch(hit)
	}
	if hit.shape != none {
		// A steep slope is ground at its foot, and where the mover is wedged against something else.
		downhill := clip(k.up.Neg(), hit.normal).Normalize()
		next := k.advance(downhill.Scale(4 * skin))
		if next.shape != none && k.sideOf(next.normal) == ground {
			return k.touch(next)
		}
		if next.shape != none && sign(next.normal.Dot(k.right)) != sign(hit.normal.Dot(k.right)) {
			hit.normal = k.up
			return k.touch(hit)
		}
	}
	k.m.Position = start
	return Touch{}
}

// feel returns a surface of one kind that is right beside the mover, in a direction.
func (k *walk) feel(direction Vec2, kind side) Touch {
	return k.touch(k.cast(direction.Scale(2*skin), kind))
}

// glide is a motion that is not the mover's own, and follows whatever surfaces it meets.
func (k *walk) glide(shift Vec2) {
	for range maxSlides {
		hit := k.advance(shift)
		if hit.shape == none {
			return
		}
		shift = clip(shift.Scale(1-hit.fraction), hit.normal)
	}
}

// escape backs out of shapes that have moved into the mover, and reports whether there was room to.
// It backs into nothing else, so a wall wins against whatever presses the mover into it.
func (k *walk) escape() bool {
	for range maxSlides {
		gap, normal := k.deepest()
		if gap >= 0.45*skin {
			return true
		}
		if k.sideOf(normal) == ground { // straight up, or it would creep down slopes
			normal = k.up.Div(normal.Dot(k.up))
		}
		k.glide(normal.Scale(skin - gap))
	}
	gap, _ := k.deepest()
	return gap > -skin
}
