package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

// intrusion is a dynamic shape that has come within a mover's skin. A step cannot see a mover, so Move undoes this.
type intrusion struct {
	shape, body uint32
	normal      Vec2    // out of the shape, where the two first met
	depth       float32 // how far back along the normal the whole skin is clear
	velocity    Vec2
}

// intrusionOf finds none for a shape that was inside already, such as a shot that the character has fired.
func (k *walk) intrusionOf(shape uint32) (in intrusion, found bool) {
	var p probe
	var hull geom.Hull
	k.place(&p)
	center := k.w.place(&hull, shape)
	now, ignored := k.ignores(shape, &hull, &p, center)
	if ignored || now.Gap >= skin {
		return in, false
	}
	body := k.w.stored.Shapes[shape].Body
	b := &k.w.stored.Bodies[body]
	in = intrusion{shape: shape, body: body, normal: now.Normal, depth: skin - now.Gap}
	if hull.Kind == geom.Circle {
		in.velocity = b.velocityAt(center.Add(hull.Points[0])) // rolling brings none of it closer
	} else {
		in.velocity = b.velocityAt(center.Add(now.Point))
	}
	if now.Gap < 0 {
		// The shortest way out of a deep overlap may be on another side, so go back to where the two were a tick ago.
		travel := in.velocity.Scale(k.dt).Sub(p.position.Sub(k.start))
		offset := p.position.Sub(center).Add(travel)
		before := geom.Separate(&hull, &p.hull, offset)
		if before.Gap < -skin {
			return in, false
		}
		if before.Gap <= skin {
			in.normal, in.depth = before.Normal, skin-before.Gap+travel.Dot(before.Normal)
		} else if fraction, normal, hit := hull.Cast(&p.hull, offset, travel.Neg()); hit {
			in.normal, in.depth = normal, skin+float32((1-fraction)*travel.Dot(normal))
		}
	}
	return in, in.depth > 0 && k.w.facing(shape, in.normal) >= landingCos
}

// putBack moves a body away from the mover, but through no wall, and returns the part of the distance that is left.
func (k *walk) putBack(in intrusion, distance float32) float32 {
	b, shift := &k.w.stored.Bodies[in.body], in.normal.Scale(-distance)
	time := k.freeTime(in.body, shift)
	k.w.setTransform(in.body, b.Position.AddScaled(shift, time), b.Rotation)
	return float32((1 - time) * distance)
}
