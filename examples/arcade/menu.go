package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/examples/sand"
)

type card struct {
	name, about string
	start       func(*app) (screen, error)
	picture     *ebiten.Image
}

var cards = []card{
	{name: "Contraptions", about: "Place the parts and press play.", start: func(a *app) (screen, error) { return newEditor(a, a.workbench.last(a)), nil }},
	{name: "Sand", about: "Pour it, flood it, blow it up.", start: func(a *app) (screen, error) { return newSandbox(a, sand.Levels[0]) }},
	{name: "Motes", about: "Absorb the small, flee the big.", start: newMotesScreen},
	{name: "Ledges", about: "Jump, shoot and drive. For two.", start: newLedgesScreen},
}

// ledgesPoster is drawn by the view, since the rules' own picture is a diagram on white.
func ledgesPoster() *ebiten.Image {
	const scale = 0.5
	img, v := ebiten.NewImage(screenWidth*scale, screenHeight*scale), newLedgesView(overview, sharedKeyboard)
	v.blueAndRed = true
	img.Fill(backColor)
	if sim, err := lockstep.NewSim(ledges.Game, lockstep.Setup{Players: 2}); err == nil {
		v.record(sim.State())
		v.cut()
		v.draw(&canvas{target: img, scale: scale}, sim.State(), 1)
	}
	return img
}

// poster plays a game for a moment, and returns its own picture of that.
func poster[S, I any](game lockstep.Game[S, I], ticks int64) *ebiten.Image {
	sim, err := lockstep.NewSim(game, lockstep.Setup{Seed: 3})
	for err == nil && sim.Tick() < ticks {
		err = sim.Step()
	}
	if err != nil {
		return ebiten.NewImage(1, 1)
	}
	return ebiten.NewImageFromImage(sim.Draw())
}

type menu struct{ files fileList }

func (m *menu) update(a *app) {
	if cards[0].picture == nil {
		cards[0].picture, cards[1].picture, cards[2].picture = poster(contraptions.Game, 100), poster(sand.Game, 60), poster(motes.Game, 1)
		cards[3].picture = ledgesPoster()
	}
	a.greet("Lockstep Arcade. Press 1 for Contraptions, 2 for Sand, 3 for Motes, or 4 for Ledges.")
	a.help = a.byInput("Drop a replay, a save or a level on the window. Ctrl+V pastes a friend's solution, or a room's code.", "Tap a game. Paste takes a friend's solution, or a room's code.")
	if a.button(box{1090, 48, 120, 48}, "Paste", false) {
		requestPaste()
	}
	if inBrowser && a.button(box{940, 48, 140, 48}, "Open a file", false) {
		pickFile()
	}
	a.label(textColor, 36, vec{X: 70, Y: 50}, "Lockstep Arcade")
	a.label(dimColor, 16, vec{X: 70, Y: 90}, "Four games that play the same on every machine, to the last bit.")
	for i, game := range cards {
		b := box{70 + 290*float32(i), 120, 270, 328}
		if a.pointer.over(b) {
			a.panel(accentColor, b.inset(-2))
		}
		a.panel(panelColor, b)
		a.later(func(c *canvas) { c.picture(game.picture, box{b.x + 12, b.y + 12, b.w - 24, 230}, ebiten.FilterLinear) })
		a.label(accentColor, 22, vec{X: b.x + 16, Y: b.y + 270}, fmt.Sprint(i+1))
		a.label(textColor, 22, vec{X: b.x + 40, Y: b.y + 270}, game.name)
		a.label(dimColor, 16, vec{X: b.x + 16, Y: b.y + 302}, game.about)
		if a.pointer.clicked(b) || a.key(ebiten.Key1+ebiten.Key(i)) {
			a.start(game.start(a))
		}
	}
	m.files.update(a)
}

func (*menu) draw(*canvas) {}
func (*menu) leave(*app)   {}

func newSeed() uint64 { return rand.Uint64() }
