package main

import (
	"fmt"
	"path"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// fileList is the menu's list of replays, saves and layouts.
type fileList struct {
	names     []string
	summaries map[string]summary // of those that have been shown
	err       error              // from listing them
	page      int
	deleting  string // the file whose Delete has been pressed once
}

const filesOnAPage = 6

func (l *fileList) load(a *app) {
	l.names, l.err = a.store.names()
	l.names = slices.DeleteFunc(l.names, func(name string) bool {
		return !slices.Contains([]string{replayEnding, saveEnding, layoutEnding}, path.Ext(name))
	})
	l.summaries, l.page = map[string]summary{}, min(l.page, l.pages()-1)
}

func (l *fileList) pages() int { return max(0, len(l.names)-1)/filesOnAPage + 1 }

func (l *fileList) update(a *app) {
	if l.summaries == nil {
		l.load(a)
	}
	a.label(textColor, 20, vec{X: 70, Y: 484}, "Replays and saves")
	if l.err != nil {
		a.help = explain(l.err)
		a.label(badColor, 16, vec{X: 270, Y: 485}, "Nothing here will be kept.")
	} else if len(l.names) == 0 {
		a.label(dimColor, 16, vec{X: 70, Y: 526}, "Every game records itself. Play one, and it will be here.")
	}
	if pages := l.pages(); pages > 1 {
		a.centred(dimColor, 16, vec{X: 1060, Y: 484}, fmt.Sprintf("%d of %d", l.page+1, pages))
		newer, older := a.button(box{910, 462, 100, 44}, "Newer", false), a.button(box{1110, 462, 100, 44}, "Older", false)
		l.page = (l.page + pages + int(either(older, newer))) % pages
	}
	shown := l.names[l.page*filesOnAPage:]
	for i, name := range shown[:min(len(shown), filesOnAPage)] {
		l.showFile(a, name, box{70 + 580*float32(i%2), 514 + 54*float32(i/2), 560, 50})
	}
	if i := slices.IndexFunc(l.names, func(name string) bool { return path.Ext(name) == replayEnding }); i >= 0 && a.key(ebiten.KeyR) {
		a.openStored(l.names[i])
	}
}

func (l *fileList) showFile(a *app, name string, row box) {
	b := box{row.x, row.y, row.w - 178, row.h}
	if a.button(b, "", false) {
		a.openStored(name)
	}
	s, known := l.summaries[name]
	if !known {
		s = summariseStored(a.store, name)
		l.summaries[name] = s
	}
	ink := dimColor
	if a.store.unsaved(name) {
		ink, s.detail = badColor, "Not saved · "+s.detail
	}
	a.label(textColor, 16, vec{X: b.x + 12, Y: b.y + 15}, fit(s.title, 16, b.w-20))
	a.label(ink, 16, vec{X: b.x + 12, Y: b.y + 35}, fit(s.detail, 16, b.w-20))
	if a.button(box{b.x + b.w + 4, b.y, 96, b.h}, exportLabel, false) {
		data, err := a.store.read(name)
		if !a.failed("That could not be read.", err) {
			a.download("", name, data)
		}
	}
	l.offerDelete(a, name, box{b.x + b.w + 104, b.y, 74, b.h})
}

func (l *fileList) offerDelete(a *app, name string, b box) {
	if l.deleting != name {
		if a.button(b, "Delete", false) {
			l.deleting = name
		}
		return
	}
	if a.pointer.pressed {
		l.deleting = ""
	}
	if a.button(b, "Sure?", true) && !a.failed("That could not be deleted.", a.store.remove(name)) {
		l.load(a)
	}
}

func (a *app) openStored(name string) {
	data, err := a.store.read(name)
	if !a.failed(notOpened, err) {
		a.open(name, data)
	}
}
