package physics

import "github.com/lockstep/lockstep/physics/internal/geom"

const (
	arrowLength = 0.4
	arrowLift   = 0.1 // of a conveyor's arrow off its surface
)

func (w *World) drawSurface(p pen, shape uint32) {
	s := w.surfaceOf(shape)
	if s.solidSide == (Vec2{}) && s.speed == 0 {
		return
	}
	var hull geom.Hull
	center := w.place(&hull, shape)
	if s.solidSide != (Vec2{}) {
		side := w.stored.Bodies[w.stored.Shapes[shape].Body].Rotation.Apply(s.solidSide)
		tail := center.Add(surfaceTowards(&hull, side))
		p.arrow(OneWayPart, tail, tail.AddScaled(side, arrowLength))
	}
	if s.speed == 0 {
		return
	}
	run := func(point, normal Vec2, length float32) {
		middle := center.Add(point).AddScaled(normal, hull.Radius+arrowLift)
		half := normal.Perp().Scale(float32(-sign(s.speed) * min(length, arrowLength) / 2))
		p.arrow(ConveyorPart, middle.Sub(half), middle.Add(half))
	}
	if hull.Kind == geom.Circle {
		run(hull.Points[0], Vec2{Y: 1}, arrowLength)
		run(hull.Points[0], Vec2{Y: -1}, arrowLength)
		return
	}
	for i, from := range hull.Points[:hull.Count] {
		// Only the second face of a chain's segment collides.
		if to := hull.Points[(i+1)%hull.Count]; hull.Kind != geom.Link || i == 1 {
			run(from.Lerp(to, 0.5), hull.Normals[i], from.Dist(to))
		}
	}
}

// surfaceTowards returns where a line from the middle of a hull leaves it in a direction.
func surfaceTowards(hull *geom.Hull, direction Vec2) Vec2 {
	var middle Vec2
	for _, point := range hull.Points[:hull.Count] {
		middle = middle.Add(point)
	}
	middle = middle.Div(float32(hull.Count))
	outside := middle.AddScaled(direction, hull.Width(direction)+1)
	if fraction, _, hit := hull.CastRay(outside, middle.Sub(outside)); hit {
		return outside.Lerp(middle, fraction)
	}
	return middle
}

func (p pen) arrow(part Part, tail, tip Vec2) {
	back := tail.Sub(tip).Scale(0.3)
	p.draw(part, 0, tail, tip)
	p.draw(part, 0, tip, tip.Add(back).AddScaled(back.Perp(), 0.6))
	p.draw(part, 0, tip, tip.Add(back).AddScaled(back.Perp(), -0.6))
}
