package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/lockstep/lockstep/netplay"
)

// room is the screen of a player who is in a lobby or on the way to one. It shows the members, or else their match.
type room[S, I any] struct {
	entrance   *entrance[S, I] // to go back to
	request    request
	connection connection[S, I]
	lobby      *netplay.Lobby[S, I] // nil until the connection has opened it

	entered, interrupted bool
	players              roster // it keeps the name of a player whose seat a bot has taken
	chat                 chat
	match                *onlineMatch[S, I] // nil between two
	input                I                  // of the last frame
	result, checksum     string             // of the last match
}

func (r *room[S, I]) update(a *app) {
	help := a.byInput("R: ready     Enter: chat     C: copy the code     Esc: leave the room", "")
	if !r.entered {
		help, a.pasted = a.byInput("Esc: cancel", ""), ""
	} else if r.match != nil {
		help = a.byInput(r.entrance.help+"     Esc: leave", r.entrance.touchHelp)
	}
	if a.frameWith("Leave", title(r.entrance.game.Name)+" online", help) {
		a.show(r.entrance)
	}
	if err := r.poll(a); err != nil {
		log.Print(err)
		r.entrance.problem = whyOut(err, r.request, r.entered)
		a.show(r.entrance)
		return
	}
	var none I
	r.input = none
	switch {
	case !r.entered:
		r.showWait(a)
	case r.match != nil:
		r.showMatch(a)
	default:
		r.showLobby(a)
	}
}

func (*room[S, I]) inRoom() {}

// poll moves the lobby and its match on. An error says why this player is out of it.
func (r *room[S, I]) poll(a *app) (err error) {
	if r.lobby == nil {
		if r.lobby, err = r.connection.Open(); r.lobby == nil {
			return err
		}
	}
	err = r.lobby.Update(a.now, func(int) I { return r.input })
	if r.match == nil && !r.lobby.Running() {
		clear(r.players) // so that those who have left give up their names and colours
	}
	for _, m := range r.lobby.Members() {
		for slot := range m.Slots.All() {
			if m.Playing {
				r.players[slot] = m.Profile
			}
		}
	}
	if r.match != nil {
		r.match.update(a, &r.chat)
	}
	for _, event := range r.lobby.Events(nil) {
		r.hear(a, event)
	}
	return err
}

func (r *room[S, I]) hear(a *app, event netplay.Event) {
	switch e := event.(type) {
	case netplay.Admitted:
		r.entered = true
	case netplay.MemberJoined:
		r.chat.note(r.profileOf(e.Member).name + " is in the room.")
	case netplay.MemberLeft:
		r.chat.note(r.profileOf(e.Member).name + " has left.")
	case netplay.Message:
		from := profile{name: "Somebody who has left"}
		if m, ok := r.lobby.Member(e.From); ok {
			from = r.profileOf(m)
		}
		r.chat.hear(from, e.Data)
	case netplay.HostChanged:
		if m, ok := r.lobby.Member(e.Host); ok {
			r.chat.note(r.profileOf(m).name + " is the host now.")
		}
	case netplay.Interrupted:
		r.interrupted = true
	case netplay.Resumed:
		r.interrupted = false
	case netplay.Problem:
		r.report(e.Err)
	case netplay.MatchStarted:
		r.match = newOnlineMatch(r.entrance.onlineGame, r.lobby.Session(), r.players)
		r.chat.note(fmt.Sprintf("Match %d has begun.", e.Number))
		r.match.update(a, &r.chat)
	case netplay.MatchEnded:
		r.endMatch(e.Err)
	}
}

func (r *room[S, I]) endMatch(why error) {
	r.result, r.checksum = whyStopped(why), ""
	if m := r.match; m != nil && m.session.Sim() != nil && errors.Is(why, netplay.ErrFinished) {
		sim := m.session.Sim()
		r.result = m.result(r.entrance.winners(sim.State()))
		r.checksum = fmt.Sprintf("The match ended with the checksum %016x.", sim.Checksum())
	} else if m != nil && m.quit {
		r.result = "You left the match."
	} else {
		log.Print(why)
	}
	r.match = nil
	r.chat.note(r.result)
	announce(r.result + " " + r.checksum)
}

// report is for a request that failed. The library's words are for the developer, so they go to the log.
func (r *room[S, I]) report(err error) {
	if err != nil {
		log.Print(err)
		r.chat.note(somethingFailed)
	}
}

// alone reports whether nobody else is there to play with.
func (r *room[S, I]) alone() bool {
	self := r.lobby.Self().ID
	return !slices.ContainsFunc(r.lobby.Members(), func(m netplay.Member) bool { return m.ID != self && m.Connected })
}

// profileOf returns a member, who may just have left, under the name and colour that a match gives them.
func (r *room[S, I]) profileOf(m netplay.Member) profile {
	if m.Slots == 0 {
		return parseProfile(m.Profile, 0)
	}
	seated := maps.Clone(r.players)
	for _, member := range slices.Concat(r.lobby.Members(), []netplay.Member{m}) {
		for slot := range member.Slots.All() {
			seated[slot] = member.Profile
		}
	}
	return seated.at(firstSlot(m.Slots))
}

func (r *room[S, I]) draw(c *canvas) {
	if r.match != nil {
		r.match.draw(c)
	}
}

func (r *room[S, I]) leave(*app) {
	if r.lobby != nil {
		r.report(r.lobby.Close())
	}
	r.connection.Close()
}
