package main

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// onlineGame is what the online screens need to know of a game.
type onlineGame[S, I any] struct {
	game    lockstep.Game[S, I]
	seats   int // in a room
	help    string
	level   func(*app) []byte
	newView func(slot int, players roster) playerView[S]
	input   func(*app) I
	winners func(*S) lockstep.Slots
}

// offer is the way from a game on this machine to its entrance.
func (g onlineGame[S, I]) offer(a *app) {
	if a.barButton("Play online (O)", false) || a.key(ebiten.KeyO) || roomCode.MatchString(a.pasted) {
		announce("Play online. Press N for your name, F to find a match, O to open a room, or J for a room's code.")
		a.show(&entrance[S, I]{onlineGame: g, code: roomCode.FindString(a.pasted)}, nil)
		a.pasted = ""
	}
}

// roomCode also finds one within a sentence.
var roomCode = regexp.MustCompile(`\b[0-9A-Z]{4}-[0-9A-Z]{4}\b`)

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
	aboutRollback = "Your moves show at once, and the others' may jump a little."
	aboutLockstep = "Nothing jumps, but your moves show a little later."
)

func (e *entrance[S, I]) update(a *app) {
	if a.frame(title(e.game.Name)+" online", "You only meet players who chose the same connection. Find a match also pairs by timing; in a room, its opener's timing counts.") {
		a.show(&menu{}, nil)
	}
	const left, right = 170, 330
	for i, caption := range []string{"Name", "Colour", "Connection", "Timing", "Play"} {
		a.label(textColor, 20, vec{X: left, Y: []float32{130, 194, 268, 372, 486}[i]}, caption)
	}
	a.field(&a.me.name, maxName, box{right, 110, 330, 40}, "Type your name (N)", ebiten.KeyN)
	a.pickColour(vec{X: right, Y: 194})
	if a.choice(&e.direct, vec{X: right, Y: 248}, "Through the server", "Direct (D)", ebiten.KeyD) {
		a.label(accentColor, 17, vec{X: right, Y: 310}, aboutDirect)
	} else {
		a.label(dimColor, 17, vec{X: right, Y: 310}, aboutRelay)
	}
	if e.direct && a.key(ebiten.KeyD) {
		announce(aboutDirect)
	}
	if a.choice(&e.inLockstep, vec{X: right, Y: 352}, "Rollback", "Lockstep (L)", ebiten.KeyL) {
		a.label(dimColor, 17, vec{X: right, Y: 414}, aboutLockstep)
	} else {
		a.label(dimColor, 17, vec{X: right, Y: 414}, aboutRollback)
	}
	if a.button(box{right, 466, 200, 40}, "Find a match (F)", false) || a.key(ebiten.KeyF) {
		e.enter(a, request{queue: true})
	}
	if a.button(box{right + 208, 466, 200, 40}, "Open a room (O)", false) || a.key(ebiten.KeyO) {
		e.enter(a, request{})
	}
	e.askForCode(a, vec{X: right, Y: 522})
	for i, line := range wrap(e.problem, 17, 780) {
		a.label(badColor, 17, vec{X: right, Y: 598 + 24*float32(i)}, line)
	}
}

func (e *entrance[S, I]) askForCode(a *app, at vec) {
	if a.pasted != "" {
		e.code, a.pasted, a.focus = "", cmp.Or(roomCode.FindString(a.pasted), a.pasted), &e.code
	}
	entered := a.field(&e.code, len("7KQ2-M9XD"), box{at.X, at.Y, 200, 40}, "A room's code (J)", ebiten.KeyJ)
	e.code = strings.ToUpper(strings.TrimSpace(e.code))
	if !a.button(box{at.X + 208, at.Y, 200, 40}, "Join that room", false) && !entered {
		return
	}
	if len(strings.ReplaceAll(e.code, "-", "")) != 8 {
		e.complain("Type or paste the code that your friend sees. It has eight letters and digits, as in 7KQ2-M9XD.")
		return
	}
	e.enter(a, request{code: e.code})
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
	a.show(&room[S, I]{entrance: e, request: r, connection: way, players: roster{}}, nil)
}

func (e *entrance[S, I]) config(a *app, r request) netplay.LobbyConfig {
	c := netplay.LobbyConfig{Profile: a.me.encode(), AutoStart: true, RecordMatch: a.recordMatch(e.game.Name)}
	c.Setup = lockstep.Setup{Players: e.seats, Level: e.level(a)}
	c.Policy = netplay.Policy{
		Mode: netplay.Rollback, Ticks: int64(a.matchSeconds * e.game.TickRate), Quorum: 2,
		Recover: true, Pausing: netplay.PlayersPause, Bots: true,
	}
	if e.inLockstep {
		c.Policy.Mode = netplay.Lockstep
	}
	if r.queue { // which waits until every seat is taken
		c.Setup.Players, c.Ready = 2, true
	}
	return c
}

func (*entrance[S, I]) draw(*canvas) {}
func (*entrance[S, I]) leave(*app)   {}
