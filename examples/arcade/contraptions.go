package main

import (
	"encoding/json"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/replay"
)

// editor is a level of Contraptions: its layout, and a run of that while one is on.
type editor struct {
	layout
	levels []contraptions.Level // with what has been placed in each
	run    *match[contraptions.World, struct{}]
	told   bool             // how the run ended
	claim  *replay.Solution // a friend's, which the run is to prove
}

func newEditor(level contraptions.Level) *editor {
	return &editor{layout: layout{level: level}, levels: contraptions.Levels()}
}

func runSolution(a *app, solution replay.Solution) (screen, error) {
	if solution.Game != contraptions.Game.Name {
		return nil, fmt.Errorf("this is a solution for %.40q, and not for Contraptions", solution.Game)
	}
	level, err := contraptions.ParseLevel(solution.Setup.Level)
	if err != nil {
		return nil, err
	}
	e := newEditor(level)
	e.start(a)
	e.claim = &solution
	return e, nil
}

func (e *editor) start(a *app) {
	run, err := newMatch(a, contraptions.Game, e.level.Setup(), newRoomView())
	a.fail(err)
	e.run, e.told, e.claim, e.held = run, false, nil, nil
}

func (e *editor) leave(a *app) {
	if e.run != nil {
		e.run.leave(a)
		e.run = nil
	}
}

func (e *editor) update(a *app) {
	action, help := "Play", "Drag parts in     Wheel or Q, E: turn     W, S: longer, shorter     Right click: remove     Space: play"
	if e.run != nil {
		action, help = "Stop", "Space: stop, and go back to the layout     P: pause     Right: one tick     Up, Down: speed"
	}
	if a.frame("Contraptions", help) {
		a.show(&menu{}, nil)
	}
	e.levelButtons(a)
	a.barEnd += 18
	if a.barButton(action, true) || a.key(ebiten.KeySpace) {
		if e.run == nil {
			e.start(a)
		} else {
			e.leave(a)
		}
	}
	a.barEnd += 18
	if e.run == nil {
		e.edit(a)
		e.shareButtons(a)
	} else {
		e.watch(a)
	}
	e.toolbar(a, e.run == nil)
}

func (e *editor) levelButtons(a *app) {
	for i, level := range e.levels {
		caption, current := fmt.Sprint(i+1), level.Base == e.level.Base
		if level.Goal.Kind == "" {
			caption = "Free"
		}
		if current {
			e.levels[i] = e.level
		}
		if (a.barButton(caption, current) || a.key(ebiten.Key1+ebiten.Key(i))) && !current {
			e.leave(a)
			e.layout = layout{level: level}
		}
	}
}

func (e *editor) shareButtons(a *app) {
	if a.barButton("Copy solution", false) || a.chord(ebiten.KeyC) {
		e.share(a)
	}
	if a.barButton("Paste solution", false) {
		requestPaste()
	}
	if a.barButton("Save as a level", false) {
		level := e.level
		level.Base = ""
		data, _ := json.MarshalIndent(level, "", "  ") // it is plain data
		a.say(textColor, "Edit the level as JSON, and drop it on this window. "+a.keep(stampedName("level", ".json"), data))
	}
	if a.barButton("Clear", false) {
		e.level.Placed, e.held = nil, nil
	}
}

func (e *editor) share(a *app) {
	solution, err := replay.NewSolution(contraptions.Game, e.level.Setup(), int64(e.level.Seconds)*contraptions.TickRate)
	var text []byte
	if err == nil {
		text, err = solution.MarshalText()
	}
	if a.fail(err); err != nil {
		return
	}
	requestCopy(string(text), func(copied bool) {
		if copied {
			a.say(goodColor, fmt.Sprintf("Copied: %s. A friend can paste it, and watch it run.", solution.Claim.Result))
		} else {
			a.say(textColor, "There is no clipboard, so the solution went to a file. "+a.keep(stampedName("solution", ".txt"), text))
		}
	})
}

func (e *editor) watch(a *app) {
	if a.barButton("Pause", e.run.Paused()) || a.key(ebiten.KeyP) {
		e.run.SetPaused(!e.run.Paused())
	}
	if a.barButton(">", false) || a.key(ebiten.KeyRight) {
		e.run.Step()
	}
	a.speedButtons(e.run.Timestep)
	a.barLabel(dimColor, 15, fmt.Sprintf("%.2f s", float64(e.run.sim.Tick())/contraptions.TickRate))
	// Asked before each tick, because a claim is about the very tick on which the run ends.
	e.run.play(a, func() []struct{} { e.judge(a); return nil })
}

func (e *editor) judge(a *app) {
	result, over := e.run.sim.Outcome()
	if !over || e.told || e.level.Goal.Kind == "" && e.claim == nil {
		return
	}
	paint, notice := badColor, title(result)+". Stop, and change the layout."
	if e.told = true; e.run.sim.State().SolvedAt > 0 {
		paint, notice = goodColor, title(result)+"!"
	}
	switch c := e.claim; {
	case c == nil:
	case c.Claim.Result == result && c.Ticks == e.run.sim.Tick() && c.Checksum == e.run.sim.Checksum():
		paint, notice = goodColor, title(result)+", to the last bit as on your friend's machine."
	default:
		paint, notice = badColor, fmt.Sprintf("Here it is %s, which is not the run that the text claims (%.60q, in version %.20q).", result, c.Claim.Result, c.Version)
	}
	a.say(paint, notice)
}

func (e *editor) draw(c *canvas) {
	if e.run != nil {
		e.run.draw(c)
	} else {
		e.layout.draw(c)
	}
}
