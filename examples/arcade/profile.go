package main

import (
	"fmt"
	"image/color"
	"math/rand/v2"
	"strings"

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
	if len(data) == 0 || data[0] >= colours {
		return p
	}
	p.colour = int(data[0])
	if name := strings.TrimSpace(printable(string(data[1:]), maxName)); name != "" && !strings.EqualFold(name, "you") { // or "You win" could mean either
		p.name = name
	}
	return p
}

func (p profile) sameName(other profile) bool   { return strings.EqualFold(p.name, other.name) }
func (p profile) sameColour(other profile) bool { return p.colour == other.colour }

func (p profile) paint() color.NRGBA { return color.NRGBA(motes.PlayerColor(p.colour)) }

const profileFile = "profile"

func (a *app) loadProfile() {
	a.me, a.storedMe = profile{colour: rand.IntN(colours)}, profile{colour: -1}
	if data, err := a.store.read(profileFile); err == nil && len(data) > 0 && data[0] < colours {
		a.me = profile{printable(string(data[1:]), maxName), int(data[0])}
		a.storedMe = a.me
	}
}

// saveProfile is called once a frame by the screens that can change it.
func (a *app) saveProfile() {
	if a.me != a.storedMe {
		a.storedMe = a.me
		a.failed("Your name and colour are not saved.", a.store.write(profileFile, a.me.encode()))
	}
}

// pickColour shows a row of colours from a point on, and reports whether the player chose one.
func (a *app) pickColour(from vec) (chosen bool) {
	for i := range colours {
		at := from.Add(vec{X: 18 + 42*float32(i)})
		if a.pointer.clicked(box{at.X - 20, at.Y - 20, 40, 40}) {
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
