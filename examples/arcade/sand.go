package main

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/sand"
)

var sandBox = box{(screenWidth - 612) / 2, barHeight + 6, 612, 612}

const sandZoom = 612.0 / sand.Size

// sandView shows the last tick as it is: cells have no places between.
type sandView struct {
	pixels *image.RGBA
	image  *ebiten.Image
	stale  bool
}

func newSandView() *sandView {
	return &sandView{pixels: image.NewRGBA(image.Rect(0, 0, sand.Size, sand.Size)), image: ebiten.NewImage(sand.Size, sand.Size)}
}

func (v *sandView) record(*sand.World) { v.stale = true }
func (v *sandView) cut()               {}

func (v *sandView) draw(c *canvas, w *sand.World, _ float64) {
	if v.stale {
		w.Paint(v.pixels)
		v.image.WritePixels(v.pixels.Pix)
	}
	v.stale = false
	c.picture(v.image, sandBox, ebiten.FilterPixelated)
	v.drawDrains(c.clipped(sandBox), w)
}

func (*sandView) drawDrains(c *canvas, w *sand.World) {
	paint, name := accentColor, "Drain"
	if w.Switches&sand.Dry != 0 {
		paint, name = dimColor, "Shut"
	}
	for _, drain := range w.Drains() {
		at := vec{X: sandBox.x, Y: sandBox.y}.AddScaled(vec{X: float32(drain.At.X), Y: float32(drain.At.Y)}, sandZoom)
		radius := float32(drain.Radius)*sandZoom + 5
		c.shape(paint, radius+2, at)
		c.shape(backColor, radius, at)
		for _, x := range []float32{-0.45, 0, 0.45} {
			c.shape(paint, 0.8, at.AddScaled(vec{X: x, Y: -0.85}, radius), at.AddScaled(vec{X: x, Y: 0.85}, radius))
		}
		c.text(paint, 16, at.Sub(vec{Y: radius + 14}), text.AlignCenter, name)
	}
}

type sandbox struct {
	*match[sand.World, sand.Input]
	brush   sand.Input // what the next tick gets
	painted bool       // since the last save
}

var firstBrush = sand.Input{Tool: sand.Sand, Radius: 6}

func newSandbox(a *app, level string) (screen, error) {
	m, err := newMatch(a, sand.Game, lockstep.Setup{Seed: newSeed(), Level: []byte(level)}, newSandView())
	return &sandbox{match: m, brush: firstBrush}, err
}

// sandLevel returns one of sand.Levels, whatever a file's setup holds.
func sandLevel(setup lockstep.Setup) string {
	return sand.Levels[max(0, slices.Index(sand.Levels, strings.ToLower(strings.TrimSpace(string(setup.Level)))))]
}

func (s *sandbox) update(a *app) {
	help := a.byInput("Drag to paint     Wheel: brush size     1 to 8: material     Space: freeze     S: save     L: load", "Tap a material, and drag to paint with it")
	if a.frame("Sand", help) {
		a.show(&menu{})
	}
	for _, level := range sand.Levels {
		if a.barButton(title(level), level == sandLevel(s.sim.Setup())) {
			a.start(newSandbox(a, level))
		}
	}
	a.barEnd += 24
	s.fileButtons(a)
	s.tools(a)
	s.switches(a)
	s.aim(a)
	s.play(a, func() []sand.Input {
		in := s.brush
		s.painted = s.painted || in.Down
		s.brush.From, s.brush.Toggle, s.brush.Down = in.To, 0, a.pointer.held() && in.Tool != sand.Keg && sandBox.has(a.pointer.at)
		return []sand.Input{in}
	})
}

func (s *sandbox) tools(a *app) {
	for i, tool := range sand.Tools {
		b, name := box{sandBox.x - 190, sandBox.y + 56*float32(i), 170, 50}, title(tool.String())
		if tool == sand.Air {
			name = "Erase"
		}
		if a.button(b, name, tool == s.brush.Tool) || a.key(ebiten.Key1+ebiten.Key(i)) {
			s.brush.Tool = tool
		}
		a.panel(color.NRGBA(tool.Color()), box{b.x + 9, b.y + 14, 22, 22})
	}
	_, wheel := ebiten.Wheel()
	b := box{sandBox.x - 190, sandBox.y + 500, 82, 50}
	a.label(dimColor, 16, vec{X: b.x + 4, Y: b.y - 18}, fmt.Sprint("Brush size ", s.brush.Radius))
	smaller, larger := a.button(b, "Smaller", false), a.button(box{b.x + 88, b.y, b.w, b.h}, "Larger", false)
	by := 2*either(larger, smaller) + either(wheel > 0, wheel < 0)
	s.brush.Radius = uint8(min(max(int32(s.brush.Radius)+by, 1), sand.MaxRadius))
}

func (s *sandbox) switches(a *app) {
	w, x := s.sim.State(), sandBox.x+sandBox.w+20
	for i, caption := range []string{"Freeze", "Fireproof", "Rain", "Spouts off"} {
		which := []sand.Switch{sand.Frozen, sand.Fireproof, sand.Rain, sand.Dry}[i]
		if a.button(box{x, sandBox.y + 56*float32(i), 170, 50}, caption, w.Switches&which != 0) || which == sand.Frozen && a.key(ebiten.KeySpace) {
			s.brush.Toggle ^= which
		}
	}
	a.label(dimColor, 16, vec{X: x + 4, Y: sandBox.y + 250}, fmt.Sprintf("%d cells moving", w.Moved))
	a.label(dimColor, 16, vec{X: x + 4, Y: sandBox.y + 274}, fmt.Sprintf("%d barrels", len(w.Barrels)))
	if len(w.Drains()) > 0 {
		for i, line := range wrap("A drain swallows everything, barrels too. Spouts off shuts it.", 16, 280) {
			a.label(dimColor, 16, vec{X: x + 4, Y: sandBox.y + 570 + 22*float32(i)}, line)
		}
	}
}

// aim keeps a press until a tick has taken it, since a frame may have no tick.
func (s *sandbox) aim(a *app) {
	p := &a.pointer
	s.brush.To = sand.Point{X: int16((p.at.X - sandBox.x) / sandZoom), Y: int16((p.at.Y - sandBox.y) / sandZoom)}
	if !s.brush.Down || p.pressed {
		s.brush.From = s.brush.To
	}
	if p.over(sandBox) {
		s.brush.Down = s.brush.Down || p.held() && (s.brush.Tool != sand.Keg || p.clicked(sandBox))
		at, radius := p.at, float32(s.brush.Radius)*sandZoom
		a.later(func(c *canvas) { c.shaded(faded(textColor, 0), faded(textColor, 0.35), radius, at) })
	}
}
