package main

import (
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

// printable keeps the first few characters that can be seen, and so no line break or change of direction.
func printable(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text))
	return string(runes[:min(len(runes), most)])
}

// fit cuts a line to a width.
func fit(line string, size, width float32) string {
	for runes := []rune(line); len(runes) > 0 && textWidth(size, line) > width; {
		runes = runes[:len(runes)-1]
		line = string(runes) + "…"
	}
	return line
}

// field edits a line of text, from a click or its key on, and reports whether Enter ended that.
func (u *ui) field(text *string, most int, b box, hint string, key ebiten.Key) (entered bool) {
	if u.focus == text {
		entered = u.edit(text, most)
	}
	if u.clicked(b) || u.key(key) {
		u.focus = text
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

func (u *ui) edit(text *string, most int) (entered bool) {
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
	entered = inpututil.IsKeyJustPressed(ebiten.KeyEnter)
	if entered || inpututil.IsKeyJustPressed(ebiten.KeyEscape) || inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		u.focus = nil
	}
	return entered
}
