package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

// Explosion throws dynamic bodies away from a point. Walls do not shield them.
type Explosion struct {
	Center  Vec2
	Radius  float32 // within which it has its full strength
	Falloff float32 // the further distance over which that fades to nothing
	Impulse float32 // for each metre of a shape's width as seen from the center; a negative one pulls
	Filter  Filter  // as if it were a shape
}

// Explode strikes each solid shape in range at its nearest point, and wakes its body.
func (w *World) Explode(e Explosion) error {
	var c checker
	var p probe
	p.setPoint(&c, e.Center)
	c.between("Radius", e.Radius, 0, maxLength)
	c.between("Falloff", e.Falloff, 0, maxLength)
	if c.within("Impulse", e.Impulse, maxForce); c.err != nil {
		return c.err
	}
	var hull geom.Hull
	w.scratch.found = w.appendNear(w.scratch.found[:0], p.bounds.Grow(e.Radius+e.Falloff), Query{Filter: e.Filter})
	for _, shape := range w.scratch.found {
		slot := w.stored.Shapes[shape].Body
		b := &w.stored.Bodies[slot]
		if b.Type != Dynamic {
			continue
		}
		center := w.place(&hull, shape)
		s := geom.Separate(&hull, &p.hull, e.Center.Sub(center))
		strength := float32(e.Impulse * hull.Width(s.Normal.Perp()))
		if beyond := s.Gap - e.Radius; beyond > 0 {
			strength = float32(strength * max(0, 1-beyond/e.Falloff))
		}
		if impulse := s.Normal.Scale(-strength); strength != 0 {
			b.addImpulse(impulse, s.Point.Cross(impulse))
			w.wake(slot)
		}
	}
	return nil
}
