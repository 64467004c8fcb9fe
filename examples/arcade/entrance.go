package main

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// onlineGame is what the online screens need to know of a game.
type onlineGame[S, I any] struct {
	game            lockstep.Game[S, I]
	seats           int // in a room
	help, touchHelp string
	level           func(*app) []byte
	newView         func(slot int, players roster) playerView[S]
	controls        func(*app) I // once a frame: shows the pads of a touch screen, and reads the input
	winners         func(*S) lockstep.Slots
}

// offer is the way from a game on this machine to its entrance.
func (g onlineGame[S, I]) offer(a *app) {
	code := findCode(a.pasted)
	if a.barButton(a.withKey("Play online", ebiten.KeyO), false) || a.key(ebiten.KeyO) || code != "" {
		a.show(g.entrance(code))
		a.pasted = ""
	}
}

func (g onlineGame[S, I]) entrance(code string) *entrance[S, I] {
	return &entrance[S, I]{onlineGame: g, code: code}
}

// entrance is the screen on which a player says who they are, and how to meet the others.
type entrance[S, I any] struct {
	onlineGame[S, I]
	direct, inLockstep bool
	code               string
	problem            string // why the player is back here
}

const (
	aboutRelay    = "The server carries the match. Other players cannot see your IP address."
	aboutDirect   = "The server introduces you, and one player hosts. The players see each other's IP addresses."
	aboutRollback = "Rollback: your moves show at once, and the others' may jump a little."
	aboutLockstep = "Lockstep: nothing jumps, but your moves show a little later."
	aboutPairing  = "Find a match never pairs Rollback with Lockstep. A room has the timing of whoever opened it."
)

func (e *entrance[S, I]) update(a *app) {
	if a.frame(title(e.game.Name)+" online", "You only meet players who chose the same connection, also when you join by code.") {
		a.show(&menu{})
	}
	if a.arrived {
		announce(cmp.Or(e.problem, "Play online. Press N for your name, F to find a match, O to open a room, or J for a room's code."))
	}
	const left, right = 170, 330
	for i, caption := range []string{"Name", "Colour", "Connection", "Timing", "Play"} {
		a.label(textColor, 20, vec{X: left, Y: []float32{106, 166, 230, 322, 476}[i]}, caption)
	}
	a.field(&a.me.name, maxName, box{right, 84, 330, 44}, a.withKey("Type your name", ebiten.KeyN), ebiten.KeyN)
	a.pickColour(vec{X: right, Y: 166})
	a.saveProfile()
	if a.choice(&e.direct, vec{X: right, Y: 208}, "Through the server", "Direct", ebiten.KeyD) {
		a.label(accentColor, 18, vec{X: right, Y: 272}, aboutDirect)
	} else {
		a.label(dimColor, 18, vec{X: right, Y: 272}, aboutRelay)
	}
	if e.direct && a.key(ebiten.KeyD) {
		announce(aboutDirect)
	}
	a.choice(&e.inLockstep, vec{X: right, Y: 300}, "Rollback", "Lockstep", ebiten.KeyL)
	for i, line := range []string{aboutRollback, aboutLockstep, aboutPairing} {
		a.label(dimColor, 18, vec{X: right, Y: 364 + 26*float32(i)}, line)
	}
	if a.keyButton(box{right, 452, 200, 48}, "Find a match", ebiten.KeyF) {
		e.enter(a, request{queue: true})
	}
	if a.keyButton(box{right + 208, 452, 200, 48}, "Open a room", ebiten.KeyO) {
		e.enter(a, request{})
	}
	e.askForCode(a, vec{X: right, Y: 512})
	for i, line := range wrap(e.problem, 18, 780) {
		a.label(badColor, 18, vec{X: right, Y: 594 + 26*float32(i)}, line)
	}
}

const aboutCodes = "Type or paste the code that your friend sees. It has eight letters and digits, as in 7KQ2-M9XD."

func (e *entrance[S, I]) askForCode(a *app, at vec) {
	if a.pasted != "" {
		if code := findCode(a.pasted); code != "" {
			e.code, e.problem = code, ""
			announce("The code is " + code + ". Press Enter to join.")
		} else {
			e.complain("There is no room's code in what you pasted. " + aboutCodes)
		}
		a.pasted, a.focus = "", nil
	}
	const longest = 60 // a phone's own Paste may bring the whole sentence
	entered := a.field(&e.code, longest, box{at.X, at.Y, 200, 48}, a.withKey("A room's code", ebiten.KeyJ), ebiten.KeyJ)
	entered = entered || e.code != "" && a.key(ebiten.KeyEnter)
	if a.button(box{at.X + 416, at.Y, 130, 48}, "Paste a code", false) {
		requestPaste()
	}
	code := findCode(e.code)
	if !a.button(box{at.X + 208, at.Y, 200, 48}, "Join that room", code != "") && !entered {
		return
	}
	if code == "" {
		e.complain(aboutCodes)
		return
	}
	e.enter(a, request{code: code})
}

func (e *entrance[S, I]) complain(problem string) {
	e.problem = problem
	announce(problem)
}

func (e *entrance[S, I]) enter(a *app, r request) {
	e.problem = ""
	config := e.config(a, r)
	var way connection[S, I] = &relayed[S, I]{request: r, game: e.game, config: config, address: a.relay}
	if e.direct {
		way = &direct[S, I]{request: r, game: e.game, config: config, address: a.relay}
	}
	a.show(&room[S, I]{entrance: e, request: r, connection: way, players: roster{}})
}

func (e *entrance[S, I]) mode() netplay.Mode {
	if e.inLockstep {
		return netplay.Lockstep
	}
	return netplay.Rollback
}

func timingName(mode netplay.Mode) string {
	if mode == netplay.Lockstep {
		return "Lockstep"
	}
	return "Rollback"
}

func (e *entrance[S, I]) config(a *app, r request) netplay.LobbyConfig {
	c := netplay.LobbyConfig{Profile: a.me.encode(), AutoStart: true, RecordMatch: a.recordMatch(e.game.Name)}
	c.Setup = lockstep.Setup{Players: e.seats, Level: e.level(a)}
	c.Policy = netplay.Policy{
		Mode: e.mode(), Ticks: int64(a.matchSeconds * e.game.TickRate), Quorum: 2,
		Recover: true, Pausing: netplay.PlayersPause, Bots: true,
	}
	if r.queue { // which waits until every seat is taken
		c.Setup.Players, c.Ready = 2, true
	}
	return c
}

func (*entrance[S, I]) draw(*canvas) {}
func (*entrance[S, I]) leave(*app)   {}
