package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/examples/motes"
)

const (
	motesHelp  = "Hold the mouse, or the arrows, to push that way     Space: brake     Eat blue, flee red. Every push costs mass."
	soloSlots  = 4
	fullEffort = 255
)

var motesOnline = onlineGame[motes.World, motes.Input]{
	game: motes.Game, seats: 4, help: motesHelp, level: (*app).motesLevel, input: (*app).steer,
	newView: func(slot int, players roster) playerView[motes.World] { return newMotesView(slot, players) },
	winners: func(w *motes.World) lockstep.Slots { return w.Winners },
}

// soloMotes is a match against bots.
type soloMotes struct {
	*match[motes.World, motes.Input]
	players roster
	bots    *rand.Rand
}

func (a *app) motesLevel() []byte { return fmt.Appendf(nil, `{"seconds": %d}`, a.matchSeconds) }

func newMotesScreen(a *app) (_ screen, err error) {
	s := &soloMotes{bots: rand.New(rand.NewPCG(newSeed(), 0)), players: roster{0: a.me.encode()}}
	for slot := 1; slot < soloSlots; slot++ {
		s.players[slot] = profile{fmt.Sprint("Bot ", slot), (a.me.colour + slot) % colours}.encode()
	}
	s.match, err = newMatch(a, motes.Game, lockstep.Setup{Seed: newSeed(), Players: soloSlots, Level: a.motesLevel()}, newMotesView(0, s.players))
	return s, err
}

func (s *soloMotes) update(a *app) {
	if a.frame("Motes", motesHelp) {
		a.show(&menu{}, nil)
	}
	motesOnline.offer(a)
	if w := s.sim.State(); w.Over() && a.verdict(w.Winners.Has(0), s.result(), "Play again") {
		a.show(newMotesScreen(a))
	}
	s.play(a, func() []motes.Input {
		inputs := []motes.Input{a.steer()}
		for slot := 1; slot < soloSlots; slot++ {
			inputs = append(inputs, s.sim.Bot(slot, s.bots))
		}
		return inputs
	})
}

func (s *soloMotes) result() string {
	if w := s.sim.State(); w.Winners != lockstep.SlotsOf(0) {
		return fmt.Sprintf("%s You scored %d.", s.players.result(w.Winners, 0), w.Players[0].Score)
	}
	return fmt.Sprintf("You scored %d.", s.sim.State().Players[0].Score)
}

// steer reads the player's input. The player's mote is always in the middle of the stage.
func (a *app) steer() motes.Input {
	var along dmath.Vec2
	down := func(arrow, letter ebiten.Key) bool {
		return ebiten.IsKeyPressed(arrow) || ebiten.IsKeyPressed(letter)
	}
	along.X = float64(either(down(ebiten.KeyRight, ebiten.KeyD), down(ebiten.KeyLeft, ebiten.KeyA)))
	along.Y = float64(either(down(ebiten.KeyDown, ebiten.KeyS), down(ebiten.KeyUp, ebiten.KeyW)))
	if to := a.mouse.Sub(stage.centre()); a.held() && stage.has(a.mouse) {
		along = dmath.Vec2{X: float64(to.X), Y: float64(to.Y)}
	}
	if ebiten.IsKeyPressed(ebiten.KeySpace) || ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) {
		return motes.Input{Brake: fullEffort}
	}
	return motes.Steer(along, fullEffort)
}
