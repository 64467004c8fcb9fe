package main

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/examples/sand"
	"github.com/lockstep/lockstep/replay"
)

// summary is what tells one of the player's files from the others.
type summary struct{ title, detail string }

func summariseStored(s *store, name string) summary {
	when := whenMade(name)
	if path.Ext(name) == saveEnding {
		return summary{saveTitle(name), when}
	}
	data, err := s.read(name)
	if err == nil && path.Ext(name) == layoutEnding {
		return summary{"Contraptions layout: " + levelName(data), when}
	}
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return summary{"A file that cannot be read", when}
	}
	return summarise(file, when)
}

func saveTitle(name string) string {
	kind := "Sand save"
	if isAutosave(name) {
		kind = "Sand as you left it"
	}
	if i := slices.IndexFunc(sand.Levels, func(level string) bool { return strings.Contains(name, " "+level) }); i >= 0 {
		return kind + ": " + title(sand.Levels[i])
	}
	return kind
}

func levelName(data []byte) string {
	level, _ := contraptions.ParseLevel(data) // a bad one has no name
	return cmp.Or(printable(level.Name, 40), "Unnamed")
}

func summarise(file *replay.File, when string) summary {
	about := ""
	switch file.Game {
	case contraptions.Game.Name:
		about = levelName(file.Setup.Level)
	case sand.Game.Name:
		about = title(sandLevel(file.Setup))
	default:
		var seated lockstep.Slots
		for slot := range file.Setup.Players {
			seated |= lockstep.SlotsOf(slot)
		}
		about = rosterOf(file.Header).names(seated &^ file.Setup.Vacant)
	}
	length := minutes((file.LastTick - file.FirstTick) / int64(max(1, file.Setup.TickRate)))
	details := slices.DeleteFunc([]string{when, length, claimedResult(file)}, func(s string) bool { return s == "" })
	return summary{title(printable(file.Game, 20)) + ": " + about, strings.Join(details, " · ")}
}

// claimedResult puts the rules' outcome in a player's words. Motes numbers its players from 0, and Ledges from 1.
func claimedResult(file *replay.File) string {
	if file.Claim == nil || !file.Claim.Over {
		return ""
	}
	first, hasWinner := map[string]int{motes.Game.Name: 0, ledges.Game.Name: 1}[file.Game]
	if !hasWinner {
		return title(printable(file.Claim.Result, 40))
	}
	var number int
	if _, err := fmt.Sscanf(file.Claim.Result, "player %d wins", &number); err != nil || number < first || number-first >= file.Setup.Players {
		return "A draw"
	}
	return rosterOf(file.Header).at(number-first).name + " won"
}
