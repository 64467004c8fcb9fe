package physics

import (
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

// surface is the options that few shapes have. A shape with any of them has the flag hasSurface.
type surface struct {
	speed, rolling float32
	solidSide      Vec2 // of a one-way shape: a unit vector in its body's frame
}

func (def ShapeDef) surface(c *checker) surface {
	c.vector("OneWay", def.OneWay, maxLength)
	s := surface{def.SurfaceSpeed, def.RollingResistance, def.OneWay.Normalize()}
	s.check(c)
	return s
}

func (s surface) check(c *checker) {
	c.within("SurfaceSpeed", s.speed, solver.MaxSpeed)
	c.between("RollingResistance", s.rolling, 0, maxFactor)
	if s.solidSide != (Vec2{}) {
		c.unit("OneWay", s.solidSide.X, s.solidSide.Y)
	}
}

func (w *World) surfaceOf(shape uint32) surface {
	if w.stored.Shapes[shape].Flags&hasSurface == 0 {
		return surface{}
	}
	return w.surfaces[shape]
}

func (w *World) setSurface(shape uint32, to surface) {
	s := &w.stored.Shapes[shape]
	if s.Flags &^= hasSurface; to == (surface{}) {
		return
	}
	if missing := int(shape) + 1 - len(w.surfaces); missing > 0 {
		w.surfaces = append(w.surfaces, make([]surface, missing)...)
	}
	s.Flags, w.surfaces[shape] = s.Flags|hasSurface, to
}

// SetSurfaceSpeed starts, stops or reverses a conveyor, and wakes what it touches. See [ShapeDef].
func (w *World) SetSurfaceSpeed(id ShapeID, speed float32) error {
	s, err := w.shape(id)
	if err != nil || w.surfaceOf(id.Index).speed == speed {
		return err
	}
	var c checker
	changed := w.surfaceOf(id.Index)
	changed.speed = speed
	if changed.check(&c); c.err == nil {
		w.setSurface(id.Index, changed)
		w.disturbShape(s)
	}
	return c.err
}

func (w *World) mixSurfaces(ref *solver.ContactRef, c *solver.Contact) {
	a, b := w.surfaceOf(c.ShapeA), w.surfaceOf(c.ShapeB)
	var radius float32
	for _, shape := range [...]uint32{c.ShapeA, c.ShapeB} {
		if s := &w.stored.Shapes[shape]; w.stored.Bodies[s.Body].Type == Dynamic {
			radius = max(radius, s.Outline.Radius)
		}
	}
	ref.SurfaceSpeed, ref.RollingArm = a.speed+b.speed, float32(max(a.rolling, b.rolling)*radius)
	ref.Surfaced = ref.SurfaceSpeed != 0 || ref.RollingArm != 0
}

// The stored form has no fields for a surface, and one more would change every world's checksum. So each surface is
// stored as an entry of this kind after the pending events, in order of slot. It has the shape in ShapeA, the speed
// in Speed, the rolling resistance in Impulse, and the solid side in Normal.
const storedSurface EventKind = 0x100

func (s surface) entry(shape ShapeID) Event {
	return Event{Kind: storedSurface, Contact: Contact{ShapeA: shape, Normal: s.solidSide}, Speed: s.speed, Impulse: s.rolling}
}

func (w *World) appendSurfaces(pending []Event) []Event {
	count := 0
	for slot := range w.surfaces {
		count += int(w.stored.Shapes[slot].Flags & hasSurface / hasSurface)
	}
	pending = slices.Grow(slices.Clip(pending), count)
	for slot, s := range w.surfaces {
		if w.stored.Shapes[slot].Flags&hasSurface != 0 {
			pending = append(pending, s.entry(w.shapeID(uint32(slot))))
		}
	}
	return pending
}

// takeSurfaces moves the entries out of a form's pending events.
func (w *World) takeSurfaces(c *checker) {
	s := &w.stored
	for slot := len(s.Shapes) - 1; slot >= 0 && c.err == nil; slot-- {
		if s.Shapes[slot].Flags&hasSurface == 0 {
			continue
		}
		var e Event
		if n := len(s.Pending); n > 0 {
			e, s.Pending = s.Pending[n-1], s.Pending[:n-1]
		}
		found := surface{e.Speed, e.Impulse, e.Normal}
		found.check(c)
		if found == (surface{}) || e != found.entry(w.shapeID(uint32(slot))) {
			c.failf("the surface of Shapes[%d] is missing from Pending", slot)
		}
		if w.surfaces == nil {
			w.surfaces = make([]surface, slot+1)
		}
		w.surfaces[slot] = found
	}
}
