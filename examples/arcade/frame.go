package main

import (
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// frame draws the bar and the help line, and reports whether the player wants the menu.
func (u *ui) frame(title, help string) (back bool) { return u.frameWith("Menu", title, help) }

func (u *ui) frameWith(exit, title, help string) (back bool) {
	u.later(func(c *canvas) { c.panel(panelColor, box{0, 0, screenWidth, barHeight}, 0) })
	u.barEnd, u.help = 12, help
	u.greet(strings.TrimSpace(title + ". " + help))
	back = u.barButton(exit, false) || u.key(ebiten.KeyEscape)
	u.barLabel(textColor, 20, title)
	return back
}

func (u *ui) barButton(caption string, lit bool) bool {
	return u.barToggle(caption, caption, false, lit)
}

// barToggle is a button with a second caption for when something is on. Its width suits both, so its neighbours stay put.
func (u *ui) barToggle(caption, whenOn string, on, lit bool) bool {
	b := box{u.barEnd, 5, max(42, textWidth(16, caption)+20, textWidth(16, whenOn)+20), barHeight - 10}
	u.barEnd += b.w + 5
	if on {
		caption = whenOn
	}
	return u.button(b, caption, lit)
}

func (u *ui) barLabel(paint color.NRGBA, size float32, line string) {
	u.label(paint, size, vec{X: u.barEnd + 10, Y: barHeight / 2}, line)
	u.barEnd += textWidth(size, line) + 24
}

// banner shows a message at the top of the stage, for as long as it is true. With an action, it reports whether that was chosen.
func (u *ui) banner(paint color.NRGBA, message, action string) bool {
	const size, widest = 18, 1030 // clear of the scores
	var actionWidth float32
	if action != "" {
		actionWidth = textWidth(16, action) + 32
	}
	message = fit(message, size, widest-32-actionWidth)
	b := box{14, stage.y + 4, textWidth(size, message) + 32 + actionWidth, 44}
	u.panel(paint, b.inset(-1))
	u.panel(panelColor, b)
	u.label(paint, size, vec{X: b.x + 16, Y: b.centre().Y}, message)
	return action != "" && u.button(box{b.x + b.w - actionWidth, b.y, actionWidth, b.h}, action, true)
}

// verdict shows how a match ended, and reports whether the player wants to go on.
func (u *ui) verdict(won bool, headline, detail, action string) bool {
	paint, b := textColor, box{screenWidth/2 - 310, 150, 620, 170}
	if won {
		paint = goodColor
	}
	u.panel(hoverColor, b.inset(-2))
	u.panel(panelColor, b)
	u.centred(paint, 28, vec{X: screenWidth / 2, Y: b.y + 38}, fit(headline, 28, b.w-32))
	u.centred(dimColor, 18, vec{X: screenWidth / 2, Y: b.y + 78}, detail)
	return u.button(box{screenWidth/2 - 90, b.y + b.h - 64, 180, 48}, action, true) || u.key(ebiten.KeyEnter)
}
