package main

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/loop"
	"github.com/lockstep/lockstep/ordered"
)

// overview is the slot of a view that follows nobody.
const overview = -1

var (
	arenaColor     = color.NRGBA{15, 25, 52, 255}
	wallColor      = color.NRGBA{70, 100, 170, 255}
	attractorColor = color.NRGBA{170, 90, 255, 255}
	foodColor      = color.NRGBA{100, 190, 240, 255}
	dangerColor    = color.NRGBA{245, 110, 95, 255}
)

type motesView struct {
	slot    int
	players roster
	motes   *loop.Smoother[ordered.Handle[motes.Mote], motes.Mote]
	camera  dmath.Vec2 // it stays where its mote was last seen
	ripples
}

func newMotesView(slot int, players roster) *motesView {
	blend := func(from, to motes.Mote, fraction float64) motes.Mote {
		to.Pos, to.Mass = from.Pos.Lerp(to.Pos, fraction), from.Mass+int32(float64(to.Mass-from.Mass)*fraction)
		return to
	}
	return &motesView{slot: slot, players: players, motes: loop.NewSmoother[ordered.Handle[motes.Mote]](blend, loop.Smoothing[motes.Mote]{
		Ticks:    8,
		Snap:     60,
		Distance: func(wrong, right motes.Mote) float64 { return wrong.Pos.Dist(right.Pos) },
		Shift: func(m, wrong, right motes.Mote, share float64) motes.Mote {
			m.Pos = m.Pos.AddScaled(wrong.Pos.Sub(right.Pos), share)
			return m
		},
	})}
}

func (v *motesView) rewind(ticks int) { v.motes.Rewind(ticks) }

func (v *motesView) record(w *motes.World) {
	v.motes.Begin()
	for handle, m := range w.Motes.All() {
		v.motes.Set(handle, *m)
	}
}

func (v *motesView) cut() { v.motes.Cut() }

func (v *motesView) draw(c *canvas, w *motes.World, fraction float64) {
	zoom, own := float64(stage.h/2-8)/w.Radius, motes.Mote{Mass: 60_000}
	if v.slot != overview {
		if mine, alive := v.motes.At(w.Players[v.slot].Mote, fraction); alive {
			own, v.camera = mine.Value, mine.Value.Pos
		}
		zoom = 70 / (own.Radius() + 36)
	}
	place := func(p dmath.Vec2) vec {
		return stage.centre().Add(vec{X: float32((p.X - v.camera.X) * zoom), Y: float32((p.Y - v.camera.Y) * zoom)})
	}
	c.shape(wallColor, float32(w.Radius*zoom)+3, place(dmath.Vec2{}))
	c.shape(arenaColor, float32(w.Radius*zoom), place(dmath.Vec2{}))
	for _, a := range w.Attractors {
		radius := float32(a.Radius * zoom)
		c.shaded(faded(attractorColor, 0.55), faded(attractorColor, 0), 4.5*radius, place(a.Pos))
		c.shaded(backColor, attractorColor, radius+2, place(a.Pos))
		c.shape(backColor, radius, place(a.Pos))
	}
	for sample := range v.motes.All(fraction) {
		m, paint := sample.Value, foodColor
		at, radius := place(m.Pos), float32(m.Radius()*zoom)
		if m.Mass > own.Mass {
			paint = dangerColor
		}
		switch {
		case m.Owner == motes.Wild && !stage.inset(-2*radius).has(at):
		case m.Owner == motes.Wild:
			c.shaded(faded(paint, 0.2), faded(paint, 0.85), radius, at)
		default:
			player := v.players.at(int(m.Owner))
			paint = player.paint()
			c.shaded(faded(paint, 0.6), faded(paint, 0), 1.5*radius+10, at)
			c.shaded(textColor, paint, radius, at)
			if int(m.Owner) != v.slot {
				c.text(paint, 15, at.Sub(vec{Y: radius + 16}), text.AlignCenter, player.name)
			}
			v.lastSeen[m.Owner] = m
		}
	}
	v.ripples.draw(c, place, zoom)
	v.scores(c, w)
}

func (v *motesView) scores(c *canvas, w *motes.World) {
	const shown = 8
	slots := slices.SortedStableFunc(w.Seated.All(), func(a, b int) int { return int(w.Players[b].Score - w.Players[a].Score) })
	slots = slots[:min(len(slots), shown)]
	b := box{screenWidth - 226, barHeight + 14, 212, 50 + 26*float32(len(slots))}
	c.panel(faded(panelColor, 0.88), b, 8)
	c.text(textColor, 18, vec{X: b.x + b.w/2, Y: b.y + 22}, text.AlignCenter, minutes(max(0, w.LastTick-w.Tick+int64(w.Rate)-1)/int64(w.Rate)))
	for i, slot := range slots {
		y, player := b.y+54+26*float32(i), v.players.at(slot)
		name := fit(player.name, 15, 116)
		if slot == v.slot {
			name = "You"
		}
		c.shape(player.paint(), 6, vec{X: b.x + 20, Y: y})
		c.text(textColor, 15, vec{X: b.x + 36, Y: y}, text.AlignStart, name)
		c.text(textColor, 15, vec{X: b.x + b.w - 14, Y: y}, text.AlignEnd, fmt.Sprint(w.Players[slot].Score))
	}
	if v.slot != overview && w.Motes.Get(w.Players[v.slot].Mote) == nil && !w.Over() {
		c.text(textColor, 22, stage.centre(), text.AlignCenter, "Absorbed! You will be back in a moment.")
	}
}
