package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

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
	{name: "Contraptions", about: "Place the parts and press play.", start: func(*app) (screen, error) { return newEditor(contraptions.Levels()[0]), nil }},
	{name: "Sand", about: "Pour it, flood it, blow it up.", start: func(a *app) (screen, error) { return newSandbox(a, sand.Levels[0]) }},
	{name: "Motes", about: "Absorb the small, flee the big.", start: newMotesScreen},
	{name: "Ledges", about: "Jump, shoot and drive. For two.", start: newLedgesScreen},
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

type menu struct {
	replays []string
	page    int
}

const replaysOnAPage = 8

func (m *menu) update(a *app) {
	if m.replays == nil {
		m.replays = append([]string{}, a.store.newest(replayEnding)...)
	}
	if cards[0].picture == nil {
		cards[0].picture, cards[1].picture, cards[2].picture = poster(contraptions.Game, 100), poster(sand.Game, 60), poster(motes.Game, 1)
		cards[3].picture = poster(ledges.Game, 30)
		announce("Lockstep Arcade. Press 1 for Contraptions, 2 for Sand, 3 for Motes, or 4 for Ledges.")
	}
	a.label(textColor, 36, vec{X: 70, Y: 58}, "Lockstep Arcade")
	a.label(dimColor, 16, vec{X: 70, Y: 98}, "Four games that play the same on every machine, to the last bit.")
	for i, game := range cards {
		b := box{70 + 290*float32(i), 132, 270, 348}
		if b.has(a.mouse) {
			a.panel(accentColor, b.inset(-2))
		}
		a.panel(panelColor, b)
		a.later(func(c *canvas) { c.picture(game.picture, box{b.x + 12, b.y + 12, b.w - 24, 250}, ebiten.FilterLinear) })
		a.label(accentColor, 22, vec{X: b.x + 16, Y: b.y + 290}, fmt.Sprint(i+1))
		a.label(textColor, 22, vec{X: b.x + 40, Y: b.y + 290}, game.name)
		a.label(dimColor, 15, vec{X: b.x + 16, Y: b.y + 322}, game.about)
		if a.clicked(b) || a.key(ebiten.Key1+ebiten.Key(i)) {
			a.show(game.start(a))
		}
	}
	m.listReplays(a)
	a.centred(dimColor, 14, vec{X: screenWidth / 2, Y: screenHeight - helpHeight/2}, "Drop a replay or a level on the window, or paste a friend's solution with Ctrl+V.")
}

func (m *menu) listReplays(a *app) {
	a.label(textColor, 20, vec{X: 70, Y: 528}, "Replays")
	if len(m.replays) == 0 {
		a.label(dimColor, 15, vec{X: 70, Y: 566}, "Every game records itself. Play one, and it will be here.")
	}
	if len(m.replays) > replaysOnAPage && a.button(box{1110, 512, 100, 32}, "Older", false) {
		m.page = (m.page + 1) % ((len(m.replays)-1)/replaysOnAPage + 1)
	}
	shown := m.replays[m.page*replaysOnAPage:]
	for i, name := range shown[:min(len(shown), replaysOnAPage)] {
		caption, b := strings.TrimSuffix(name, replayEnding), box{70 + 288*float32(i%4), 556 + 48*float32(i/4), 220, 40}
		if words := strings.Fields(caption); len(words) == 3 && len(words[0]) == 10 && len(words[1]) == 12 {
			caption = fmt.Sprintf("%s   %s %s", words[2], words[0][5:], strings.ReplaceAll(words[1][:5], ".", ":"))
		}
		if a.button(b, caption, false) || i == 0 && a.key(ebiten.KeyR) {
			data, err := a.store.read(name)
			if a.fail(err); err == nil {
				a.open(data)
			}
		}
		if a.button(box{b.x + b.w + 4, b.y, 52, b.h}, "File", false) {
			a.say(textColor, a.store.export(name))
		}
	}
}

func (*menu) draw(*canvas) {}
func (*menu) leave(*app)   {}

func newSeed() uint64 { return rand.Uint64() }
