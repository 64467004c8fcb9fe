package main

import (
	"image/color"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

// ui is the controls. A screen asks for each one on every frame, learns whether it was used, and it is drawn later.
type ui struct {
	scale float32
	now   time.Time
	mouse vec
	// mouseTaken is set from a press on a control until the button is let go, so that the game does not see it too.
	mouseTaken bool

	focus  *string // the text of the field that has the keyboard
	typing bool    // one had it when this frame began, so no key is a shortcut
	pasted string  // until a screen takes it

	controls []func(*canvas)
	barEnd   float32

	notice      string
	noticeColor color.NRGBA
	noticeSince time.Time
	noticeUntil time.Time
}

const (
	barHeight  = 56
	helpHeight = 36
)

// stage is what is left for a game between the bar and the help.
var stage = box{0, barHeight, screenWidth, screenHeight - barHeight - helpHeight}

func (u *ui) beginFrame(now time.Time) {
	x, y := ebiten.CursorPosition()
	u.now, u.mouse, u.controls = now, vec{X: float32(x), Y: float32(y)}.Div(u.scale), u.controls[:0]
	u.typing = u.focus != nil
}

func (u *ui) endFrame() {
	u.mouseTaken = u.mouseTaken && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	if u.now.Before(u.noticeUntil) {
		lines := wrap(u.notice, 17, screenWidth-520)
		b := box{w: textWidth(17, lines[0]) + 48, h: 22 + 24*float32(len(lines))}
		if len(lines) > 1 {
			b.w = screenWidth - 472
		}
		b.x, b.y = (screenWidth-b.w)/2, barHeight+20
		u.panel(u.noticeColor, b.inset(-2))
		u.panel(panelColor, b)
		for i, line := range lines {
			u.centred(u.noticeColor, 17, vec{X: screenWidth / 2, Y: b.y + 23 + 24*float32(i)}, line)
		}
	}
}

func (u *ui) drawControls(c *canvas) {
	for _, control := range u.controls {
		control(c)
	}
}

func (u *ui) later(draw func(*canvas)) { u.controls = append(u.controls, draw) }

func (u *ui) panel(paint color.NRGBA, b box) { u.later(func(c *canvas) { c.panel(paint, b, 8) }) }

func (u *ui) label(paint color.NRGBA, size float32, at vec, line string) {
	u.later(func(c *canvas) { c.text(paint, size, at, text.AlignStart, line) })
}

func (u *ui) centred(paint color.NRGBA, size float32, at vec, line string) {
	u.later(func(c *canvas) { c.text(paint, size, at, text.AlignCenter, line) })
}

func wrap(paragraph string, size, width float32) (lines []string) {
	const maxRunes = 600
	runes := []rune(paragraph)
	lines = []string{""}
	for word := range strings.FieldsSeq(string(runes[:min(len(runes), maxRunes)])) {
		if longer := strings.TrimSpace(lines[len(lines)-1] + " " + word); textWidth(size, longer) <= width {
			lines[len(lines)-1] = longer
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func title(words string) string {
	_, size := utf8.DecodeRuneInString(words)
	return strings.ToUpper(words[:size]) + words[size:]
}

// say shows a notice for a few seconds.
func (u *ui) say(paint color.NRGBA, notice string) {
	u.notice, u.noticeColor, u.noticeSince = notice, paint, time.Now()
	u.noticeUntil = time.Now().Add(3*time.Second + time.Duration(len(notice))*40*time.Millisecond)
	announce(notice)
}

func (u *ui) fail(err error) {
	if err != nil {
		u.say(badColor, err.Error())
	}
}

// clicked takes a press inside a box.
func (u *ui) clicked(b box) bool {
	if u.mouseTaken || !b.has(u.mouse) || !inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		return false
	}
	u.mouseTaken = true
	return true
}

// held reports whether the button is down, and was not pressed on a control.
func (u *ui) held() bool { return !u.mouseTaken && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft) }

func control() bool {
	return ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)
}

func (u *ui) key(k ebiten.Key) bool { return inpututil.IsKeyJustPressed(k) && !control() && !u.typing }

func (u *ui) chord(k ebiten.Key) bool { return inpututil.IsKeyJustPressed(k) && control() }

func (u *ui) button(b box, caption string, lit bool) bool {
	back, ink := buttonColor, textColor
	if lit {
		back, ink = accentColor, backColor
	} else if b.has(u.mouse) {
		back = hoverColor
	}
	u.panel(back, b)
	u.centred(ink, 15, b.centre(), caption)
	return u.clicked(b)
}

// choice is a pair of buttons, and a key that goes from one to the other. It returns whether the second is chosen.
func (u *ui) choice(second *bool, at vec, one, other string, key ebiten.Key) bool {
	first := u.button(box{at.X, at.Y, 200, 40}, one, !*second)
	if u.button(box{at.X + 208, at.Y, 200, 40}, other, *second) {
		*second = true
	} else if first || u.key(key) {
		*second = !first && !*second
	}
	return *second
}

// frame draws the bar and the help line, and reports whether the player wants the menu.
func (u *ui) frame(title, help string) (back bool) { return u.frameWith("Menu", title, help) }

func (u *ui) frameWith(exit, title, help string) (back bool) {
	u.later(func(c *canvas) {
		c.panel(panelColor, box{0, 0, screenWidth, barHeight}, 0)
		c.panel(panelColor, box{0, screenHeight - helpHeight, screenWidth, helpHeight}, 0)
	})
	u.centred(dimColor, 14, vec{X: screenWidth / 2, Y: screenHeight - helpHeight/2}, help)
	u.barEnd = 12
	back = u.barButton(exit, false) || u.key(ebiten.KeyEscape)
	u.barLabel(textColor, 20, title)
	return back
}

func (u *ui) barButton(caption string, lit bool) bool {
	b := box{u.barEnd, 11, max(36, textWidth(15, caption)+24), 34}
	u.barEnd += b.w + 6
	return u.button(b, caption, lit)
}

func (u *ui) barLabel(paint color.NRGBA, size float32, line string) {
	u.label(paint, size, vec{X: u.barEnd + 12, Y: barHeight / 2}, line)
	u.barEnd += textWidth(size, line) + 28
}

// verdict shows how a match ended, and reports whether the player wants to go on.
func (u *ui) verdict(won bool, detail, action string) bool {
	paint, headline := textColor, "The match is over"
	if won {
		paint, headline = goodColor, "You win!"
	}
	lines := wrap(detail, 16, 560)
	b := box{screenWidth/2 - 310, 150, 620, 140 + 24*float32(len(lines))}
	u.panel(hoverColor, b.inset(-2))
	u.panel(panelColor, b)
	u.centred(paint, 28, vec{X: screenWidth / 2, Y: b.y + 38}, headline)
	for i, line := range lines {
		u.centred(dimColor, 16, vec{X: screenWidth / 2, Y: b.y + 78 + 24*float32(i)}, line)
	}
	return u.button(box{screenWidth/2 - 80, b.y + b.h - 58, 160, 40}, action, true) || u.key(ebiten.KeyEnter)
}
