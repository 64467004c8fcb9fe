package main

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// field edits a line of text, from a click or its key on, and reports whether Enter ended that.
func (u *ui) field(text *string, most int, b box, hint string, key ebiten.Key) (entered bool) {
	if u.focus == text {
		entered = u.edit(text, most)
	}
	if u.pointer.clicked(b) || u.key(key) {
		u.focusOn(text, hint)
	}
	shown, ink := *text, textColor
	if u.focus == text {
		shown += "|"
		u.panel(accentColor, b.inset(-2))
	} else if shown == "" {
		shown, ink = hint, dimColor
	}
	for textWidth(17, shown) > b.w-24 {
		shown = string([]rune(shown)[1:])
	}
	u.panel(buttonColor, b)
	u.label(ink, 17, vec{X: b.x + 12, Y: b.centre().Y}, shown)
	return entered
}

// focusOn gives a field the keyboard, which after a touch is the one on the screen.
func (u *ui) focusOn(text *string, hint string) {
	u.focus = text
	if u.pointer.byTouch {
		u.inTextBox = true
		openTextBox(hint, *text)
	}
}

func (u *ui) edit(text *string, most int) (entered bool) {
	open := true
	if u.inTextBox {
		*text, open, entered = readTextBox()
	}
	const repeatAfter, repeatEvery = 30, 3                // frames
	if !control() || ebiten.IsKeyPressed(ebiten.KeyAlt) { // AltGr is both
		*text += string(ebiten.AppendInputChars(nil))
	}
	*text, u.pasted = printable(*text+u.pasted, most), ""
	held := inpututil.KeyPressDuration(ebiten.KeyBackspace)
	if inpututil.IsKeyJustPressed(ebiten.KeyBackspace) || held > repeatAfter && held%repeatEvery == 0 {
		runes := []rune(*text)
		*text = string(runes[:max(0, len(runes)-1)])
	}
	entered = entered || inpututil.IsKeyJustPressed(ebiten.KeyEnter)
	pressedSince := u.typing && u.pointer.pressed // and not the press that gave it the keyboard
	if entered || !open || pressedSince || inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
		u.focus = nil
	}
	return entered
}
