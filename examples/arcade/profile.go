package main

import (
	"cmp"
	"fmt"
	"image/color"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/motes"
)

const maxName, colours = 14, 8

// profile is a player's name and colour. It is only for the picture, so the rules never read it.
type profile struct {
	name   string
	colour int
}

func (p profile) encode() []byte { return append([]byte{byte(p.colour)}, p.name...) }

// parseProfile takes a stranger's bytes, and gives the slot's default for whatever is wrong with them.
func parseProfile(data []byte, slot int) profile {
	p := profile{fmt.Sprint("Player ", slot+1), slot % colours}
	if len(data) > 0 && data[0] < colours {
		p = profile{cmp.Or(strings.TrimSpace(printable(string(data[1:]), maxName)), p.name), int(data[0])}
	}
	return p
}

func (p profile) paint() color.NRGBA { return color.NRGBA(motes.PlayerColor(p.colour)) }

// roster is the players' encoded profiles, by slot.
type roster map[int][]byte

func rosterOf(setup lockstep.Setup) roster {
	r := roster{}
	for slot, data := range setup.Profiles {
		r[slot] = data
	}
	return r
}

func (r roster) at(slot int) profile { return parseProfile(r[slot], slot) }

func (r roster) names(slots lockstep.Slots) string {
	var names []string
	for slot := range slots.All() {
		names = append(names, r.at(slot).name)
	}
	return strings.Join(names, " and ")
}

// result says who has won, as the player in a slot would put it.
func (r roster) result(winners lockstep.Slots, own int) string {
	switch {
	case winners.Len() != 1:
		return "It is a draw."
	case winners.Has(own):
		return "You win!"
	}
	return r.names(winners) + " wins."
}

// pickColour shows a row of colours from a point on, and reports whether the player chose one.
func (a *app) pickColour(from vec) (chosen bool) {
	for i := range colours {
		at := from.Add(vec{X: 18 + 42*float32(i)})
		if a.clicked(box{at.X - 20, at.Y - 20, 40, 40}) {
			a.me.colour, chosen = i, true
		}
		a.later(func(c *canvas) {
			if i == a.me.colour {
				c.shape(textColor, 19, at)
				c.shape(backColor, 16, at)
			}
			c.shape(profile{colour: i}.paint(), 13, at)
		})
	}
	return chosen
}
