package main

import (
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
)

// ui is the controls. A screen asks for each one on every frame, learns whether it was used, and it is drawn later.
type ui struct {
	scale   float32
	now     time.Time
	pointer pointer

	focus     *string // the text of the field that has the keyboard
	typing    bool    // one had it when this frame began, so no key is a shortcut
	inTextBox bool    // it is being typed on a touch screen
	pasted    string  // until a screen takes it

	controls []func(*canvas)
	captions []caption
	barEnd   float32
	help     string
	notice   notice
	arrived  bool // this is the screen's first frame
}

// caption is some words on the screen.
type caption struct {
	Text string
	At   vec
}

const (
	barHeight  = 56
	helpHeight = 40
)

// stage is what is left for a game between the bar and the help.
var stage = box{0, barHeight, screenWidth, screenHeight - barHeight - helpHeight}

func (u *ui) beginFrame(now time.Time) {
	u.notice.age(now.Sub(u.now))
	u.now, u.controls, u.captions, u.typing = now, u.controls[:0], u.captions[:0], u.focus != nil
	u.pointer.update(u.scale, takeTouches())
}

func (u *ui) endFrame() {
	if u.inTextBox && u.focus == nil {
		u.inTextBox = false
		closeTextBox()
	}
	u.showFoot()
	publish(u.captions)
	u.arrived = false
}

// greet tells screen readers of a new screen, unless there is news.
func (u *ui) greet(greeting string) {
	if u.arrived && u.notice.left <= 0 {
		announce(greeting)
	}
}

func (u *ui) drawControls(c *canvas) {
	for _, control := range u.controls {
		control(c)
	}
}

func (u *ui) later(draw func(*canvas)) { u.controls = append(u.controls, draw) }

func (u *ui) panel(paint color.NRGBA, b box) { u.later(func(c *canvas) { c.panel(paint, b, 8) }) }

func (u *ui) write(paint color.NRGBA, size float32, at vec, align text.Align, line string) {
	if line != "" {
		u.captions = append(u.captions, caption{line, at})
		u.later(func(c *canvas) { c.text(paint, size, at, align, line) })
	}
}

// describe gives screen readers some words that a game's view draws.
func (u *ui) describe(words string) { u.captions = append(u.captions, caption{Text: words}) }

func (u *ui) label(paint color.NRGBA, size float32, at vec, line string) {
	u.write(paint, size, at, text.AlignStart, line)
}

func (u *ui) centred(paint color.NRGBA, size float32, at vec, line string) {
	u.write(paint, size, at, text.AlignCenter, line)
}

// byInput picks the words for a keyboard and mouse, or those for a touch screen.
func (u *ui) byInput(keys, touch string) string {
	if u.pointer.byTouch {
		return touch
	}
	return keys
}

// withKey adds a shortcut to a caption, where there is a keyboard.
func (u *ui) withKey(caption string, k ebiten.Key) string {
	return u.byInput(caption+" ("+k.String()+")", caption)
}

func control() bool {
	return ebiten.IsKeyPressed(ebiten.KeyControl) || ebiten.IsKeyPressed(ebiten.KeyMeta)
}

func (u *ui) key(k ebiten.Key) bool { return inpututil.IsKeyJustPressed(k) && !control() && !u.typing }

func (u *ui) chord(k ebiten.Key) bool { return inpututil.IsKeyJustPressed(k) && control() }

func (u *ui) button(b box, caption string, lit bool) bool {
	back, ink := buttonColor, textColor
	if lit {
		back, ink = accentColor, backColor
	} else if u.pointer.over(b) {
		back = hoverColor
	}
	u.panel(back, b)
	u.centred(ink, 16, b.centre(), caption)
	return u.pointer.clicked(b.inset(-2))
}

// keyButton is a button with a shortcut.
func (u *ui) keyButton(b box, caption string, k ebiten.Key) bool {
	return u.button(b, u.withKey(caption, k), false) || u.key(k)
}

// pad is a game's button on a touch screen. It reports whether it is held, and several can be.
func (u *ui) pad(b box, caption string) (held bool) {
	if !u.pointer.byTouch {
		return false
	}
	back, held := faded(hoverColor, 0.4), u.pointer.touching(b.inset(-4))
	if held {
		back = faded(accentColor, 0.55)
	}
	u.panel(back, b)
	u.centred(textColor, 22, b.centre(), caption)
	return held
}

// choice is a pair of buttons, and a key that goes from one to the other. It returns whether the second is chosen.
func (u *ui) choice(second *bool, at vec, one, other string, key ebiten.Key) bool {
	first := u.button(box{at.X, at.Y, 200, 44}, one, !*second)
	if u.button(box{at.X + 208, at.Y, 200, 44}, u.withKey(other, key), *second) {
		*second = true
	} else if first || u.key(key) {
		*second = !first && !*second
	}
	return *second
}
