package solver

import "github.com/lockstep/lockstep/physics/internal/geom"

// Contact is a pair of shapes that touch or nearly do. It is part of the world's stored form.
type Contact struct {
	ShapeA, ShapeB uint32 // A is the older
	BodyA, BodyB   uint32
	Touching       uint32        // Apart, Touching, Passing or Dropping
	Manifold       geom.Manifold // empty for a sensor
	Impulses       Impulses
}

// The values of Contact.Touching.
const (
	Apart    = iota
	Touching // from its Begin event to its End event
	Passing  // through a one-way shape, until it is clear on the solid side
	Dropping // from the solid side of a one-way shape, until it is through, or has sunk in and is rising again
)

// IsSolid reports whether the contact holds its bodies apart.
func (c *Contact) IsSolid() bool { return c.Manifold.Count > 0 && c.Touching <= Touching }

// Impulses is what a contact needed in the last substep.
type Impulses struct {
	Normal  [2]float32 // with one point, the second is the impulse against rolling
	Tangent float32
}

// Inherit moves the impulses from the points that had two features to the same points of the present manifold.
func (c *Contact) Inherit(first, second uint32) {
	m := &c.Manifold
	old := c.Impulses
	c.Impulses = Impulses{}
	for i := range m.Count {
		switch m.Points[i].Feature {
		case first:
			c.Impulses.Normal[i], c.Impulses.Tangent = old.Normal[0], old.Tangent
		case second:
			c.Impulses.Normal[i], c.Impulses.Tangent = old.Normal[1], old.Tangent
		}
	}
}
