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
	ledgesTouchHelp  = "Shoot the other player, or run them over. Buggy gets you in, or out."
	ledgesOnlineHelp = "A and D, or the arrows: run     W or Up: jump     S or Down: drop     Space: fire     E: get into the buggy, or out"
)

// keyset is the keys for left, right, jump, down, fire and use.
type keyset [6]ebiten.Key

var (
	letterKeys = keyset{ebiten.KeyA, ebiten.KeyD, ebiten.KeyW, ebiten.KeyS, ebiten.KeySpace, ebiten.KeyE}
	arrowKeys  = keyset{ebiten.KeyLeft, ebiten.KeyRight, ebiten.KeyUp, ebiten.KeyDown, ebiten.KeyShiftRight, ebiten.KeySlash}
)

// pressed is which of a keyset's buttons are down.
type pressed [len(keyset{})]bool

// ledgesPads shows the buttons on a touch screen, the moves under one thumb and the rest under the other.
func ledgesPads(a *app) pressed {
	const size, step = 110, 118
	at := func(x float32, row float32) box { return box{x, stage.y + stage.h - step*row, size, size} }
	const left, right = 10, screenWidth - step
	return pressed{
		a.pad(at(left, 1), "Left"), a.pad(at(left+step, 1), "Right"), a.pad(at(right, 1), "Jump"),
		a.pad(at(left, 2), "Drop"), a.pad(at(right-step, 1), "Fire"), a.pad(at(right, 2), "Buggy"),
	}
}

func buttons(down pressed, sets ...keyset) ledges.Input {
	for _, keys := range sets {
		for i, key := range keys {
			down[i] = down[i] || ebiten.IsKeyPressed(key)
		}
	}
	return ledges.Input{Left: down[0], Right: down[1], Jump: down[2], Down: down[3], Fire: down[4], Use: down[5]}
}

var ledgesOnline = onlineGame[ledges.World, ledges.Input]{
	game: ledges.Game, seats: 2, help: ledgesOnlineHelp, touchHelp: ledgesTouchHelp,
	level:    func(a *app) []byte { return fmt.Append(nil, a.matchSeconds) },
	newView:  func(slot int, players roster) playerView[ledges.World] { return newLedgesView(slot, players) },
	controls: func(a *app) ledges.Input { return buttons(ledgesPads(a), letterKeys, arrowKeys) },
	winners:  ledgesWinners,
}

func ledgesWinners(w *ledges.World) lockstep.Slots {
	if w.Winner() == ledges.Nobody {
		return 0
	}
	return lockstep.SlotsOf(w.Winner())
}

// sharedKeyboard names two players by their colours in the rules.
var sharedKeyboard = roster{0: profile{name: "Blue"}.encode(), 1: profile{name: "Red"}.encode()}

// localLedges is a match at one keyboard.
type localLedges struct {
	*match[ledges.World, ledges.Input]
	view *ledgesView
	bot  *rand.Rand // nil once a second player has pressed a key
}

func newLedgesScreen(a *app) (s screen, err error) {
	l := &localLedges{bot: rand.New(rand.NewPCG(newSeed(), 0))}
	l.view = newLedgesView(0, roster{0: sharedKeyboard[0], 1: profile{name: "The bot"}.encode()})
	l.view.blueAndRed = true
	l.match, err = newMatch(a, ledges.Game, lockstep.Setup{Players: 2, Level: ledgesOnline.level(a)}, l.view)
	return l, err
}

func (l *localLedges) update(a *app) {
	if a.frame("Ledges", a.byInput(ledgesHelp, ledgesTouchHelp)) {
		a.show(&menu{})
	}
	ledgesOnline.offer(a)
	if w := l.sim.State(); w.TicksLeft == 0 {
		l.leave(a) // the replay ends with the match
		blue, red := w.Players[0].Score, w.Players[1].Score
		winners, score := ledgesWinners(w), fmt.Sprintf("The score is %d to %d.", max(blue, red), min(blue, red))
		if a.verdict(l.bot != nil && winners.Has(0), l.view.players.result(winners, l.view.slot), score, "Play again") {
			a.start(newLedgesScreen(a))
		}
	}
	pads := ledgesPads(a)
	l.play(a, func() []ledges.Input {
		inputs := []ledges.Input{buttons(pads, letterKeys), buttons(pressed{}, arrowKeys)}
		if inputs[1] != (ledges.Input{}) && l.sim.State().TicksLeft > 0 {
			l.bot, l.view.slot, l.view.players = nil, overview, sharedKeyboard
		} else if l.bot != nil {
			inputs[1] = l.sim.Bot(1, l.bot)
		}
		return inputs
	})
}
