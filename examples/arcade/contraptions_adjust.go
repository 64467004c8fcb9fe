package main

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/lockstep/lockstep/examples/contraptions"
)

const angleStep = 5 // degrees

// adjustment is what the player asks of a part in one frame.
type adjustment struct {
	turn, stretch int32 // in steps
	remove        bool
}

func (c adjustment) apply(p contraptions.Part) contraptions.Part {
	p.Angle = (p.Angle + angleStep*c.turn) % 360
	if usual, least, most := p.Kind.Sizes(); c.stretch != 0 && least < most {
		p.Size = min(max(cmp.Or(p.Size, usual)+2*gridStep*c.stretch, least), most)
	}
	return p
}

func (l *layout) readAdjustment(a *app) adjustment {
	if a.pointer.byTouch && l.chosen > 0 && l.held == nil {
		return adjustmentButtons(a, l.level.Placed[l.chosen-1])
	}
	_, wheel := ebiten.Wheel()
	return adjustment{
		turn:    either(a.key(ebiten.KeyQ) || wheel > 0, a.key(ebiten.KeyE) || wheel < 0),
		stretch: either(a.key(ebiten.KeyW), a.key(ebiten.KeyS)),
		remove:  inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight) || a.key(ebiten.KeyDelete) || a.key(ebiten.KeyBackspace),
	}
}

// adjustmentButtons stand in for the wheel and the keys, in the half of the room that the part is not in.
func adjustmentButtons(a *app, p contraptions.Part) (c adjustment) {
	b := box{roomBox.x + 190, roomBox.y + 80, 100, 68}
	if p.Y > contraptions.Height/2 {
		b.y = roomBox.y + roomBox.h - b.h - 12
	}
	next := func(caption string) bool {
		pressed := a.button(b, caption, false)
		b.x += b.w + 6
		return pressed
	}
	c.turn = 3*either(next("Left 15°"), false) + either(next("Left 5°"), next("Right 5°")) + 3*either(false, next("Right 15°"))
	if _, least, most := p.Kind.Sizes(); least < most {
		c.stretch = either(next("Longer"), next("Shorter"))
	}
	c.remove = next("Remove")
	return c
}
