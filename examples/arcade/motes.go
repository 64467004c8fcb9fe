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

// soloMotes is a match against bots, which goes on while the lobby looks for people.
type soloMotes struct {
	*match[motes.World, motes.Input]
	lobby[motes.World, motes.Input]
	bots *rand.Rand
}

func (a *app) motesLevel() []byte { return fmt.Appendf(nil, `{"seconds": %d}`, a.matchSeconds) }

func newMotesScreen(a *app) (screen, error) {
	s := &soloMotes{bots: rand.New(rand.NewPCG(newSeed(), 0))}
	s.duel = duel[motes.World, motes.Input]{
		game: motes.Game, help: motesHelp, level: (*app).motesLevel, again: newMotesScreen,
		newView: func() playerView[motes.World] { return newMotesView(overview) },
		input:   func(a *app) motes.Input { return a.steer(true) },
		won:     func(w *motes.World, slot int) bool { return w.Winners.Has(slot) },
	}
	return s, s.restart(a)
}

func (s *soloMotes) restart(a *app) (err error) {
	s.match, err = newMatch(a, motes.Game, lockstep.Setup{Seed: newSeed(), Players: soloSlots, Level: a.motesLevel()}, newMotesView(0))
	return err
}

func (s *soloMotes) update(a *app) {
	if a.frame("Motes", motesHelp) {
		a.show(&menu{}, nil)
	}
	s.lobby.update(a)
	if result, over := s.sim.Outcome(); over && a.verdict(s.sim.State().Winners.Has(0), title(result), "Play again") {
		s.match.leave(a)
		if err := s.restart(a); err != nil {
			a.screen = &menu{}
			a.fail(err)
			return
		}
	}
	s.play(a, func() []motes.Input {
		inputs := []motes.Input{a.steer(!s.typing)}
		for slot := 1; slot < soloSlots; slot++ {
			inputs = append(inputs, s.sim.Bot(slot, s.bots))
		}
		return inputs
	})
}

func (s *soloMotes) leave(a *app) {
	s.cancel()
	s.match.leave(a)
}

// steer reads the player's input. The player's mote is always in the middle of the stage.
func (a *app) steer(byKeys bool) motes.Input {
	var along dmath.Vec2
	down := func(arrow, letter ebiten.Key) bool {
		return byKeys && (ebiten.IsKeyPressed(arrow) || ebiten.IsKeyPressed(letter))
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
