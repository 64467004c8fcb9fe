package main

import (
	"errors"
	"fmt"

	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/netplay"
)

// onlineMotes is a match against another machine. The session keeps the time, so there is no clock.
type onlineMotes struct {
	session *netplay.Session[motes.World, motes.Input]
	view    *motesView
	file    *lateFile

	trouble string // with the connection, while it lasts
	alert   string // about a desync, which stays
	ending  string
}

func (o *onlineMotes) begin(a *app, session *netplay.Session[motes.World, motes.Input]) screen {
	o.session = session
	for slot := range session.Slots().All() {
		o.view.slot = slot
	}
	o.view.record(session.Sim().State())
	o.view.cut()
	session.AfterTick(o.view.record)
	a.say(goodColor, "The match has begun.")
	return o
}

func (o *onlineMotes) update(a *app) {
	back := a.frame("Motes online", motesHelp)
	_ = o.session.Update(a.now, func(int) motes.Input { return a.steer(true) }) // its error is in the event Ended too
	for _, event := range o.session.Events(nil) {
		o.hear(a, event)
	}
	stats := o.session.Stats()
	a.barLabel(dimColor, 15, fmt.Sprintf("Ping %d ms     Delay %d ticks     Rollbacks %d, deepest %d",
		stats.Ping.Milliseconds(), stats.Delay, stats.Rollbacks, stats.DeepestRollback))
	a.barLabel(accentColor, 15, o.trouble)
	if o.alert != "" {
		a.panel(badColor, box{14, stage.y + stage.h - 50, screenWidth - 28, 38})
		a.centred(backColor, 15, vec{X: screenWidth / 2, Y: stage.y + stage.h - 31}, o.alert)
	}
	if o.ending != "" && a.verdict(o.session.Sim().State(), o.view.slot, o.ending, "Play again") {
		a.show(newMotesScreen(a))
	} else if back {
		a.show(&menu{}, nil)
	}
}

func (o *onlineMotes) hear(a *app, event netplay.Event) {
	switch e := event.(type) {
	case netplay.Started:
		o.view.record(o.session.Sim().State())
		o.view.cut()
	case netplay.Interrupted:
		o.trouble = "Reconnecting…"
	case netplay.Resumed:
		o.trouble = ""
	case netplay.Waiting:
		if o.trouble = ""; e.Slots != 0 {
			o.trouble = "Waiting for the other player…"
		}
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
		if o.trouble, o.ending = "", title(e.Err.Error())+"."; errors.Is(e.Err, netplay.ErrFinished) {
			result, _ := sim.Outcome()
			o.ending = fmt.Sprintf("%s. Both machines have the checksum %016x.", title(result), sim.Checksum())
		}
		announce(o.ending)
	}
}

func (o *onlineMotes) draw(c *canvas) { o.view.draw(c, o.session.Sim().State(), o.session.Fraction()) }

func (o *onlineMotes) leave(a *app) { a.fail(errors.Join(o.session.Close(), o.file.Close())) }
