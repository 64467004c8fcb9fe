package main

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/lockstep/lockstep/examples/contraptions"
)

// layout is the hand that places a draft's parts. The draft changes only when a part is put down, so nothing that interrupts
// a drag can lose one.
type layout struct {
	*draft
	chosen int // the part under the mouse, the one last tapped or the one lifted: in level.Placed, from 1

	held      *contraptions.Part
	grip      vec   // from the pointer to the held part's middle, in metres
	pressedAt *vec  // where it was lifted, until the pointer has left there
	misfit    error // with dropping it where it is
}

const gridStep = 10 // centimetres

func (l *layout) toolbar(a *app, enabled bool) {
	y := roomBox.y
	for _, kind := range contraptions.Kinds {
		if l.level.Inventory[kind] == 0 {
			continue
		}
		b, left := box{10, y, 128, 72}, l.level.Left(kind)
		y += b.h + 5
		inHand := l.held != nil && l.chosen == 0 && l.held.Kind == kind
		if inHand {
			left--
		}
		if enabled && left > 0 && a.button(b, "", false) {
			*l = layout{draft: l.draft, held: &contraptions.Part{Kind: kind}}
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
		})
		ink := textColor
		if inHand {
			ink = accentColor
		}
		a.centred(ink, 16, vec{X: b.centre().X, Y: b.y + 59}, fmt.Sprintf("%s × %d", title(string(kind)), left))
	}
}

func (l *layout) letGo() { *l = layout{draft: l.draft} }

func (l *layout) edit(a *app) {
	p, change := &a.pointer, l.readAdjustment(a)
	at := vec{X: p.at.X - roomOrigin.X, Y: roomOrigin.Y - p.at.Y}.Div(pixelsPerMetre)
	if l.held == nil && (!p.byTouch || p.pressed && !p.taken) {
		l.chosen = l.partAt(at, p.byTouch)
	}
	switch {
	case change.remove:
		l.place(a, l.with().Placed)
		l.letGo()
	case l.held != nil:
		l.carry(a, change.apply(*l.held), at.Add(l.grip))
	case l.chosen == 0:
	case p.clicked(roomBox):
		part := l.level.Placed[l.chosen-1]
		l.held, l.grip, l.pressedAt, l.misfit = &part, part.Rest().At.Sub(at), new(p.at), nil
		if p.released { // within one frame
			l.held = nil
		}
	case change != adjustment{}:
		l.put(a, change.apply(l.level.Placed[l.chosen-1]))
	}
}

// partAt returns a number for chosen. A finger need only be near.
func (l *layout) partAt(at vec, byTouch bool) int {
	const reach = 0.3
	offsets := []vec{{}}
	if byTouch {
		offsets = append(offsets, vec{X: reach}, vec{X: -reach}, vec{Y: reach}, vec{Y: -reach})
	}
	for _, offset := range offsets {
		for i, part := range slices.Backward(l.level.Placed) {
			if part.Covers(at.Add(offset)) {
				return i + 1
			}
		}
	}
	return 0
}

// with returns the level with some parts in place of the chosen one, or added if none is chosen.
func (l *layout) with(parts ...contraptions.Part) contraptions.Level {
	changed := l.level
	if l.chosen == 0 {
		changed.Placed = slices.Concat(changed.Placed, parts)
	} else {
		changed.Placed = slices.Concat(changed.Placed[:l.chosen-1], parts, changed.Placed[l.chosen:])
	}
	return changed
}

func (l *layout) put(a *app, part contraptions.Part) (fits bool) {
	changed := l.with(part)
	if changed.Check() != nil {
		a.say(badColor, misfitReason(changed, part))
		return false
	}
	l.place(a, changed.Placed)
	l.chosen = cmp.Or(l.chosen, len(changed.Placed))
	return true
}

func misfitReason(level contraptions.Level, part contraptions.Part) string {
	if len(level.Parts)+len(level.Placed) > contraptions.MaxParts {
		return "The level has all the parts that it can hold. Remove one first."
	}
	return fmt.Sprintf("The %s does not fit there. Keep it inside the room, and clear of the other parts.", part.Kind)
}

func (l *layout) drop(a *app) {
	if l.put(a, *l.held) {
		l.held = nil
	}
}

func (l *layout) carry(a *app, part contraptions.Part, to vec) {
	const tremor = 6 // a tap must not move a part
	p := &a.pointer
	if l.pressedAt == nil || l.pressedAt.Dist(p.at) > tremor {
		snap := func(metres float32) int32 { return int32(math.Round(float64(metres)*100/gridStep)) * gridStep }
		part.X, part.Y, l.pressedAt = snap(to.X), snap(to.Y), nil
	}
	if part != *l.held {
		*l.held, l.misfit = part, l.with(part).Check()
	}
	inRoom := roomBox.has(p.at)
	if p.released && inRoom {
		l.drop(a)
	}
	// A lifted finger cannot go on carrying. A part that was tapped in the toolbar waits for a tap in the room.
	if p.released && p.byTouch && (inRoom || l.chosen > 0) {
		l.held = nil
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

func (l *layout) draw(c *canvas) {
	paint := drawRoom(c, l.level.Goal)
	tinted := func(towards color.NRGBA) contraptions.Painter {
		return painter(c, roomOrigin, pixelsPerMetre, func(p color.NRGBA) color.NRGBA {
			return color.NRGBA{p.R/2 + towards.R/2, p.G/2 + towards.G/2, p.B/2 + towards.B/2, p.A}
		})
	}
	for i, part := range slices.Concat(l.level.Parts, l.level.Placed) {
		piece := contraptions.Piece{Part: part, Placed: i >= len(l.level.Parts)}
		switch chosen := piece.Placed && i+1-len(l.level.Parts) == l.chosen; {
		case !chosen:
			piece.Paint(paint, part.Rest(), 0)
		case l.held == nil:
			piece.Paint(tinted(textColor), part.Rest(), 0)
		}
	}
	if l.held != nil && l.held.X > 0 {
		piece, tint := contraptions.Piece{Part: *l.held, Placed: true}, textColor
		if l.misfit != nil {
			tint = color.NRGBA{255, 0, 0, 255}
		}
		piece.Paint(tinted(tint), l.held.Rest(), 0)
	}
}
