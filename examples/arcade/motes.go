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
	motesHelp      = "Hold the mouse, or the arrows, to push that way     Space: brake     Eat blue, flee red. Every push costs mass."
	motesTouchHelp = "Hold a finger down to push that way. Eat blue, flee red. Every push costs mass."
	soloSlots      = 4
	fullEffort     = 255
)

var motesOnline = onlineGame[motes.World, motes.Input]{
	game: motes.Game, seats: 4, help: motesHelp, touchHelp: motesTouchHelp, level: (*app).motesLevel, controls: (*app).steer,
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
	setup := lockstep.Setup{Seed: newSeed(), Players: soloSlots, Level: a.motesLevel()}
	for slot := range soloSlots {
		setup.Profiles = append(setup.Profiles, s.players[slot]) // so that the replay has the names
	}
	s.match, err = newMatch(a, motes.Game, setup, newMotesView(0, s.players))
	return s, err
}

func (s *soloMotes) update(a *app) {
	if a.frame("Motes", a.byInput(motesHelp, motesTouchHelp)) {
		a.show(&menu{})
	}
	motesOnline.offer(a)
	if w := s.sim.State(); w.Over() {
		s.leave(a) // the replay ends with the match
		score := fmt.Sprintf("You scored %d.", w.Players[0].Score)
		if a.verdict(w.Winners == lockstep.SlotsOf(0), s.players.result(w.Winners, 0), score, "Play again") {
			a.start(newMotesScreen(a))
		}
	}
	own := a.steer()
	s.play(a, func() []motes.Input {
		inputs := []motes.Input{own}
		for slot := 1; slot < soloSlots; slot++ {
			inputs = append(inputs, s.sim.Bot(slot, s.bots))
		}
		return inputs
	})
}

// steer reads the player's input. The player's mote is always in the middle of the stage.
func (a *app) steer() motes.Input {
	var along dmath.Vec2
	brake := a.pad(box{screenWidth - 170, stage.y + stage.h - 130, 150, 110}, "Brake")
	down := func(arrow, letter ebiten.Key) bool {
		return ebiten.IsKeyPressed(arrow) || ebiten.IsKeyPressed(letter)
	}
	along.X = float64(either(down(ebiten.KeyRight, ebiten.KeyD), down(ebiten.KeyLeft, ebiten.KeyA)))
	along.Y = float64(either(down(ebiten.KeyDown, ebiten.KeyS), down(ebiten.KeyUp, ebiten.KeyW)))
	if to := a.pointer.at.Sub(stage.centre()); a.pointer.held() && stage.has(a.pointer.at) {
		along = dmath.Vec2{X: float64(to.X), Y: float64(to.Y)}
	}
	if brake || ebiten.IsKeyPressed(ebiten.KeySpace) || ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) {
		return motes.Input{Brake: fullEffort}
	}
	return motes.Steer(along, fullEffort)
}
