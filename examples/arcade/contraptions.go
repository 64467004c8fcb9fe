package main

import (
	"encoding/json"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/lockstep/lockstep/examples/contraptions"
	"github.com/lockstep/lockstep/replay"
)

// editor is a level of Contraptions: its layout, and a run of that while one is on.
type editor struct {
	layout
	run    *match[contraptions.World, struct{}]
	result runResult        // once the run has ended
	claim  *replay.Solution // a friend's, which the run is to prove
}

func newEditor(a *app, d *draft) *editor {
	a.workbench.load(a)
	return &editor{layout: layout{draft: d}}
}

func runSolution(a *app, solution replay.Solution) (screen, error) {
	if solution.Game != contraptions.Game.Name {
		return nil, problem(fmt.Sprintf("It is a solution for %.40q, and not for Contraptions.", solution.Game))
	}
	level, err := contraptions.ParseLevel(solution.Setup.Level)
	if err != nil {
		return nil, err
	}
	e := newEditor(a, looseDraft("", level))
	e.start(a)
	e.claim = &solution
	return e, nil
}

func (e *editor) start(a *app) {
	run, err := newMatch(a, contraptions.Game, e.level.Setup(), newRoomView())
	a.failed("The run could not start.", err)
	e.run, e.result, e.claim = run, runResult{}, nil
}

func (e *editor) leave(a *app) {
	if e.run != nil {
		e.run.leave(a)
		e.run = nil
	}
}

func (e *editor) help(a *app) string {
	if e.run != nil {
		return a.byInput("Space: stop, and go back to the layout     P: pause     Right: one tick     Up, Down: speed     Ctrl+C: copy the solution", "Stop goes back to the layout")
	}
	return a.byInput("Drag parts in     Wheel or Q, E: turn     W, S: longer, shorter     Right click: remove     Ctrl+Z, Ctrl+Y: undo, redo     Space: play",
		"Drag parts in. Tap one to turn it, stretch it or remove it.")
}

func (e *editor) update(a *app) {
	if a.frame("Contraptions", e.help(a)) {
		a.show(&menu{})
	}
	e.levelButtons(a)
	a.barEnd += 10
	if a.barToggle("Play", "Stop", e.run != nil, true) || a.key(ebiten.KeySpace) {
		e.playOrStop(a)
	}
	a.barEnd += 10
	if a.barButton("Copy solution", e.run != nil && e.run.sim.State().SolvedAt > 0) || a.chord(ebiten.KeyC) {
		e.share(a)
	}
	e.showHeading(a)
	if e.run == nil {
		e.editButtons(a)
		e.edit(a)
	} else {
		e.watch(a)
	}
	e.toolbar(a, e.run == nil)
}

func (e *editor) playOrStop(a *app) {
	a.notice = notice{}
	if e.run != nil {
		e.leave(a)
		return
	}
	if e.held != nil && roomBox.has(a.pointer.at) {
		e.drop(a)
		if e.held != nil && e.chosen == 0 { // a new part that does not fit has no place to go back to
			return
		}
	}
	e.letGo()
	e.start(a)
}

func (e *editor) levelButtons(a *app) {
	for i, d := range a.workbench.drafts {
		name := fmt.Sprint(i + 1)
		if d.level.Goal.Kind == "" {
			name = "Free"
		}
		corner := vec{X: a.barEnd + 33, Y: 14}
		if (a.barButton(name, d == e.draft) || a.key(ebiten.Key1+ebiten.Key(i))) && d != e.draft {
			a.show(newEditor(a, a.workbench.open(a, i)))
		}
		if d.solved {
			a.later(func(c *canvas) { drawCheckMark(c, corner) })
		}
	}
}

func drawCheckMark(c *canvas, at vec) {
	c.shape(goodColor, 8, at)
	c.shape(backColor, 1.2, at.Add(vec{X: -4}), at.Add(vec{X: -1, Y: 3}))
	c.shape(backColor, 1.2, at.Add(vec{X: -1, Y: 3}), at.Add(vec{X: 4, Y: -3}))
}

// showHeading names the level, or says how its run ended.
func (e *editor) showHeading(a *app) {
	paint, heading, hint := textColor, printable(e.level.Name, 60), printable(e.level.Hint, 200)
	switch {
	case e.run != nil && e.result.headline != "":
		paint, heading, hint = e.result.paint, e.result.headline, e.result.details
	case a.store.unsaved(e.file):
		paint, heading = badColor, heading+" (not saved)"
	case e.solved:
		heading += " (solved)"
	case e.loose() && e.level.Base != "":
		heading += " (a copy, apart from your own)"
	}
	at := vec{X: roomBox.x + roomBox.w - 18, Y: roomBox.y + 28}
	a.write(paint, 22, at, text.AlignEnd, fit(heading, 22, roomBox.w-36))
	a.write(dimColor, 16, at.Add(vec{Y: 28}), text.AlignEnd, fit(hint, 16, roomBox.w-36))
}

func (e *editor) editButtons(a *app) {
	if a.barButton("Paste solution", false) {
		requestPaste()
	}
	if a.barButton("Save as a level", false) {
		level := e.level
		level.Base = ""
		data, _ := json.MarshalIndent(level, "", "  ") // it is plain data
		a.download("Edit the level as JSON, and drop it on this window.", stampedName("level", ".json"), data)
	}
	a.barEnd += 10
	shift := ebiten.IsKeyPressed(ebiten.KeyShift)
	if a.barButton("Undo", false) || a.chord(ebiten.KeyZ) && !shift {
		e.letGo()
		e.undo(a)
	}
	if a.barButton("Redo", false) || a.chord(ebiten.KeyY) || a.chord(ebiten.KeyZ) && shift {
		e.letGo()
		e.redo(a)
	}
	if a.barButton("Clear", false) {
		e.letGo()
		e.place(a, nil)
	}
}

func (e *editor) draw(c *canvas) {
	if e.run != nil {
		e.run.draw(c)
	} else {
		e.layout.draw(c)
	}
}
