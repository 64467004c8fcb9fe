package main

import (
	"image/color"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/physics"
)

const pixelsPerMetre = 56

var roomBox = box{148, barHeight + 6, contraptions.Width * pixelsPerMetre / 100, contraptions.Height * pixelsPerMetre / 100}

// painter draws metres at a scale, with Y up from an origin on the screen.
func painter(c *canvas, origin vec, scale float32, tint func(color.NRGBA) color.NRGBA) contraptions.Painter {
	var buffer []vec
	return func(paint color.NRGBA, radius float32, points ...physics.Vec2) {
		buffer = buffer[:0]
		for _, p := range points {
			buffer = append(buffer, vec{X: origin.X + p.X*scale, Y: origin.Y - p.Y*scale})
		}
		if tint != nil {
			paint = tint(paint)
		}
		c.shape(paint, radius*scale, buffer...)
	}
}

var roomOrigin = vec{X: roomBox.x, Y: roomBox.y + roomBox.h}

func drawRoom(c *canvas, goal contraptions.Goal) contraptions.Painter {
	c.panel(contraptions.Paper, roomBox, 0)
	paint := painter(c.clipped(roomBox), roomOrigin, pixelsPerMetre, nil)
	contraptions.PaintRoom(paint, goal)
	return paint
}

// roomView blends each piece by its index, so a balloon that pops disturbs no other.
type roomView struct {
	poses *loop.Interpolator[int, contraptions.Pose]
}

func newRoomView() roomView {
	return roomView{loop.NewInterpolator[int](func(from, to contraptions.Pose, fraction float64) contraptions.Pose {
		return contraptions.Pose{
			At: from.At.Lerp(to.At, float32(fraction)), Angle: loop.LerpAngle(from.Angle, to.Angle, fraction), Span: loop.Lerp(from.Span, to.Span, fraction),
		}
	})}
}

func (v roomView) record(w *contraptions.World) {
	v.poses.Begin()
	for i := range w.Pieces {
		v.poses.Set(i, w.Pose(&w.Pieces[i]))
	}
}

func (v roomView) cut() { v.poses.Cut() }

func (v roomView) draw(c *canvas, w *contraptions.World, fraction float64) {
	paint, seconds := drawRoom(c, w.Goal), (float64(w.Tick-1)+fraction)/contraptions.TickRate
	for sample := range v.poses.All(fraction) {
		w.Pieces[sample.ID].Paint(paint, sample.Value, float32(max(seconds, 0)))
	}
}
