package physics

import (
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// Drawer shows a world for debugging. Package picture has one that makes an image.
type Drawer interface {
	// Draw is given all that is within a radius of one point, of a line between two, or of a convex polygon,
	// in the world's coordinates. It must not keep the slice.
	Draw(part Part, points []Vec2, radius float32)
}

// Part says what a Drawer is given.
type Part uint8

// The parts.
const (
	StaticPart Part = iota
	KinematicPart
	AwakePart
	AsleepPart
	SensorPart
	SpokePart    // a line from the center of a circle to its rim, which shows it turn
	JointPart    // an anchor, or a line that ties anchors to each other and to their bodies
	ContactPart  // a point where shapes touch, or the normal there
	OneWayPart   // a line of an arrow that points out of the solid side of a one-way shape
	ConveyorPart // a line of an arrow beside a conveyor, which points the way that its surface runs
)

// Draw gives a Drawer every shape with its arrows, then every joint, then every contact that touches.
func (w *World) Draw(d Drawer) {
	p := pen{to: d, points: make([]Vec2, 0, geom.MaxPoints)}
	for i := range w.stored.Shapes {
		if s := &w.stored.Shapes[i]; s.Generation != 0 {
			p.shape(s, &w.stored.Bodies[s.Body])
			w.drawSurface(p, uint32(i))
		}
	}
	for id, j := range w.Joints() {
		p.joint(j, &w.stored.Joints[id.Index], w.stored.Bodies)
	}
	for _, c := range w.contacts.list.Items() {
		if isDropped(c) || c.Touching != solver.Touching {
			continue
		}
		for _, point := range c.Manifold.Points[:c.Manifold.Count] {
			if at := w.stored.Bodies[c.BodyA].Center.Add(point.Anchor); point.Gap <= geom.Margin {
				p.draw(ContactPart, 0, at)
				p.draw(ContactPart, 0, at, at.AddScaled(c.Manifold.Normal, normalLength))
			}
		}
	}
}

const normalLength = 0.2

type pen struct {
	to     Drawer
	points []Vec2
}

func (p pen) draw(part Part, radius float32, points ...Vec2) {
	p.to.Draw(part, append(p.points, points...), radius)
}

func (p pen) shape(s *shapeRecord, b *bodyRecord) {
	part := AsleepPart
	switch {
	case s.Flags&sensor != 0:
		part = SensorPart
	case b.Type == Static:
		part = StaticPart
	case b.Type == Kinematic:
		part = KinematicPart
	case b.isAwake():
		part = AwakePart
	}
	o, body := s.Outline, b.public()
	for i, point := range o.Points[:o.Count] {
		o.Points[i] = body.WorldPoint(point)
	}
	p.draw(part, o.Radius, o.Points[:o.Count]...)
	if o.Kind == geom.Circle && b.Type != Static && part != SensorPart {
		p.draw(SpokePart, 0, o.Points[0], o.Points[0].Add(b.Rotation.Apply(Vec2{X: o.Radius})))
	}
}

func (p pen) joint(j Joint, record *solver.Joint, bodies []bodyRecord) {
	if record.Kind == solver.Pulley {
		p.draw(JointPart, 0, j.AnchorA, record.WheelA)
		p.draw(JointPart, 0, record.WheelA, record.WheelB)
		p.draw(JointPart, 0, record.WheelB, j.AnchorB)
	} else {
		p.draw(JointPart, 0, j.AnchorA, j.AnchorB)
	}
	p.anchor(j.AnchorA, &bodies[record.BodyA])
	p.anchor(j.AnchorB, &bodies[record.BodyB])
}

func (p pen) anchor(at Vec2, b *bodyRecord) {
	if p.draw(JointPart, 0, at); b.Type == Dynamic {
		p.draw(JointPart, 0, b.Center, at)
	}
}
