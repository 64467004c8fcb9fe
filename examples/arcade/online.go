package main

import (
	"errors"
	"fmt"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// duel is what the lobby and an online match need to know of a game.
type duel[S, I any] struct {
	game    lockstep.Game[S, I]
	help    string
	level   func(*app) []byte
	newView func() playerView[S]
	input   func(*app) I
	won     func(state *S, slot int) bool
	again   func(*app) (screen, error)
}

// A playerView is a view that knows whose screen it is on.
type playerView[S any] interface {
	view[S]
	follow(slot int)
	rewind(ticks int) // a rollback begins
}

// online is a match against another machine. The session keeps the time, so there is no clock.
type online[S, I any] struct {
	duel[S, I]
	session *netplay.Session[S, I]
	view    playerView[S]
	slot    int
	file    *lateFile

	trouble troubles
	alert   string // about a desync, which stays
	ending  string
}

func (o *online[S, I]) begin(a *app, session *netplay.Session[S, I]) screen {
	o.session = session
	for slot := range session.Slots().All() {
		o.slot = slot
	}
	o.view.follow(o.slot)
	o.view.record(session.Sim().State())
	o.view.cut()
	session.AfterTick(o.view.record)
	session.OnRollback(o.view.rewind)
	a.say(goodColor, "The match has begun.")
	return o
}

func (o *online[S, I]) update(a *app) {
	back := a.frame(title(o.game.Name)+" online", o.help)
	_ = o.session.Update(a.now, func(int) I { return o.input(a) }) // its error is in the event Ended too
	for _, event := range o.session.Events(nil) {
		o.hear(a, event)
	}
	showEffects(o.view, o.session.Effects(nil))
	stats := o.session.Stats()
	a.barLabel(dimColor, 15, fmt.Sprintf("Ping %d ms     Delay %d ticks     Rollbacks %d, deepest %d",
		stats.Ping.Milliseconds(), stats.Delay, stats.Rollbacks, stats.DeepestRollback))
	a.barLabel(accentColor, 15, o.trouble.worst())
	if o.alert != "" {
		a.panel(badColor, box{14, stage.y + stage.h - 50, screenWidth - 28, 38})
		a.centred(backColor, 15, vec{X: screenWidth / 2, Y: stage.y + stage.h - 31}, o.alert)
	}
	if o.ending != "" && a.verdict(o.won(o.session.Sim().State(), o.slot), o.ending, "Play again") {
		a.show(o.again(a))
	} else if back {
		a.show(&menu{}, nil)
	}
}

func (o *online[S, I]) hear(a *app, event netplay.Event) {
	before := o.trouble.absence()
	o.trouble.hear(event, o.session.Slots())
	if now := o.trouble.absence(); now != before && now != "" {
		announce(now)
	}
	switch e := event.(type) {
	case netplay.Started:
		o.view.record(o.session.Sim().State())
		o.view.cut()
	case netplay.Left:
		a.say(textColor, "The other player has left.")
	case netplay.Problem:
		a.fail(e.Err)
	case netplay.Desync:
		o.alert = fmt.Sprintf("Desync at tick %d.", e.Tick)
	case netplay.DesyncFile:
		o.alert += " Give its file to lockstep why. " + a.keep(stampedName("desync", replayEnding), e.Data)
		announce(o.alert)
	case netplay.Ended:
		sim := o.session.Sim()
		o.ending = title(e.Err.Error()) + "."
		if errors.Is(e.Err, netplay.ErrFinished) {
			result, _ := sim.Outcome()
			o.ending = fmt.Sprintf("%s. Both machines have the checksum %016x.", title(result), sim.Checksum())
		}
		announce(o.ending)
	}
}

func (o *online[S, I]) draw(c *canvas) { o.view.draw(c, o.session.Sim().State(), o.session.Fraction()) }

func (o *online[S, I]) leave(a *app) { a.fail(errors.Join(o.session.Close(), o.file.Close())) }
