package main

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
)

type touchPhase int

const (
	touchBegan touchPhase = iota
	touchMoved
	touchEnded
)

type touch struct {
	finger int
	phase  touchPhase
	at     vec
}

// pointer is the mouse or a finger, whichever was used last, so that no screen needs to know which.
type pointer struct {
	at                      vec
	down, pressed, released bool // the last two for one frame
	// taken is set from a press on a control until it ends, so that the game does not see it too.
	taken bool

	byTouch bool
	fingers map[int]vec // all that are down
	finger  int         // the one that it follows while it is down
	backlog []touch
}

func (p *pointer) update(scale float32, touches []touch) {
	const left = ebiten.MouseButtonLeft
	if len(p.fingers) == 0 && (inpututil.IsMouseButtonJustPressed(left) || len(inpututil.AppendJustPressedKeys(nil)) > 0) {
		p.byTouch = false
	}
	p.followTouches(touches)
	if !p.byTouch {
		x, y := ebiten.CursorPosition()
		p.at = vec{X: float32(x), Y: float32(y)}.Div(scale)
		p.down, p.pressed, p.released = ebiten.IsMouseButtonPressed(left), inpututil.IsMouseButtonJustPressed(left), inpututil.IsMouseButtonJustReleased(left)
	}
	p.taken = p.taken && p.down && !p.pressed
}

// followTouches gives each beginning and end a frame of its own, so that a tap counts however short it is.
func (p *pointer) followTouches(touches []touch) {
	if p.fingers == nil {
		p.fingers = map[int]vec{}
	}
	p.pressed, p.released, p.backlog = false, false, append(p.backlog, touches...)
	for len(p.backlog) > 0 {
		t := p.backlog[0]
		p.backlog = p.backlog[1:]
		if t.phase == touchBegan && (!p.down || !p.byTouch) {
			p.byTouch, p.finger, p.down, p.pressed = true, t.finger, true, true
		}
		p.fingers[t.finger] = t.at
		if p.down && p.finger == t.finger {
			p.at, p.down, p.released = t.at, t.phase != touchEnded, t.phase == touchEnded
		}
		if t.phase == touchEnded {
			delete(p.fingers, t.finger)
		}
		if t.phase != touchMoved {
			return
		}
	}
}

// clicked takes a press inside a box.
func (p *pointer) clicked(b box) bool {
	if p.taken || !p.pressed || !b.has(p.at) {
		return false
	}
	p.taken = true
	return true
}

// held reports whether it is down, and was not pressed on a control.
func (p *pointer) held() bool { return p.down && !p.taken }

// over reports whether it is in a box. A finger that has been lifted is nowhere.
func (p *pointer) over(b box) bool { return b.has(p.at) && (p.down || !p.byTouch) }

// touching reports whether any finger is in a box. One that lands there leaves the pointer free for the next.
func (p *pointer) touching(b box) bool {
	if p.byTouch && p.pressed && b.has(p.at) {
		p.down, p.pressed = false, false
	}
	for _, at := range p.fingers {
		if b.has(at) {
			return true
		}
	}
	return false
}
