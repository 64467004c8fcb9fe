package main

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"github.com/lockstep/lockstep/examples/contraptions"
)

// layout is a level whose parts are being placed. The level is playable at all times; a part in the hand need not fit.
type layout struct {
	level   contraptions.Level
	held    *contraptions.Part
	grip    vec   // from the mouse to the held part's middle, in metres
	problem error // with dropping it there
	hovered int   // in level.Placed, from 1
}

const (
	gridStep  = 10 // centimetres
	angleStep = 5
)

func (l *layout) toolbar(a *app, enabled bool) {
	y := roomBox.y
	for _, kind := range contraptions.Kinds {
		if l.level.Inventory[kind] == 0 {
			continue
		}
		b, left := box{10, y, 128, 72}, l.level.Left(kind)
		if y += b.h + 5; l.held != nil && l.held.Kind == kind {
			left--
		}
		if enabled && left > 0 && a.button(b, "", false) {
			l.held, l.grip = &contraptions.Part{Kind: kind}, vec{}
		} else if !enabled || left <= 0 {
			a.panel(panelColor, b)
		}
		icon := contraptions.Piece{Part: contraptions.Part{Kind: kind}, Placed: true}
		size, _, _ := kind.Sizes()
		a.later(func(c *canvas) {
			at := vec{X: b.x + b.w/2, Y: b.y + 26}
			scale := min(34, 9000/float32(size))
			reach := scale * float32(size) / 200 // a fan's wind is cut off
			if kind == contraptions.Fan {
				reach /= 2
			}
			icon.Paint(painter(c.clipped(box{at.X - reach - 3, b.y, 2*reach + 6, 52}), at, scale, nil), icon.Rest(), 0)
			c.text(textColor, 13, vec{X: at.X, Y: b.y + 59}, text.AlignCenter, fmt.Sprintf("%s × %d", title(string(kind)), left))
		})
	}
}

func (l *layout) edit(a *app) {
	at := vec{X: a.mouse.X - roomOrigin.X, Y: roomOrigin.Y - a.mouse.Y}.Div(pixelsPerMetre)
	l.hovered = 0
	for i, p := range l.level.Placed {
		if l.held == nil && p.Covers(at) {
			l.hovered = i + 1
		}
	}
	removes := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonRight) || a.key(ebiten.KeyDelete) || a.key(ebiten.KeyBackspace)
	switch i := l.hovered - 1; {
	case l.held != nil && removes:
		l.held = nil
	case l.held != nil:
		l.carry(a, at.Add(l.grip))
	case i < 0:
	case removes:
		l.level.Placed, l.hovered = slices.Delete(slices.Clone(l.level.Placed), i, i+1), 0
	case a.clicked(roomBox):
		l.held, l.grip, l.problem = new(l.level.Placed[i]), l.level.Placed[i].Rest().At.Sub(at), nil
		l.level.Placed, l.hovered = slices.Delete(slices.Clone(l.level.Placed), i, i+1), 0
	default:
		if part := adjusted(a, l.level.Placed[i]); part != l.level.Placed[i] {
			changed := l.level
			changed.Placed = slices.Replace(slices.Clone(changed.Placed), i, i+1, part)
			if changed.Check() == nil {
				l.level = changed
			}
		}
	}
}

func (l *layout) carry(a *app, to vec) {
	part := adjusted(a, *l.held)
	snap := func(metres float32) int32 { return int32(math.Round(float64(metres)*100/gridStep)) * gridStep }
	part.X, part.Y = snap(to.X), snap(to.Y)
	changed := l.level
	if changed.Placed = append(slices.Clone(changed.Placed), part); part != *l.held {
		*l.held, l.problem = part, changed.Check()
	}
	if !roomBox.has(a.mouse) || !inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft) {
		return
	}
	if mistake, misfits := errors.AsType[*contraptions.LevelError](changed.Check()); misfits {
		a.say(badColor, "It does not fit there: "+mistake.Problem+".")
	} else {
		l.level, l.held = changed, nil
	}
}

func either(more, less bool) int32 {
	switch {
	case more == less:
		return 0
	case more:
		return 1
	}
	return -1
}

// adjusted returns the part as the wheel and the keys turn and stretch it.
func adjusted(a *app, p contraptions.Part) contraptions.Part {
	_, wheel := ebiten.Wheel()
	p.Angle = (p.Angle + angleStep*either(a.key(ebiten.KeyQ) || wheel > 0, a.key(ebiten.KeyE) || wheel < 0)) % 360
	if by := either(a.key(ebiten.KeyW), a.key(ebiten.KeyS)); by != 0 {
		usual, least, most := p.Kind.Sizes()
		p.Size = min(max(cmp.Or(p.Size, usual)+2*gridStep*by, least), most)
	}
	return p
}

func (l *layout) draw(c *canvas) {
	paint := drawRoom(c, l.level.Goal)
	c.text(faded(textColor, 0.9), 20, vec{X: roomBox.x + roomBox.w - 18, Y: roomBox.y + 28}, text.AlignEnd, l.level.Name)
	c.text(dimColor, 15, vec{X: roomBox.x + roomBox.w - 18, Y: roomBox.y + 54}, text.AlignEnd, l.level.Hint)
	tinted := func(towards color.NRGBA) contraptions.Painter {
		return painter(c, roomOrigin, pixelsPerMetre, func(p color.NRGBA) color.NRGBA {
			return color.NRGBA{p.R/2 + towards.R/2, p.G/2 + towards.G/2, p.B/2 + towards.B/2, p.A}
		})
	}
	for i, part := range slices.Concat(l.level.Parts, l.level.Placed) {
		piece := contraptions.Piece{Part: part, Placed: i >= len(l.level.Parts)}
		if piece.Paint(paint, part.Rest(), 0); piece.Placed && i+1-len(l.level.Parts) == l.hovered {
			piece.Paint(tinted(textColor), part.Rest(), 0)
		}
	}
	if l.held != nil && l.held.X != 0 {
		piece, tint := contraptions.Piece{Part: *l.held, Placed: true}, textColor
		if l.problem != nil {
			tint = color.NRGBA{255, 0, 0, 255}
		}
		piece.Paint(tinted(tint), l.held.Rest(), 0)
	}
}
