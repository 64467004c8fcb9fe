package picture

import (
	"image"
	"image/color"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// tint is the opacity of a shape's inside.
const tint = 0.25

// fill shades each pixel by its distance from the shape's surface, which smooths the edges and treats all shapes alike.
func fill(img *image.RGBA, paint color.NRGBA, points []physics.Vec2, radius float32) {
	var e extent
	e.Draw(0, points, radius+1)
	left, right := column(e.low.X, img.Rect.Dx()), column(e.high.X+1, img.Rect.Dx())
	for y := column(e.low.Y, img.Rect.Dy()); y < column(e.high.Y+1, img.Rect.Dy()) && e.started; y++ {
		for x := left; x < right; {
			d := distance(points, physics.Vec2{X: float32(x) + 0.5, Y: float32(y) + 0.5}) - radius
			opacity := 1 - geom.Abs(d)
			if d < 0 {
				opacity = max(opacity, tint)
			}
			// No pixel nearer than that distance can be on the outline.
			end := min(right, x+max(1, column(geom.Abs(d)-1, maxSide)))
			for ; x < end && opacity > 0; x++ {
				blend(img.Pix[img.PixOffset(x, y):], paint, uint32(opacity*float32(paint.A)))
			}
			x = end
		}
	}
}

// column holds a coordinate to an image, whatever number it is.
func column(x float32, size int) int {
	if !(x > 0) {
		return 0
	}
	return int(min(x, float32(size)))
}

func blend(pixel []uint8, paint color.NRGBA, opacity uint32) {
	for i, channel := range [...]uint8{paint.R, paint.G, paint.B} {
		pixel[i] = uint8((uint32(pixel[i])*(255-opacity) + uint32(channel)*opacity) / 255)
	}
}

// distance is negative inside a polygon.
func distance(points []physics.Vec2, p physics.Vec2) float32 {
	least, onLeft := p.DistSq(points[0]), 0
	for i, from := range points {
		edge, to := points[(i+1)%len(points)].Sub(from), p.Sub(from)
		if square := edge.LenSq(); square > 0 {
			least = min(least, to.DistSq(edge.Scale(max(0, min(1, to.Dot(edge)/square)))))
		}
		if edge.Cross(to) > 0 {
			onLeft++
		}
	}
	if len(points) > 2 && (onLeft == 0 || onLeft == len(points)) {
		return -geom.Sqrt(least)
	}
	return geom.Sqrt(least)
}
