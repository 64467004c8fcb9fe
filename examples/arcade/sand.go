package main

import (
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/sand"
)

var sandBox = box{(screenWidth - 612) / 2, barHeight + 8, 612, 612}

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
}

type sandbox struct {
	*match[sand.World, sand.Input]
	level string
	brush sand.Input // what the next tick gets
}

const saveEnding = ".sand"

func newSandbox(a *app, level string) (screen, error) {
	m, err := newMatch(a, sand.Game, lockstep.Setup{Seed: newSeed(), Level: []byte(level)}, newSandView())
	return &sandbox{m, level, sand.Input{Tool: sand.Sand, Radius: 6}}, err
}

func (s *sandbox) update(a *app) {
	if a.frame("Sand", "Drag to paint     Wheel: brush size     1 to 8: material     Space: freeze     S: save     L: load") {
		a.show(&menu{}, nil)
	}
	for _, level := range sand.Levels {
		if a.barButton(title(level), level == s.level) {
			a.show(newSandbox(a, level))
		}
	}
	a.barEnd += 24
	if a.barButton("Save", false) || a.key(ebiten.KeyS) {
		s.save(a)
	}
	if a.barButton("Load", false) || a.key(ebiten.KeyL) {
		a.show(s.load(a))
	}
	s.tools(a)
	s.switches(a)
	s.aim(a)
	s.play(a, func() []sand.Input {
		in := s.brush
		s.brush.From, s.brush.Toggle, s.brush.Down = in.To, 0, a.held() && in.Tool != sand.Keg && sandBox.has(a.mouse)
		return []sand.Input{in}
	})
}

func (s *sandbox) tools(a *app) {
	for i, tool := range sand.Tools {
		b, name := box{sandBox.x - 190, sandBox.y + 46*float32(i), 170, 40}, title(tool.String())
		if tool == sand.Air {
			name = "Erase"
		}
		if a.button(b, name, tool == s.brush.Tool) || a.key(ebiten.Key1+ebiten.Key(i)) {
			s.brush.Tool = tool
		}
		a.panel(color.NRGBA(tool.Color()), box{b.x + 9, b.y + 9, 22, 22})
	}
}

func (s *sandbox) switches(a *app) {
	w, x := s.sim.State(), sandBox.x+sandBox.w+20
	for i, caption := range []string{"Freeze", "Fireproof", "Rain", "Spouts off"} {
		which := []sand.Switch{sand.Frozen, sand.Fireproof, sand.Rain, sand.Dry}[i]
		if a.button(box{x, sandBox.y + 46*float32(i), 170, 40}, caption, w.Switches&which != 0) || which == sand.Frozen && a.key(ebiten.KeySpace) {
			s.brush.Toggle ^= which
		}
	}
	a.label(dimColor, 14, vec{X: x + 4, Y: sandBox.y + 210}, fmt.Sprintf("%d cells moving", w.Moved))
	a.label(dimColor, 14, vec{X: x + 4, Y: sandBox.y + 232}, fmt.Sprintf("%d barrels", len(w.Barrels)))
}

// aim keeps a press until a tick has taken it, since a frame may have no tick.
func (s *sandbox) aim(a *app) {
	if _, wheel := ebiten.Wheel(); wheel > 0 {
		s.brush.Radius = min(s.brush.Radius+1, sand.MaxRadius)
	} else if wheel < 0 {
		s.brush.Radius = max(s.brush.Radius, 2) - 1
	}
	zoom := sandBox.w / sand.Size
	if s.brush.To = (sand.Point{X: int16((a.mouse.X - sandBox.x) / zoom), Y: int16((a.mouse.Y - sandBox.y) / zoom)}); !s.brush.Down {
		s.brush.From = s.brush.To
	}
	if sandBox.has(a.mouse) {
		s.brush.Down = s.brush.Down || a.held() && (s.brush.Tool != sand.Keg || a.clicked(sandBox))
		at, radius := a.mouse, float32(s.brush.Radius)*zoom
		a.later(func(c *canvas) { c.shaded(faded(textColor, 0), faded(textColor, 0.35), radius, at) })
	}
}

func (s *sandbox) save(a *app) {
	data, err := s.sim.Marshal()
	if err == nil {
		err = a.store.write(stampedName(s.level, saveEnding), data)
	}
	if a.fail(err); err == nil {
		a.say(goodColor, "Saved")
	}
}

func (s *sandbox) load(a *app) (screen, error) {
	saves := a.store.newest(saveEnding)
	if len(saves) == 0 {
		return nil, errors.New("there is nothing to load; save first")
	}
	data, readErr := a.store.read(saves[0])
	sim, err := lockstep.NewSim(sand.Game, s.sim.Setup())
	if err = errors.Join(readErr, err); err == nil {
		err = sim.Unmarshal(data)
	}
	if err != nil {
		return nil, err
	}
	m, err := recordFrom(a, sim, newSandView())
	return &sandbox{m, string(sim.Setup().Level), s.brush}, err
}
