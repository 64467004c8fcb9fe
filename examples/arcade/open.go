package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/examples/ledges"
	"github.com/lockstep/lockstep/examples/motes"
	"github.com/lockstep/lockstep/examples/sand"
	"github.com/lockstep/lockstep/replay"
)

const maxFileSize = 256 << 20

const (
	notOpened           = "That could not be opened."
	errTooLarge problem = "It is larger than 256 MiB. Open a shorter replay."
)

func (a *app) openFile(file fs.File, err error) {
	if a.failed(notOpened, err) {
		return
	}
	defer file.Close() //nolint:errcheck // it is only read
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		err = fmt.Errorf("%w: %w", problem("It cannot be read. Choose a file, and not a folder."), err)
	} else if len(data) > maxFileSize {
		err = errTooLarge
	}
	a.openRead(data, err)
}

func (a *app) openRead(data []byte, err error) {
	if !a.failed(notOpened, err) {
		a.open("", data)
	}
}

// open shows whatever the data is. The name is the one that it has in the store, or "".
func (a *app) open(name string, data []byte) {
	if _, online := a.screen.(interface{ inRoom() }); online {
		a.say(textColor, "Leave the room before you open a file.")
		return
	}
	next, err := a.screenFor(name, data)
	if !a.failed(notOpened, err) {
		a.show(next)
	}
}

func (a *app) screenFor(name string, data []byte) (screen, error) {
	file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
	switch {
	case err == nil:
		return viewerFor(storedReplay{file, name, data})
	case !errors.Is(err, replay.ErrNotReplay):
		return nil, err
	case bytes.HasPrefix(data, []byte(saveMagic)):
		return loadSandbox(a, data)
	}
	var solution replay.Solution
	switch err := solution.UnmarshalText(data); {
	case err == nil:
		return runSolution(a, solution)
	case bytes.HasPrefix(bytes.TrimLeft(data, "\uFEFF\xff\xfe\x00 \t\r\n"), []byte("{")):
		level, err := contraptions.ParseLevel(data)
		d := looseDraft(name, level)
		d.stored = data
		return newEditor(a, d), err
	case findCode(string(data)) != "":
		return invitation{findCode(string(data))}, nil
	case errors.Is(err, replay.ErrLimit): // too long to be text at all
		return nil, replay.ErrNotReplay
	case bytes.Count(data, []byte(solutionPrefix)) > 1:
		return nil, problem("It has several solutions in it. Paste one at a time.")
	default:
		return nil, err
	}
}

// What a saved match and a solution start with.
const (
	saveMagic      = "LSSV"
	solutionPrefix = "lockstep:"
)

func viewerFor(file storedReplay) (screen, error) {
	switch file.Game {
	case contraptions.Game.Name:
		return newViewer(contraptions.Game, file, newRoomView())
	case sand.Game.Name:
		return newViewer(sand.Game, file, newSandView())
	case motes.Game.Name:
		return newViewer(motes.Game, file, newMotesView(overview, rosterOf(file.Header)))
	case ledges.Game.Name:
		v := newLedgesView(overview, rosterOf(file.Header))
		v.blueAndRed = len(file.Setup.Profiles) == 0
		return newViewer(ledges.Game, file, v)
	}
	return nil, problem(fmt.Sprintf("It is a replay of %.40q, and the arcade plays only its own four games.", file.Game))
}
