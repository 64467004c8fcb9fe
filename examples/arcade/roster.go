package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/replay"
)

// roster is the players' encoded profiles, by slot.
type roster map[int][]byte

func rosterOf(header replay.Header) roster {
	if header.Game == ledges.Game.Name && len(header.Setup.Profiles) == 0 {
		return sharedKeyboard
	}
	return maps.Collect(slices.All(header.Setup.Profiles))
}

// at returns a player as everybody sees them. Whoever repeats the name or the colour of an earlier slot gets one that nobody
// has, as the second of two tabs always does.
func (r roster) at(slot int) profile {
	if len(r[slot]) == 0 {
		return parseProfile(nil, slot)
	}
	var players []profile
	own := 0
	for _, s := range slices.Sorted(maps.Keys(r)) {
		if s == slot {
			own = len(players)
		}
		if len(r[s]) > 0 {
			players = append(players, parseProfile(r[s], s))
		}
	}
	for i, chosen := range players[:own+1] {
		p := chosen
		for n, rivals := 2, players[:i]; slices.ContainsFunc(rivals, p.sameName); n, rivals = n+1, players {
			suffix := fmt.Sprint(" ", n)
			letters := []rune(chosen.name)
			p.name = strings.TrimSpace(string(letters[:min(len(letters), maxName-len(suffix))])) + suffix
		}
		for n, rivals := 1, players[:i]; n <= colours && slices.ContainsFunc(rivals, p.sameColour); n, rivals = n+1, players {
			p.colour = (chosen.colour + n) % colours
		}
		players[i] = p
	}
	return players[own]
}

func (r roster) names(slots lockstep.Slots) string {
	var names []string
	for slot := range slots.All() {
		names = append(names, r.at(slot).name)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// result says who has won, as the player in a slot would put it.
func (r roster) result(winners lockstep.Slots, own int) string {
	won := own != overview && winners.Has(own)
	switch {
	case winners.Len() > 1 && !won:
		return r.names(winners) + " share the win."
	case winners.Len() != 1:
		return "It is a draw."
	case won:
		return "You win!"
	}
	return r.names(winners) + " wins."
}
