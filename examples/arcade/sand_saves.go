package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/examples/sand"
)

// autosaveMark is in the name of a world that the player left without saving. Load passes over those.
const autosaveMark = " autosave"

func isAutosave(name string) bool { return strings.Contains(name, autosaveMark) }

func (s *sandbox) fileButtons(a *app) {
	if (a.barButton("Save", false) || a.key(ebiten.KeyS)) && s.save(a, "") {
		a.say(goodColor, "Saved. Load brings it back, and the menu lists it.")
	}
	if a.barButton("Load", false) || a.key(ebiten.KeyL) {
		s.loadLatest(a)
	}
	if inBrowser && (a.barButton(exportLabel, false) || a.key(ebiten.KeyD)) {
		data, err := s.sim.Marshal()
		if !a.failed("There is nothing to download.", err) {
			a.download("", s.saveName(""), data)
		}
	}
}

func (s *sandbox) saveName(mark string) string {
	return stampedName(sandLevel(s.sim.Setup())+mark, saveEnding)
}

func (s *sandbox) save(a *app, mark string) (saved bool) {
	data, err := s.sim.Marshal()
	if err == nil {
		s.painted = false // the store has it, at least in memory
		err = a.store.write(s.saveName(mark), data)
	}
	return !a.failed("Your world is not saved.", err)
}

func (s *sandbox) leave(a *app) {
	s.match.leave(a)
	if s.painted {
		s.save(a, autosaveMark)
	}
}

func (s *sandbox) loadLatest(a *app) {
	names, err := a.store.names()
	i := slices.IndexFunc(names, func(name string) bool { return path.Ext(name) == saveEnding && !isAutosave(name) })
	if i < 0 {
		a.failed("There is nothing to load.", cmp.Or[error](err, problem("Save a world first.")))
		return
	}
	a.openStored(names[i])
	if loaded, ok := a.next.(*sandbox); ok {
		loaded.brush.Tool, loaded.brush.Radius = s.brush.Tool, s.brush.Radius
	}
}

func loadSandbox(a *app, data []byte) (screen, error) {
	sim, err := lockstep.NewSim(sand.Game, lockstep.Setup{})
	if err == nil {
		err = sim.Unmarshal(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", problem("It is a damaged save, or one of another game than Sand."), err)
	}
	a.say(textColor, "Loaded your save of "+title(sandLevel(sim.Setup()))+".")
	m, err := recordFrom(a, sim, newSandView())
	return &sandbox{match: m, brush: firstBrush}, err
}
