// Package picture draws a physics world to an image, for a game's Draw hook, a report or a test.
// The same world gives the same pixels on every CPU.
package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"

	"github.com/lockstep/lockstep/physics"
)

// View says what a picture shows. The zero View shows all of the world in 800 by 600 pixels, with Y up.
type View struct {
	Width, Height  int          // in pixels, each from 1 to 8,192; 0 means 800 and 600
	Center         physics.Vec2 // of the picture, in the world
	PixelsPerMetre float32      // 0 chooses this and the Center so that all of the world fits
	YDown          bool
}

const maxSide = 8192

// Canvas is a [physics.Drawer] that paints on an image.
type Canvas struct {
	Image *image.RGBA
	view  View
}

// New draws a world on a canvas, to which a game can then add things of its own, such as its movers.
func New(w *physics.World, v View) *Canvas {
	v.Width, v.Height = max(1, min(cmp.Or(v.Width, 800), maxSide)), max(1, min(cmp.Or(v.Height, 600), maxSide))
	if !(v.PixelsPerMetre > 0) {
		var e extent
		w.Draw(&e)
		size := e.high.Sub(e.low)
		v.Center = e.low.Lerp(e.high, 0.5)
		v.PixelsPerMetre = 0.95 * min(float32(v.Width)/max(size.X, 0.01), float32(v.Height)/max(size.Y, 0.01))
	}
	c := &Canvas{image.NewRGBA(image.Rect(0, 0, v.Width, v.Height)), v}
	draw.Draw(c.Image, c.Image.Rect, image.White, image.Point{}, draw.Src)
	w.Draw(c)
	return c
}

// extent is a Drawer that only measures.
type extent struct {
	low, high physics.Vec2
	started   bool
}

func (e *extent) Draw(_ physics.Part, points []physics.Vec2, radius float32) {
	for _, p := range points {
		if !e.started {
			e.low, e.high, e.started = p, p, true
		}
		e.low = physics.Vec2{X: min(e.low.X, p.X-radius), Y: min(e.low.Y, p.Y-radius)}
		e.high = physics.Vec2{X: max(e.high.X, p.X+radius), Y: max(e.high.Y, p.Y+radius)}
	}
}

func ink(part physics.Part) color.NRGBA {
	switch part {
	case physics.StaticPart:
		return color.NRGBA{40, 40, 40, 255}
	case physics.KinematicPart:
		return color.NRGBA{140, 70, 190, 255}
	case physics.AwakePart, physics.SpokePart:
		return color.NRGBA{200, 60, 30, 255}
	case physics.AsleepPart:
		return color.NRGBA{60, 100, 220, 255}
	case physics.SensorPart:
		return color.NRGBA{220, 170, 0, 255}
	case physics.OneWayPart:
		return color.NRGBA{230, 40, 160, 255}
	case physics.ConveyorPart:
		return color.NRGBA{240, 120, 0, 255}
	case physics.JointPart:
		return color.NRGBA{30, 160, 60, 255}
	}
	return color.NRGBA{0, 170, 190, 255}
}

// Draw paints a part in its usual colour.
func (c *Canvas) Draw(part physics.Part, points []physics.Vec2, radius float32) {
	c.Paint(ink(part), points, radius)
}

// Paint outlines and tints all that is within a radius of a point, a line, or a convex polygon.
// A point with no radius is a dot.
func (c *Canvas) Paint(paint color.NRGBA, points []physics.Vec2, radius float32) {
	pixels := make([]physics.Vec2, 0, 8)
	for _, p := range points {
		p = p.Sub(c.view.Center).Scale(c.view.PixelsPerMetre)
		if !c.view.YDown {
			p.Y = -p.Y
		}
		pixels = append(pixels, p.AddScaled(physics.Vec2{X: float32(c.view.Width), Y: float32(c.view.Height)}, 0.5))
	}
	if radius = float32(radius * c.view.PixelsPerMetre); len(points) == 1 && radius == 0 {
		radius = 1
	}
	fill(c.Image, paint, pixels, radius)
}
