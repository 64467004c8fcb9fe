package contraptions

import (
	"image/color"
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

// A Painter fills all that lies within a radius of some points, in metres: a disc around one, a line through two,
// or a convex polygon. That is all that a front end has to provide.
type Painter func(paint color.NRGBA, radius float32, points ...physics.Vec2)

// Paper is the colour of the room.
var Paper = color.NRGBA{24, 48, 84, 255}

var (
	gridColor     = color.NRGBA{36, 63, 102, 255}
	goalColor     = color.NRGBA{110, 230, 160, 255}
	fixedColor    = color.NRGBA{128, 148, 180, 255}
	woodColor     = color.NRGBA{226, 168, 98, 255}
	steelColor    = color.NRGBA{206, 216, 230, 255}
	ivoryColor    = color.NRGBA{246, 242, 230, 255}
	inkColor      = color.NRGBA{30, 38, 56, 255}
	starColor     = color.NRGBA{255, 208, 60, 255}
	ballColor     = color.NRGBA{84, 196, 236, 255}
	starBallColor = color.NRGBA{126, 84, 224, 255}
	redColor      = color.NRGBA{244, 96, 110, 255}
)

func faded(c color.NRGBA, opacity uint8) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, opacity} }

func (p Pose) box(halfWidth, halfHeight float32) []physics.Vec2 {
	return []physics.Vec2{p.world(-halfWidth, -halfHeight), p.world(halfWidth, -halfHeight), p.world(halfWidth, halfHeight), p.world(-halfWidth, halfHeight)}
}

// PaintRoom paints what lies behind the parts, on [Paper].
func PaintRoom(paint Painter, goal Goal) {
	for x := int32(100); x < Width; x += 100 {
		paint(gridColor, 0.01, physics.Vec2{X: metres(x)}, physics.Vec2{X: metres(x), Y: Height / 100})
	}
	for y := int32(100); y < Height; y += 100 {
		paint(gridColor, 0.01, physics.Vec2{Y: metres(y)}, physics.Vec2{X: Width / 100, Y: metres(y)})
	}
	if low, high := goal.corners(); goal.Kind == Reach {
		corners := []physics.Vec2{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}
		paint(faded(goalColor, 50), 0, corners...)
		for i, corner := range corners {
			paint(goalColor, 0.02, corner, corners[(i+1)%4])
		}
		paintStar(paint, goalColor, Pose{At: low.Lerp(high, 0.5)}, 0.28)
	}
}

// Paint paints the piece at a pose. seconds is the time in the match, which turns the fans and bursts the balloons.
func (p *Piece) Paint(paint Painter, pose Pose, seconds float32) {
	half := p.half()
	if since := seconds - float32(p.GoneAt)/TickRate; p.GoneAt > 0 && since >= 0 {
		if p.Kind == Balloon {
			paintBurst(paint, pose, half, since)
		}
		return
	}
	switch p.Kind {
	case Plank:
		wood := fixedColor
		if p.Placed {
			wood = woodColor
		}
		paint(wood, 0.03, pose.box(half-0.03, thickness/2-0.03)...)
		paint(inkColor, 0.03, pose.world(0.15-half, 0))
		paint(inkColor, 0.03, pose.world(half-0.15, 0))
	case Seesaw:
		paint(fixedColor, 0.03, pose.At, pose.At.Add(physics.Vec2{X: -0.35, Y: -seesawStand}), pose.At.Add(physics.Vec2{X: 0.35, Y: -seesawStand}))
		paint(woodColor, 0.03, pose.box(half-0.03, thickness/2-0.03)...)
		paint(inkColor, 0.05, pose.At)
	case Ball:
		if p.Star {
			paint(starBallColor, half, pose.At)
		} else {
			paint(ballColor, half, pose.At)
			paint(ivoryColor, half/7, pose.world(-half/1.3, 0), pose.world(half/1.3, 0))
		}
	case Domino:
		paint(ivoryColor, 0.02, pose.box(thickness/2-0.02, half-0.02)...)
		paint(inkColor, 0.04, pose.world(0, half/1.6))
		paint(inkColor, 0.04, pose.world(0, -half/1.6))
	case Balloon:
		paint(redColor, 0.02, pose.world(0, 0.05-half), pose.world(-0.07, -0.09-half), pose.world(0.07, -0.09-half))
		paint(redColor, half, pose.At)
		paint(faded(ivoryColor, 150), half/9, pose.world(-half/1.6, half/3), pose.world(-half/2.6, half/1.7))
	case Spike:
		points := spikePoints(half)
		paint(steelColor, 0, pose.world(points[0].X, points[0].Y), pose.world(points[1].X, points[1].Y), pose.world(0, half))
		paint(fixedColor, 0, pose.world(0, -half), pose.world(points[1].X, points[1].Y), pose.world(0, half))
	case Fan:
		paintFan(paint, pose, half, seconds)
	case Rope:
		paintRope(paint, pose, 2*half)
	}
	if p.Star {
		paintStar(paint, starColor, pose, min(0.22, half/1.1))
	}
}

func paintBurst(paint Painter, pose Pose, radius, since float32) {
	const lasts, shreds = 0.25, 10
	left := 1 - float32(since/lasts)
	for i := 0; i < shreds && left > 0; i++ {
		pose.Angle += 2 * math.Pi / shreds
		paint(faded(redColor, uint8(255*left)), radius*left*left/2, pose.world(radius*(3-float32(2.5*left)), 0))
	}
}

func paintStar(paint Painter, c color.NRGBA, pose Pose, radius float32) {
	for range 5 {
		paint(c, 0, pose.world(0, radius), pose.world(-radius/3, 0), pose.world(radius/3, 0))
		pose.Angle += 2 * math.Pi / 5
	}
}

func paintFan(paint Painter, pose Pose, half, seconds float32) {
	for i := range 9 {
		travelled := float32(seconds*0.6) + float32(float32(i)*0.37)
		share := travelled - float32(int32(travelled))
		x, y := 0.4+float32(share*(fanReach-1)), float32(i%3-1)*(fanWidth/3)
		paint(faded(ivoryColor, uint8(160*(1-share))), 0.025, pose.world(x, y), pose.world(x+0.5, y))
	}
	paint(fixedColor, 0.06, pose.box(thickness-0.06, half-0.06)...)
	blade := (half - 0.1) * f32.Cos(seconds*25)
	paint(ivoryColor, 0.05, pose.world(0.08, -blade), pose.world(0.08, blade))
	paint(inkColor, 0.07, pose.world(-0.08, 0), pose.world(0.08, 0))
}

// paintRope lets a slack rope sag by about as much as its spare length allows.
func paintRope(paint Painter, pose Pose, length float32) {
	const links = 12
	sag := float32(math.Sqrt(float64(max(0, length-pose.Span)*length))) / 2
	from := pose.world(-pose.Span/2, 0)
	paint(woodColor, 0.07, from)
	for i := 1; i <= links; i++ {
		to := pose.world(pose.Span*float32(2*i-links)/(2*links), 0)
		to = to.AddScaled(physics.Vec2{Y: -sag}, float32(4*i*(links-i))/(links*links))
		paint(woodColor, 0.025, from, to)
		from = to
	}
	paint(woodColor, 0.07, from)
}
