package main

import (
	"fmt"
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
)

const roomLeft, roomWidth = 70, 560

const findAnother = "Find another match"

func (r *room[S, I]) showWait(a *app) {
	headline, details := "Connecting…", []string(nil)
	if r.request.queue {
		way := "Through the server"
		if r.entrance.direct {
			way = "Direct"
		}
		headline, details = "Looking for an opponent…", []string{
			fmt.Sprintf("They must also have chosen “%s” and “%s”.", way, timingName(r.entrance.mode())),
			"Rollback and Lockstep are never matched with each other.",
		}
	}
	if r.interrupted {
		details = append(details, "There is no answer yet. Check your network, or leave and try later.")
	}
	a.centred(textColor, 24, stage.centre().Sub(vec{Y: 40}), headline)
	for i, line := range details {
		a.centred(dimColor, 18, stage.centre().Add(vec{Y: 28 * float32(i)}), line)
	}
}

func (r *room[S, I]) showLobby(a *app) {
	code := r.showConnection(a)
	if code != "" {
		a.label(dimColor, 17, vec{X: roomLeft, Y: 110}, "Friends join with")
		a.label(accentColor, 30, vec{X: roomLeft + 150, Y: 110}, code)
		if a.keyButton(box{roomLeft + roomWidth - 130, 86, 130, 48}, "Copy", ebiten.KeyC) || a.chord(ebiten.KeyC) {
			r.copyCode(code)
		}
	}
	members := r.lobby.Members()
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
	if self := r.lobby.Self(); r.profileOf(self).colour != parseProfile(self.Profile, 0).colour {
		a.label(dimColor, 15, vec{X: roomLeft, Y: 447}, "That colour is taken, so you have the one beside your name.")
	}
	a.saveProfile()
	a.label(textColor, 28, vec{X: roomLeft, Y: 486}, fit(r.result, 28, roomWidth))
	a.label(dimColor, 15, vec{X: roomLeft, Y: 522}, r.checksum)
	r.offerNextMatch(a)
	r.send(r.chat.showPanel(a))
}

func (r *room[S, I]) offerNextMatch(a *app) {
	b, hintAt, self := box{roomLeft, 566, 220, 48}, vec{X: roomLeft, Y: 638}, r.lobby.Self()
	if r.request.queue && r.alone() {
		a.label(accentColor, 17, hintAt, "Your opponent has gone.")
		if a.keyButton(b, findAnother, ebiten.KeyF) {
			r.entrance.enter(a, r.request)
		}
		return
	}
	action, hint := "Ready", "The match starts when two or more are here, and all are ready."
	switch {
	case r.lobby.Running():
		action, hint = "Join the match", "A match is running."
	case self.Ready:
		action = "Not ready"
	case r.result != "" && !r.alone():
		action = "Rematch"
	}
	if a.button(b, a.withKey(action, ebiten.KeyR), !self.Ready) || a.key(ebiten.KeyR) {
		r.report(r.lobby.SetReady(!self.Ready))
	}
	a.label(dimColor, 17, hintAt, hint)
}

func (r *room[S, I]) showMember(a *app, b box, m netplay.Member) {
	p, self, y := r.profileOf(m), r.lobby.Self(), b.centre().Y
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
	} else if self.Owner && a.button(box{b.x + b.w - 88, b.y + 4, 84, 42}, "Kick", false) {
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
	if !r.lobby.Self().Host && !r.interrupted {
		a.barLabel(dimColor, 16, pingLabel(r.match.session.Stats().Ping))
	}
	r.showTrouble(a)
	a.describe(r.match.timeLeft(r.lobby.Settings().Policy.Ticks))
	if input := r.entrance.controls(a); !a.typing {
		r.input = input
	}
}

// pingLabel is empty until there is a measurement.
func pingLabel(ping time.Duration) string {
	if ping <= 0 {
		return ""
	}
	return fmt.Sprintf("Ping %d ms", max(1, ping.Milliseconds()))
}

// showTrouble says what is wrong for as long as it is, and offers a way on to a player whose opponents have gone.
func (r *room[S, I]) showTrouble(a *app) {
	m := r.match
	var playing lockstep.Slots
	for _, member := range r.lobby.Members() {
		if member.Playing {
			playing |= member.Slots
		}
	}
	message, deserted := m.trouble.describe(m.session.Slots(), playing, m.players)
	switch {
	case r.interrupted:
		a.banner(badColor, "The connection is lost. Wait while it is tried again, or leave.", "")
	case message == "":
	case !deserted:
		a.banner(accentColor, message, "")
	case r.request.queue:
		if a.banner(accentColor, message, a.withKey(findAnother, ebiten.KeyF)) || a.key(ebiten.KeyF) {
			r.entrance.enter(a, r.request)
		}
	case a.banner(accentColor, message, a.withKey("Back to the room", ebiten.KeyB)) || a.key(ebiten.KeyB):
		m.quit = true
		r.report(m.session.Close())
	}
}

func (r *room[S, I]) showConnection(a *app) (code string) {
	code, path := r.connection.Describe(r.lobby)
	if r.interrupted {
		a.barLabel(accentColor, 16, "Reconnecting…")
	} else {
		a.barLabel(dimColor, 16, path+" · "+timingName(r.lobby.Settings().Policy.Mode))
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
