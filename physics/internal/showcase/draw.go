package showcase

import (
	"image"
	"image/color"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

const (
	imageWidth, imageHeight = 840, 480
	pixelsPerMetre          = 20
)

type pen struct {
	image *image.Paletted
	ink   uint8
}

const (
	staticInk = iota + 1
	awakeInk
	asleepInk
	jointInk
)

func draw(s *State) image.Image {
	p := pen{image: image.NewPaletted(image.Rect(0, 0, imageWidth, imageHeight), color.Palette{
		color.White, color.Black, color.RGBA{200, 60, 30, 255}, color.RGBA{60, 100, 220, 255}, color.RGBA{30, 160, 60, 255},
	})}
	for id, body := range s.World.Bodies() {
		switch {
		case body.Type == physics.Static:
			p.ink = staticInk
		case body.Awake:
			p.ink = awakeInk
		default:
			p.ink = asleepInk
		}
		for _, shape := range s.World.Shapes(id) {
			switch g := shape.Geometry.(type) {
			case physics.Circle:
				p.outline(body, g.Radius, g.Center)
			case physics.Capsule:
				p.outline(body, g.Radius, g.A, g.B)
			case physics.Segment:
				p.outline(body, 0, g.A, g.B)
			case physics.Polygon:
				p.outline(body, g.Radius, g.Points...)
			}
		}
	}
	p.ink = jointInk
	for _, j := range s.World.Joints() {
		p.line(j.AnchorA, j.AnchorB)
	}
	return p.image
}

// outline joins the points of a rounded hull that lie furthest in each of many directions.
func (p pen) outline(body physics.Body, radius float32, points ...physics.Vec2) {
	const directions = 32
	var previous physics.Vec2
	turn, direction := f32.NewRot(6.2831853/directions), at(0.995, 0.1)
	for i := range directions + 1 {
		furthest := points[0]
		for _, point := range points {
			if point.Dot(direction) > furthest.Dot(direction) {
				furthest = point
			}
		}
		point := body.WorldPoint(furthest.AddScaled(direction, radius))
		if i > 0 {
			p.line(previous, point)
		}
		previous, direction = point, turn.Apply(direction)
	}
}

func (p pen) line(from, to physics.Vec2) {
	dots := 1 + int32(min(from.Dist(to), 100)*pixelsPerMetre)
	for i := range dots + 1 {
		dot := from.Lerp(to, float32(i)/float32(dots)).Scale(pixelsPerMetre)
		if dot.LenSq() < 1e8 {
			p.image.SetColorIndex(imageWidth/2+int(dot.X), imageHeight-3*pixelsPerMetre-int(dot.Y), p.ink)
		}
	}
}
