package motes

import (
	"image"
	"image/color"
	"math"

	"github.com/lockstep/lockstep/dmath"
)

// canvas paints smooth shapes on an opaque image, in pixels.
type canvas struct{ *image.RGBA }

// disc paints a disc whose opacity runs from centre in its middle to rim at its edge.
func (c canvas) disc(at dmath.Vec2, radius float64, paint color.RGBA, centre, rim float64) {
	box := image.Rect(int(at.X-radius)-1, int(at.Y-radius)-1, int(at.X+radius)+2, int(at.Y+radius)+2).Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			distance := dmath.Vec2{X: float64(x), Y: float64(y)}.Dist(at)
			if cover := min(radius+0.5-distance, 1); cover > 0 {
				out := min(distance/radius, 1)
				c.blend(x, y, paint, cover*(centre+float64((rim-centre)*out*out)))
			}
		}
	}
}

// glow paints a halo that fades to nothing at radius.
func (c canvas) glow(at dmath.Vec2, radius float64, paint color.RGBA) {
	c.disc(at, radius, paint, 0.16, 0)
	c.disc(at, float64(radius*0.6), paint, 0.3, 0)
}

// arc paints a share of a circle, clockwise from the top.
func (c canvas) arc(at dmath.Vec2, radius, share float64, paint color.RGBA) {
	for along := 0.0; along < share*2*math.Pi*radius; along++ {
		c.disc(at.AddScaled(direction(along/radius-math.Pi/2), radius), 1.2, paint, 1, 1)
	}
}

func (c canvas) fill(box image.Rectangle, paint color.RGBA) {
	box = box.Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := c.Pix[c.PixOffset(box.Min.X, y):c.PixOffset(box.Max.X, y)]
		for done := copy(row, []byte{paint.R, paint.G, paint.B, 255}); done < len(row); {
			done += copy(row[done:], row[:done])
		}
	}
}

func (c canvas) blend(x, y int, paint color.RGBA, opacity float64) {
	weight := int(opacity * 256)
	pixel := c.Pix[c.PixOffset(x, y):]
	for i, value := range [...]uint8{paint.R, paint.G, paint.B} {
		pixel[i] = uint8((int(pixel[i])*(256-weight) + int(value)*weight) >> 8)
	}
}
