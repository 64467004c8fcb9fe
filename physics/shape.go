package physics

import (
	"cmp"
	"iter"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

// ShapeID names a shape, in the way that a [BodyID] names a body.
type ShapeID struct{ Index, Generation uint32 }

// ShapeDef describes all of a new shape but its geometry.
type ShapeDef struct {
	Density     float32  // in kg/m²; 0 means 1
	Friction    *float32 // nil means 0.6; a contact uses the geometric mean of its two
	Restitution float32  // from 0 to 1; a contact uses the greater of its two
	Filter      Filter
	Sensor      bool   // it has no mass and stops nothing, but reports the solid shapes that overlap it
	Events      bool   // its contacts make events, as a sensor's always do
	Tag         uint64 // for the game's own use

	// OneWay is the only side on which the shape is solid, in its body's frame: Vec2{Y: 1} for a platform that can
	// be jumped through from below. Zero means all sides.
	OneWay Vec2 `lockstep:"added"`
	// SurfaceSpeed makes a conveyor, whose surface runs clockwise around it: with Y up, its top runs towards +X.
	SurfaceSpeed float32 `lockstep:"added"`
	// RollingResistance is the most torque against rolling, as a share of the load times the radius of what rolls.
	// A contact uses the greater of its two.
	RollingResistance float32 `lockstep:"added"`
}

// Shape is a copy of a shape's description.
type Shape struct {
	Body                            BodyID
	Geometry                        Geometry // in the body's frame
	Density, Friction, Restitution  float32
	Filter                          Filter
	Sensor, Events                  bool
	Tag                             uint64
	OneWay                          Vec2    `lockstep:"added"` // of length 1, or zero
	SurfaceSpeed, RollingResistance float32 `lockstep:"added"`
}

// shapeRecord is all zero in a vacant slot.
type shapeRecord struct {
	Generation                     uint32
	Body                           uint32
	Flags                          uint32
	Filter                         Filter
	Density, Friction, Restitution float32
	Outline                        geom.Outline
	Tag                            uint64
}

// The bits of shapeRecord.Flags.
const (
	sensor = 1 << iota
	reported
	hasSurface
	allShapeFlags = sensor | reported | hasSurface
)

const defaultFriction = 0.6

func (def ShapeDef) record(c *checker) shapeRecord {
	s := shapeRecord{
		Flags: flag(def.Sensor, sensor) | flag(def.Events, reported), Filter: def.Filter, Tag: def.Tag,
		Density: cmp.Or(def.Density, 1), Friction: valueOr(def.Friction, defaultFriction), Restitution: def.Restitution,
	}
	s.checkMaterial(c)
	return s
}

func (s *shapeRecord) checkMaterial(c *checker) {
	c.between("Density", s.Density, 1/maxFactor, maxFactor)
	c.between("Friction", s.Friction, 0, maxFactor)
	c.between("Restitution", s.Restitution, 0, 1)
}

// AddShape attaches a shape to a body, and works out the body's mass again.
func (w *World) AddShape(body BodyID, g Geometry, def ShapeDef) (ShapeID, error) {
	var c checker
	var id [1]ShapeID
	w.addShapes(&c, id[:], body, []geom.Outline{outlineOf(&c, g)}, def)
	return id[0], c.err
}

// AddChain attaches a shape for each segment of a chain to a static or kinematic body.
func (w *World) AddChain(body BodyID, chain Chain, def ShapeDef) ([]ShapeID, error) {
	var c checker
	outlines := chain.outlines(&c)
	ids := make([]ShapeID, len(outlines))
	if w.addShapes(&c, ids, body, outlines, def); c.err != nil {
		return nil, c.err
	}
	return ids, nil
}

// addShapes does nothing if c has or gets a fault.
func (w *World) addShapes(c *checker, ids []ShapeID, body BodyID, outlines []geom.Outline, def ShapeDef) {
	b, err := w.body(body)
	if c.err = cmp.Or(err, c.err); c.err != nil {
		return
	}
	s, options := def.record(c), def.surface(c)
	checkCarrier(c, b.Type, &outlines[0])
	if c.room(w.stored.ShapesMade, len(outlines), "shapes"); c.err != nil {
		return
	}
	for i := range outlines {
		w.stored.ShapesMade++
		s.Generation, s.Body, s.Outline = w.stored.ShapesMade, body.Index, outlines[i]
		slot := occupy(&w.stored.Shapes, &w.freeShapes, s)
		w.setSurface(slot, options)
		w.attachShape(slot)
		ids[i] = w.shapeID(slot)
	}
	if !def.Sensor {
		w.updateMass(body.Index)
	}
}

func (w *World) attachShape(slot uint32) {
	s := &w.stored.Shapes[slot]
	b := &w.stored.Bodies[s.Body]
	w.broad.insert(slot, s.Body, s.Outline.Bounds(b.Position, b.Rotation), b.Type == Static)
	w.broad.proxies[slot].nextShape, w.links[s.Body].firstShape = w.links[s.Body].firstShape, slot
}

// RemoveShape removes a shape from its body, and wakes what it touched.
func (w *World) RemoveShape(id ShapeID) error {
	s, err := w.shape(id)
	if err != nil {
		return err
	}
	body, solid := s.Body, s.Flags&sensor == 0
	for index := range w.contacts.of(s.Generation) {
		w.dropContact(index)
	}
	w.removeShape(id.Index)
	if solid {
		w.updateMass(body)
	}
	return nil
}

func (w *World) removeShape(slot uint32) {
	at := &w.links[w.stored.Shapes[slot].Body].firstShape
	for *at != slot {
		at = &w.broad.proxies[*at].nextShape
	}
	*at = w.broad.proxies[slot].nextShape
	w.broad.remove(slot)
	w.stored.Shapes[slot] = shapeRecord{}
	w.freeShapes.release(slot)
}

// SetFilter changes which shapes a shape meets, from the next step on.
func (w *World) SetFilter(id ShapeID, f Filter) error {
	s, err := w.shape(id)
	if err == nil {
		s.Filter = f
		w.broad.refresh(id.Index)
	}
	return err
}

// SetSurface changes a shape's friction and restitution, and wakes what it touches.
func (w *World) SetSurface(id ShapeID, friction, restitution float32) error {
	s, err := w.shape(id)
	if err != nil || s.Friction == friction && s.Restitution == restitution {
		return err
	}
	var c checker
	changed := *s
	changed.Friction, changed.Restitution = friction, restitution
	if changed.checkMaterial(&c); c.err != nil {
		return c.err
	}
	*s = changed
	w.disturbShape(s)
	return nil
}

// Shape returns a shape's description.
func (w *World) Shape(id ShapeID) (Shape, error) {
	s, err := w.shape(id)
	if err != nil {
		return Shape{}, err
	}
	options := w.surfaceOf(id.Index)
	return Shape{
		Body: w.bodyID(s.Body), Geometry: geometryOf(&s.Outline), Filter: s.Filter, Tag: s.Tag,
		Density: s.Density, Friction: s.Friction, Restitution: s.Restitution,
		Sensor: s.Flags&sensor != 0, Events: s.Flags&reported != 0,
		OneWay: options.solidSide, SurfaceSpeed: options.speed, RollingResistance: options.rolling,
	}, nil
}

// Shapes ranges over a body's shapes from oldest to newest; a stale id has none. The loop may add and remove shapes.
func (w *World) Shapes(body BodyID) iter.Seq2[ShapeID, Shape] {
	return func(yield func(ShapeID, Shape) bool) {
		if _, err := w.body(body); err != nil {
			return
		}
		ids := make([]ShapeID, 0, 8)
		for slot := range w.shapesOf(body.Index) {
			ids = append(ids, w.shapeID(slot))
		}
		for _, id := range slices.Backward(ids) {
			if s, err := w.Shape(id); err == nil && !yield(id, s) {
				return
			}
		}
	}
}

func (w *World) shapesOf(body uint32) iter.Seq2[uint32, *shapeRecord] {
	return w.shapesWithout(0, body)
}

func (w *World) solidShapes(body uint32) iter.Seq2[uint32, *shapeRecord] {
	return w.shapesWithout(sensor, body)
}

func (w *World) shapesWithout(flags, body uint32) iter.Seq2[uint32, *shapeRecord] {
	return func(yield func(uint32, *shapeRecord) bool) {
		for slot := w.links[body].firstShape; slot != none; slot = w.broad.proxies[slot].nextShape {
			if s := &w.stored.Shapes[slot]; s.Flags&flags == 0 && !yield(slot, s) {
				return
			}
		}
	}
}

func (w *World) shapeID(slot uint32) ShapeID { return ShapeID{slot, w.stored.Shapes[slot].Generation} }

func (w *World) shape(id ShapeID) (*shapeRecord, error) {
	if id.Generation == 0 || id.Index >= uint32(len(w.stored.Shapes)) || w.shapeID(id.Index) != id {
		return nil, stale("shape", id.Index, id.Generation)
	}
	return &w.stored.Shapes[id.Index], nil
}
