package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/ledges"
)

const (
	ledgesHelp       = "Blue: A and D run, W jumps, S drops, Space fires, E for the buggy     Red, in place of the bot: the arrows, right Shift fires, / for the buggy"
	ledgesOnlineHelp = "A and D, or the arrows: run     W or Up: jump     S or Down: drop     Space: fire     E: get into the buggy, or out"
)

// keyset is the keys for left, right, jump, down, fire and use.
type keyset [6]ebiten.Key

var (
	letterKeys = keyset{ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS, ebiten.KeySpace, ebiten.KeyE}
	arrowKeys  = keyset{ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyShiftRight, ebiten.KeySlash}
)

func buttons(sets ...keyset) ledges.Input {
	var down [len(keyset{})]bool
	for _, keys := range sets {
		for i, key := range keys {
			down[i] = down[i] || ebiten.IsKeyPressed(key)
		}
	}
	return ledges.Input{Left: down[0], Right: down[1], Jump: down[2], Down: down[3], Fire: down[4], Use: down[5]}
}

var ledgesOnline = onlineGame[ledges.World, ledges.Input]{
	game: ledges.Game, seats: 2, help: ledgesOnlineHelp,
	level:   func(a *app) []byte { return fmt.Append(nil, a.matchSeconds) },
	newView: func(slot int, players roster) playerView[ledges.World] { return newLedgesView(slot, players) },
	input:   func(*app) ledges.Input { return buttons(letterKeys, arrowKeys) },
	winners: func(w *ledges.World) lockstep.Slots {
		if w.Winner() == ledges.Nobody {
			return 0
		}
		return lockstep.SlotsOf(w.Winner())
	},
}

// localLedges is a match at one keyboard.
type localLedges struct {
	*match[ledges.World, ledges.Input]
	bot *rand.Rand // nil once a second player has pressed a key
}

func newLedgesScreen(a *app) (s screen, err error) {
	l := &localLedges{bot: rand.New(rand.NewPCG(newSeed(), 0))}
	l.match, err = newMatch(a, ledges.Game, lockstep.Setup{Players: 2, Level: ledgesOnline.level(a)}, newLedgesView(overview, nil))
	return l, err
}

func (l *localLedges) update(a *app) {
	if a.frame("Ledges", ledgesHelp) {
		a.show(&menu{}, nil)
	}
	ledgesOnline.offer(a)
	if result, over := l.sim.Outcome(); over && a.verdict(l.bot != nil && l.sim.State().Winner() == 0, title(result), "Play again") {
		a.show(newLedgesScreen(a))
	}
	l.play(a, func() []ledges.Input {
		inputs := []ledges.Input{buttons(letterKeys), buttons(arrowKeys)}
		if inputs[1] != (ledges.Input{}) {
			l.bot = nil
		} else if l.bot != nil {
			inputs[1] = l.sim.Bot(1, l.bot)
		}
		return inputs
	})
}
