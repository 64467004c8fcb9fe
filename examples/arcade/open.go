package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/examples/sand"
	"github.com/lockstep/lockstep/replay"
)

// open shows a replay, a solution or a level, whichever the data is.
func (a *app) open(data []byte) {
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		a.show(viewerFor(file))
		return
	} else if !errors.Is(err, replay.ErrNotReplay) && !errors.Is(err, replay.ErrEmpty) {
		a.fail(err)
		return
	}
	var solution replay.Solution
	switch err := solution.UnmarshalText(data); {
	case err == nil:
		a.show(runSolution(a, solution))
	case bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF\xff\xfe\x00 \t\r\n"), []byte("{")):
		level, err := contraptions.ParseLevel(data)
		a.show(newEditor(level), err)
	case roomCode.Match(data):
		a.say(textColor, "That looks like a room's code. Open its game, Motes or Ledges, and paste it there.")
	default:
		a.fail(err)
	}
}

func viewerFor(file *replay.File) (screen, error) {
	switch file.Game {
	case contraptions.Game.Name:
		return newViewer(contraptions.Game, file, newRoomView())
	case sand.Game.Name:
		return newViewer(sand.Game, file, newSandView())
	case motes.Game.Name:
		return newViewer(motes.Game, file, newMotesView(overview, rosterOf(file.Setup)))
	case ledges.Game.Name:
		return newViewer(ledges.Game, file, newLedgesView(overview, rosterOf(file.Setup)))
	}
	return nil, fmt.Errorf("this is a replay of %.40q; the arcade plays only its own four games", file.Game)
}
