package main

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/lockstep/lockstep/examples/contraptions"
)

// draft is a level with the parts that the player has placed. Each change is stored at once, and can be undone.
type draft struct {
	file   string
	stored []byte // the file as this tab last read or wrote it
	level  contraptions.Level
	edits  history[[]contraptions.Part]
	solved bool
}

// looseDraft is a level from a file or a friend. It has a file of its own from its first change on, so it never replaces the player's work.
func looseDraft(name string, level contraptions.Level) *draft {
	if path.Ext(name) != layoutEnding {
		name = stampedName(contraptions.Game.Name, layoutEnding)
	}
	return &draft{file: name, level: level}
}

func (d *draft) loose() bool { return path.Ext(d.file) == layoutEnding }

func (d *draft) place(a *app, parts []contraptions.Part) {
	if !slices.Equal(parts, d.level.Placed) {
		d.edits.push(d.level.Placed)
		d.level.Placed = parts
		d.save(a)
	}
}

func (d *draft) undo(a *app) { d.saveIf(a, d.edits.undo(&d.level.Placed), "There is nothing to undo.") }
func (d *draft) redo(a *app) { d.saveIf(a, d.edits.redo(&d.level.Placed), "There is nothing to redo.") }

func (d *draft) saveIf(a *app, changed bool, otherwise string) {
	if changed {
		d.save(a)
	} else {
		a.say(textColor, otherwise)
	}
}

func (d *draft) save(a *app) {
	data := d.level.Setup().Level
	if found, err := a.store.read(d.file); err == nil && !bytes.Equal(found, d.stored) && !bytes.Equal(found, data) {
		keepOtherLayout(a, found)
	}
	d.stored = data
	a.failed("Your layout is not saved.", a.store.write(d.file, data))
}

// keepOtherLayout copies what another tab or window has stored, before it is written over.
func keepOtherLayout(a *app, data []byte) {
	const news = "This level was also changed in another tab or window."
	if !a.failed(news+" That layout is not saved.", a.store.write(stampedName(contraptions.Game.Name, layoutEnding), data)) {
		a.say(accentColor, news+" That layout is now in the menu's list.")
	}
}

// reload is done each time that a level is opened, since another tab may have changed it.
func (d *draft) reload(a *app) {
	data, err := a.store.read(d.file)
	if errors.Is(err, fs.ErrNotExist) || a.failed("Your layouts cannot be kept.", err) {
		return
	}
	d.stored = data
	stored, err := contraptions.ParseLevel(data)
	if err != nil || stored.Base != d.level.Base {
		// The next change would write over it.
		aside := stampedName("unreadable "+d.level.Base, layoutEnding)
		if !a.failed("Your layout of this level cannot be read.", a.store.write(aside, data)) {
			a.say(badColor, "Your layout of this level cannot be read. Its file is in the menu's list.")
			d.save(a)
		}
		return
	}
	if !slices.Equal(stored.Placed, d.level.Placed) {
		d.edits.push(d.level.Placed)
		d.level.Placed = stored.Placed
	}
}

func (d *draft) solvedFile() string { return "solved-" + d.level.Base + ".json" }

// markSolved stores the layout that did it, as the mark.
func (d *draft) markSolved(a *app) {
	if !d.loose() {
		d.solved = true
		a.failed("It is solved, but that is not saved.", a.store.write(d.solvedFile(), d.level.Setup().Level))
	}
}

// workbench is the player's drafts of the game's own levels. It outlasts the editor, and so does undo.
type workbench struct{ drafts []*draft }

const lastLevelFile = "last-level.txt"

func (w *workbench) load(a *app) {
	if w.drafts == nil {
		for _, level := range contraptions.Levels() {
			w.drafts = append(w.drafts, &draft{file: "layout-" + level.Base + ".json", level: level})
		}
	}
	names, _ := a.store.names() // reload reports a store that fails
	for _, d := range w.drafts {
		d.solved = slices.Contains(names, d.solvedFile())
	}
}

// last returns the level that was open last, or else the first.
func (w *workbench) last(a *app) *draft {
	w.load(a)
	base, _ := a.store.read(lastLevelFile) // there is none at first
	return w.open(a, max(0, slices.IndexFunc(w.drafts, func(d *draft) bool { return d.level.Base == string(base) })))
}

func (w *workbench) open(a *app, i int) *draft {
	d := w.drafts[i]
	d.reload(a)
	_ = a.store.write(lastLevelFile, []byte(d.level.Base)) // it is no work of the player's
	return d
}
