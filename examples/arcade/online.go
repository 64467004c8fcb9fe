package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

// A playerView is a view that can be rolled back.
type playerView[S any] interface {
	view[S]
	rewind(ticks int) // a rollback begins
}

// onlineMatch is one of a lobby's matches. The lobby updates the session, which keeps the time, so there is no clock.
type onlineMatch[S, I any] struct {
	session *netplay.Session[S, I]
	view    playerView[S]
	slot    int
	players roster

	trouble troubles
	quit    bool   // this player has left it for the room
	pause   string // who asked for it, or "" while the match runs
}

func newOnlineMatch[S, I any](g onlineGame[S, I], session *netplay.Session[S, I], players roster) *onlineMatch[S, I] {
	m := &onlineMatch[S, I]{session: session, slot: firstSlot(session.Slots()), players: players}
	m.view = g.newView(m.slot, players)
	session.AfterTick(m.view.record)
	session.OnRollback(m.view.rewind)
	return m
}

func firstSlot(slots lockstep.Slots) int {
	for slot := range slots.All() {
		return slot
	}
	return overview
}

func (m *onlineMatch[S, I]) update(a *app, news *chat) {
	for _, event := range m.session.Events(nil) {
		m.hear(a, event, news)
		m.trouble.hear(event)
	}
	showEffects(m.view, m.session.Effects(nil))
}

func (m *onlineMatch[S, I]) hear(a *app, event netplay.Event, news *chat) {
	switch e := event.(type) {
	case netplay.Started:
		// A tab that was hidden may never have seen a player who has left since.
		for slot, data := range m.session.Sim().Setup().Profiles {
			if e.Tick == 0 && len(data) > 0 {
				m.players[slot] = data
			}
		}
		m.view.record(m.session.Sim().State())
		m.view.cut()
	case netplay.Paused:
		m.pause = "Paused by " + m.players.names(e.By)
		news.note(m.pause + ".")
	case netplay.Unpaused:
		m.pause = ""
		news.note("The match goes on.")
	case netplay.Bots:
		for slot := range (e.Slots &^ m.trouble.bots &^ m.session.Slots()).All() {
			news.note("A bot plays for " + m.players.at(slot).name + ".")
		}
		if m.trouble.bots&^e.Slots&m.session.Slots() != 0 {
			news.note("A bot played for you while you were away.")
		}
	case netplay.Problem:
		log.Print(e.Err)
		news.note(somethingFailed)
	case netplay.Desync:
		news.note("The players' games have fallen out of step.")
	case netplay.DesyncFile: // for lockstep why
		a.download("There is a report for the game's makers.", stampedName("desync", replayEnding), e.Data)
	}
}

func (m *onlineMatch[S, I]) result(winners lockstep.Slots) string {
	switch {
	case winners.Len() != 1 || winners&m.trouble.bots == 0:
		return m.players.result(winners, m.slot)
	case winners&m.session.Slots() != 0:
		return "A bot wins for you."
	}
	return "A bot wins for " + m.players.names(winners) + "."
}

func (m *onlineMatch[S, I]) timeLeft(lastTick int64) string {
	sim := m.session.Sim()
	if sim == nil {
		return ""
	}
	return minutes(max(0, lastTick-sim.Tick()) / int64(sim.Setup().TickRate))
}

func (m *onlineMatch[S, I]) showPause(a *app) {
	if m.pause != "" {
		b := box{screenWidth/2 - 240, 170, 480, 96}
		a.panel(hoverColor, b.inset(-2))
		a.panel(panelColor, b)
		a.centred(textColor, 26, vec{X: screenWidth / 2, Y: b.y + 34}, fit(m.pause, 26, b.w-32))
		a.centred(dimColor, 17, vec{X: screenWidth / 2, Y: b.y + 70}, "Any player can resume.")
	}
	if a.barToggle(a.withKey("Pause", ebiten.KeyP), a.withKey("Resume", ebiten.KeyP), m.pause != "", m.pause != "") || a.key(ebiten.KeyP) {
		m.session.SetPaused(m.pause == "")
	}
}

func (m *onlineMatch[S, I]) draw(c *canvas) {
	if sim := m.session.Sim(); sim != nil {
		m.view.draw(c, sim.State(), m.session.Fraction())
	}
}
