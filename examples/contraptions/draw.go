package contraptions

import (
	"image"
	"image/color"
	"slices"

	"github.com/lockstep/lockstep/physics"
)

const pixelsPerMetre = 40

// draw is a Painter with no graphics library, for reports.
func draw(w *World) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, Width*pixelsPerMetre/100, Height*pixelsPerMetre/100))
	picture.Pix = slices.Repeat([]byte{Paper.R, Paper.G, Paper.B, 255}, len(picture.Pix)/4)
	paint := func(c color.NRGBA, radius float32, points ...physics.Vec2) { fill(picture, c, radius, points) }
	PaintRoom(paint, w.Goal)
	for i := range w.Pieces {
		p := &w.Pieces[i]
		p.Paint(paint, w.Pose(p), float32(w.Tick)/TickRate)
	}
	return picture
}

func fill(picture *image.NRGBA, c color.NRGBA, radius float32, points []physics.Vec2) {
	var box image.Rectangle
	for _, p := range points {
		pixel := image.Pt(int(p.X*pixelsPerMetre), picture.Rect.Max.Y-int(p.Y*pixelsPerMetre))
		box = box.Union(image.Rectangle{pixel, pixel}.Inset(-2 - int(radius*pixelsPerMetre)))
	}
	box = box.Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			at := physics.Vec2{X: float32(x), Y: float32(picture.Rect.Max.Y - y)}.Div(pixelsPerMetre)
			weight := int(float32(c.A) * min(1, 0.5+float32((radius-distance(at, points))*pixelsPerMetre)))
			pixel := picture.Pix[picture.PixOffset(x, y):]
			for i, value := range [...]uint8{c.R, c.G, c.B} {
				pixel[i] += uint8((int(value) - int(pixel[i])) * max(0, weight) / 255)
			}
		}
	}
}

// distance returns how far a point is from a convex polygon, which is negative inside it.
func distance(at physics.Vec2, points []physics.Vec2) float32 {
	nearest, onLeft := at.Dist(points[0]), 0
	for i, a := range points {
		edge := points[(i+1)%len(points)].Sub(a)
		if length := edge.LenSq(); length > 0 {
			nearest = min(nearest, at.Dist(a.AddScaled(edge, min(max(at.Sub(a).Dot(edge)/length, 0), 1))))
		}
		if edge.Cross(at.Sub(a)) > 0 {
			onLeft++
		}
	}
	if len(points) > 2 && onLeft%len(points) == 0 {
		return -nearest
	}
	return nearest
}
