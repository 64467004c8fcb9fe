package sand

import (
	"slices"

	"github.com/lockstep/lockstep"
)

// Barrel is a block of Keg cells that falls as one, and explodes soon after fire or a blast reaches it.
type Barrel struct {
	Corner Point // top left
	Fuse   int16 // ticks until it explodes; 0 if it is not lit
}

const (
	barrelWidth, barrelHeight = 11, 15
	maxBarrels                = 200

	blastRadius = 30
	chainRadius = 44
	flameFuse   = 20
)

func (b Barrel) centre() Point { return b.Corner.plus(barrelWidth/2, barrelHeight/2) }

func (b Barrel) covers(p Point) bool {
	return p.X >= b.Corner.X && p.X < b.Corner.X+barrelWidth && p.Y >= b.Corner.Y && p.Y < b.Corner.Y+barrelHeight
}

// touches reports whether one of the barrel's cells, or of those within a margin of it, is of some material.
func (w *World) touches(b Barrel, margin int16, is func(Material) bool) bool {
	for y := -margin; y < barrelHeight+margin; y++ {
		for x := -margin; x < barrelWidth+margin; x++ {
			if is(w.At(b.Corner.plus(x, y)).Material()) {
				return true
			}
		}
	}
	return false
}

func (w *World) addBarrel(centre Point) {
	b := Barrel{Corner: centre.plus(-barrelWidth/2, -barrelHeight/2)}
	if len(w.Barrels) < maxBarrels && !w.touches(b, 0, func(m Material) bool { return m > Sand }) {
		w.Barrels = append(w.Barrels, b)
		w.fill(b, Cell(Keg))
	}
}

func (w *World) fill(b Barrel, c Cell) {
	for y := range int16(barrelHeight) {
		for x := range int16(barrelWidth) {
			w.Cells[b.Corner.plus(x, y).index()] = c
		}
	}
}

func (w *World) removeBarrel(i int) {
	w.fill(w.Barrels[i], 0)
	w.Barrels = slices.Delete(w.Barrels, i, i+1)
}

// updateBarrels runs on one core, because a blast reaches far across the bands.
func (w *World) updateBarrels(t *lockstep.Tick[Input]) {
	for i := 0; i < len(w.Barrels); i++ {
		b := &w.Barrels[i]
		w.drop(b)
		switch {
		case b.Fuse == 1:
			at := b.centre()
			w.removeBarrel(i)
			w.blast(at)
			t.Emit(Exploded{at})
			i--
		case b.Fuse > 0:
			b.Fuse--
		case w.Switches&Fireproof == 0 && w.touches(*b, 1, func(m Material) bool { return m == Fire || m == Ember }):
			b.Fuse = flameFuse
		}
	}
}

// drop moves a barrel down a row if nothing holds it up, and puts what was there on top.
func (w *World) drop(b *Barrel) {
	top, below := b.Corner.index(), b.Corner.plus(0, barrelHeight).index()
	if slices.ContainsFunc(w.Cells[below:below+barrelWidth], func(c Cell) bool { return c.Material() >= Sand }) {
		return
	}
	for x := range barrelWidth {
		w.Cells[top+x], w.Cells[below+x] = w.Cells[below+x], w.Cells[top+x]
	}
	b.Corner.Y++
}

func (w *World) blast(at Point) {
	w.disc(at, blastRadius, func(c *Cell, squared int32) {
		switch m, inCore := c.Material(), squared < blastRadius*blastRadius/3; {
		case m == Keg:
		case m == Stone && inCore:
			*c = w.fresh(Sand)
		case m == Wood && !inCore:
			*c = w.fresh(Ember)
		case m == Water && inCore:
			*c = w.fresh(Smoke)
		case m != Stone && (inCore || m < Water && w.rand.Int32N(blastRadius*blastRadius) > squared):
			*c = newCell(Fire, uint8(maxDetail-squared*5/(blastRadius*blastRadius)))
		}
	})
	for i := range w.Barrels {
		b := &w.Barrels[i]
		if squared := distanceSquared(at, b.centre()); squared < chainRadius*chainRadius && b.Fuse == 0 {
			b.Fuse = int16(6 + squared/200)
		}
	}
}

func distanceSquared(a, b Point) int32 {
	x, y := int32(a.X-b.X), int32(a.Y-b.Y)
	return x*x + y*y
}

// disc visits the cells around a point, with the square of their distance from it.
func (w *World) disc(at Point, radius int16, visit func(c *Cell, squared int32)) {
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if p := at.plus(x, y); p.inside() && distanceSquared(at, p) <= int32(radius*radius) {
				visit(&w.Cells[p.index()], distanceSquared(at, p))
			}
		}
	}
}
