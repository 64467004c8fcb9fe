package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/physics"
)

const ledgesScale = 35 // pixels to a metre

var ledgesColors = map[uint64]color.NRGBA{
	ledges.RockTag: hoverColor, ledges.LedgeTag: dimColor, ledges.BeltTag: goodColor,
	ledges.CrateTag: {190, 140, 90, 255}, ledges.BuggyTag: accentColor, ledges.ShotTag: textColor,
}

type ledgesView struct {
	slot    int
	players roster
	bodies  *loop.Smoother[physics.BodyID, physics.Body]

	blueAndRed bool // the players chose no colours, so they have those of the rules
}

func newLedgesView(slot int, players roster) *ledgesView {
	const respawn = 3 // nothing moves this far in a tick
	blend := func(from, to physics.Body, fraction float64) physics.Body {
		if from.Position.Dist(to.Position) < respawn {
			to.Position = from.Position.Lerp(to.Position, float32(fraction))
		}
		return to
	}
	return &ledgesView{slot: slot, players: players, bodies: loop.NewSmoother[physics.BodyID](blend, loop.Smoothing[physics.Body]{
		Snap:     respawn,
		Distance: func(wrong, right physics.Body) float64 { return float64(wrong.Position.Dist(right.Position)) },
		Shift: func(b, wrong, right physics.Body, share float64) physics.Body {
			b.Position = b.Position.AddScaled(wrong.Position.Sub(right.Position), float32(share))
			return b
		},
	})}
}

func (v *ledgesView) rewind(ticks int) { v.bodies.Rewind(ticks) }
func (v *ledgesView) cut()             { v.bodies.Cut() }

func (v *ledgesView) record(w *ledges.World) {
	v.bodies.Begin()
	for id, body := range w.Physics.Bodies() {
		v.bodies.Set(id, body)
	}
}

func (v *ledgesView) draw(c *canvas, w *ledges.World, fraction float64) {
	origin := stage.centre().Add(vec{Y: ledges.Height / 2 * ledgesScale})
	paint := painter(c.clipped(stage), origin, ledgesScale, nil)
	for sample := range v.bodies.All(fraction) {
		for _, shape := range w.Physics.Shapes(sample.ID) {
			paintShape(paint, sample.Value, shape)
		}
	}
	for slot := range w.Players {
		p, caption, ink := &w.Players[slot], fit(v.players.at(slot).name, 28, 160)+": ", ledges.Colours[slot]
		if !v.blueAndRed {
			ink = v.players.at(slot).paint()
		}
		if sample, ok := v.bodies.At(p.Body, fraction); ok {
			paintPlayer(paint, p, sample.Value.Position, ink)
		}
		if slot == v.slot {
			caption = "You: "
		}
		c.text(ink, 28, vec{X: origin.X + float32(320*slot-160), Y: stage.y + 72}, text.AlignCenter, fmt.Sprint(caption, p.Score))
	}
	seconds := (int(w.TicksLeft) + ledges.Game.TickRate - 1) / ledges.Game.TickRate
	c.text(textColor, 22, vec{X: origin.X, Y: stage.y + 72}, text.AlignCenter, fmt.Sprintf("%d:%02d", seconds/60, seconds%60))
}

func paintShape(paint contraptions.Painter, body physics.Body, shape physics.Shape) {
	ink := ledgesColors[shape.Tag]
	switch g := shape.Geometry.(type) {
	case physics.Polygon:
		for i, p := range g.Points {
			g.Points[i] = body.WorldPoint(p)
		}
		paint(ink, g.Radius, g.Points...)
	case physics.Circle:
		if shape.Tag == ledges.ShotTag {
			paint(ink, g.Radius, body.Position, body.Position.AddScaled(body.Velocity, -0.005))
			return
		}
		paint(buttonColor, g.Radius, body.Position)
		paint(ink, 0.05, body.WorldPoint(vec{X: -0.3}), body.WorldPoint(vec{X: 0.3}))
	}
}

func paintPlayer(paint contraptions.Painter, p *ledges.Player, at vec, ink color.NRGBA) {
	if p.Shield > 0 {
		ink = faded(ink, 0.5)
	}
	neck := vec{Y: p.HalfHeight - p.HalfWidth}
	paint(ink, p.HalfWidth, at.Sub(neck), at.Add(neck))
	paint(backColor, 0.07, at.Add(vec{X: 0.17 * p.Facing, Y: 0.4}))
	paint(textColor, 0.06, at, at.Add(vec{X: 0.55 * p.Facing}))
}
