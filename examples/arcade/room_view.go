package main

import (
	"fmt"
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep/netplay"
)

const roomLeft, roomWidth = 70, 560

func (r *room[S, I]) showLobby(a *app) {
	code := r.showConnection(a)
	if code != "" {
		a.label(dimColor, 17, vec{X: roomLeft, Y: 110}, "Friends join with")
		a.label(accentColor, 30, vec{X: roomLeft + 150, Y: 110}, code)
		if a.button(box{roomLeft + roomWidth - 130, 90, 130, 40}, "Copy (C)", false) || a.key(ebiten.KeyC) {
			r.copyCode(code)
		}
	}
	members, self := r.lobby.Members(), r.lobby.Self()
	for i := range r.entrance.seats {
		b := box{roomLeft, 152 + 58*float32(i), roomWidth, 50}
		if i < len(members) {
			r.showMember(a, b, members[i])
		} else if i < r.lobby.Settings().Players {
			a.panel(faded(panelColor, 0.5), b)
			a.label(dimColor, 17, vec{X: b.x + 48, Y: b.centre().Y}, "Free seat")
		}
	}
	a.label(dimColor, 17, vec{X: roomLeft, Y: 412}, "Your colour")
	if a.pickColour(vec{X: roomLeft + 110, Y: 412}) {
		r.report(r.lobby.SetProfile(a.me.encode()))
	}
	a.label(textColor, 28, vec{X: roomLeft, Y: 486}, fit(r.result, 28, roomWidth))
	a.label(dimColor, 15, vec{X: roomLeft, Y: 522}, r.checksum)
	action, hint := "Ready (R)", "The match starts when two or more are here, and all are ready."
	switch {
	case r.lobby.Running():
		action, hint = "Join the match (R)", "A match is running."
	case self.Ready:
		action = "Not ready (R)"
	case r.result != "":
		action = "Rematch (R)"
	}
	if a.button(box{roomLeft, 566, 220, 48}, action, !self.Ready) || a.key(ebiten.KeyR) {
		r.report(r.lobby.SetReady(!self.Ready))
	}
	a.label(dimColor, 17, vec{X: roomLeft, Y: 638}, hint)
	r.send(r.chat.showPanel(a))
}

func (r *room[S, I]) showMember(a *app, b box, m netplay.Member) {
	p, self, y := profileOf(m), r.lobby.Self(), b.centre().Y
	name := fit(p.name, 19, 190)
	if m.ID == self.ID {
		name += " (you)"
	}
	a.panel(panelColor, b)
	a.later(func(c *canvas) { c.shape(p.paint(), 11, vec{X: b.x + 25, Y: y}) })
	a.label(textColor, 19, vec{X: b.x + 48, Y: y}, name)
	state, paint := stateOf(m)
	a.label(paint, 17, vec{X: b.x + 330, Y: y}, state)
	if m.Owner {
		a.centred(dimColor, 15, vec{X: b.x + b.w - 48, Y: y}, "Owner")
	} else if self.Owner && a.button(box{b.x + b.w - 88, b.y + 8, 80, 34}, "Kick", false) {
		r.report(r.lobby.Kick(m.ID))
	}
}

func stateOf(m netplay.Member) (string, color.NRGBA) {
	switch {
	case !m.Connected:
		return "Disconnected", badColor
	case m.Playing:
		return "Playing", textColor
	case m.Ready:
		return "Ready", goodColor
	}
	return "Not ready", dimColor
}

func (r *room[S, I]) showMatch(a *app) {
	r.match.showPause(a)
	r.send(r.chat.showOverlay(a))
	r.showConnection(a)
	if ping := r.match.session.Stats().Ping; ping >= time.Millisecond && !r.lobby.Self().Host && !r.interrupted {
		a.barLabel(dimColor, 15, fmt.Sprintf("Ping %d ms", ping.Milliseconds()))
	}
	if !r.interrupted {
		a.barLabel(accentColor, 15, fit(r.match.trouble.worst(), 15, screenWidth-a.barEnd-24))
	}
}

func (r *room[S, I]) showConnection(a *app) (code string) {
	code, path := r.connection.Describe(r.lobby)
	if r.interrupted {
		a.barLabel(accentColor, 15, "Reconnecting…")
	} else {
		a.barLabel(dimColor, 15, path)
	}
	return code
}

func (r *room[S, I]) send(message string) {
	if message != "" {
		r.report(r.lobby.Send([]byte(message)))
	}
}

func (r *room[S, I]) copyCode(code string) {
	requestCopy(code, func(copied bool) {
		if copied {
			r.chat.note("The code " + code + " is copied.")
		} else {
			r.chat.note("The code could not be copied. It is " + code + ".")
		}
	})
}
