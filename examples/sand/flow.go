package sand

import (
	"math/bits"

	"github.com/lockstep/lockstep/parallel"
)

// A cell reaches one row up or down, so bands of rows that are not neighbours can be stepped at the same time.
const bandRows = 8

// flow steps the even bands, and then the odd ones. The bands shift on every tick, so that their edges leave no seam.
func (w *World) flow(tick int64) {
	shift := int(tick * 3 % (2 * bandRows))
	for phase := range 2 {
		loop := parallel.Loop{Items: Size/(2*bandRows) + 1, ChunkSize: 1, Seed: w.rand.Uint64()}
		w.Moved += parallel.Reduce(loop, func(c parallel.Chunk) int32 {
			b := band{cells: &w.Cells, dice: c.Rand().Uint64() | 1, stamp: Cell(tick&1) * oddTickBit, fireproof: w.Switches&Fireproof != 0}
			top := (2*c.Index+phase)*bandRows - shift
			for y := min(top+bandRows, Size-1) - 1; y >= max(top, 1); y-- {
				b.row(y)
			}
			return b.moved
		}, func(sofar, next int32) int32 { return sofar + next })
	}
}

// band steps some rows.
type band struct {
	cells     *[Size * Size]Cell
	dice      uint64
	stamp     Cell
	fireproof bool
	moved     int32
}

// roll is a generator that costs less than a call to the chunk's own, which seeds it. Only its high bits are good.
func (b *band) roll() uint32 {
	b.dice = b.dice*0xd1342543de82ef95 + 1
	return uint32(b.dice >> 32)
}

func side(roll uint32) int { return int(roll>>31)*2 - 1 }

func (b *band) at(i int) *Cell { return &b.cells[uint(i)%(Size*Size)] }

func (b *band) swap(i, j int) {
	*b.at(i), *b.at(j) = *b.at(j), *b.at(i)
	b.moved++
}

// row goes left or right by chance, or every pile would lean one way.
func (b *band) row(y int) {
	way := side(b.roll())
	i, end := y*Size+1, (y+1)*Size-1
	if way < 0 {
		i, end = end-1, i-1
	}
	for ; (end-i)*way > 0; i += way {
		switch m := b.at(i).Material(); m {
		case Sand:
			b.fall(i, m, b.roll())
		case Water, Oil:
			if roll := b.roll(); !b.fall(i, m, roll) {
				if to := b.spread(i, m, roll); (to-i)*way > 0 {
					i = to // or it would be met again, and cross the whole row
				}
			}
		case Fire, Smoke:
			b.rise(i)
		case Ember:
			b.smoulder(i)
		}
	}
}

// fall moves a cell down, or else down and aside, through what is lighter.
func (b *band) fall(i int, m Material, roll uint32) bool {
	to := i + Size
	if b.at(to).Material() >= m {
		if to += side(roll); b.at(to).Material() >= m || b.at(to-Size).Material() > Sand {
			return false
		}
	}
	// Now and then it waits, so that a block comes apart as it falls. A liquid slows it more.
	if patience := roll >> 24 & 15; patience > 0 && (b.at(to).Material() < Oil || patience > 8) {
		b.swap(i, to)
	}
	return true
}

// spread moves a liquid sideways, and returns where it is.
func (b *band) spread(i int, m Material, roll uint32) int {
	way, to := side(roll), i
	for reach := 1 + roll>>24&7; reach > 0 && b.at(to+way).Material() < m; reach-- {
		if to += way; b.at(to+Size).Material() < m {
			break
		}
	}
	if to != i {
		b.swap(i, to)
	}
	return to
}

func (b *band) rise(i int) {
	cell := b.at(i)
	if *cell&oddTickBit == b.stamp {
		return
	}
	roll, m, life := b.roll(), cell.Material(), cell.detail()
	ages := roll>>20&15 == 0
	if m == Fire {
		if ages = roll>>20&3 == 0; b.burn(i, roll) {
			m, life = Smoke, 3
		}
	}
	switch {
	case !ages:
	case life > 0:
		life--
	case m == Fire && roll>>18&3 == 0:
		m, life = Smoke, maxDetail
	default:
		*cell = 0
		return
	}
	*cell = newCell(m, life) | b.stamp
	if to := i - Size*int(min(roll>>16&3, 1)) + side(roll)*int(roll>>30&1); b.at(to).Material() < m {
		b.swap(i, to)
	}
}

var neighbours = [8]int{-Size - 1, -Size, -Size + 1, -1, 1, Size - 1, Size, Size + 1}

// burn spreads a flame to a neighbour, and reports whether water has put it out.
func (b *band) burn(i int, roll uint32) (quenched bool) {
	switch neighbour := b.at(i + neighbours[roll>>24&7]); {
	case neighbour.Material() == Water:
		return true
	case b.fireproof:
	case neighbour.Material() == Oil:
		*neighbour = newCell(Fire, maxDetail) | b.stamp
	case neighbour.Material() == Wood && roll>>12&7 == 0:
		*neighbour = newCell(Ember, maxDetail)
	}
	return false
}

func (b *band) smoulder(i int) {
	cell, roll := b.at(i), b.roll()
	if b.burn(i, roll) {
		*cell = newCell(Wood, 0)
		return
	}
	if air := b.at(i + neighbours[bits.RotateLeft32(roll, 5)&7]); air.Material() == Air && roll>>16&1 == 0 {
		*air = newCell(Fire, 4) | b.stamp
	}
	if roll>>19&15 != 0 {
		return
	}
	if *cell = newCell(Ember, cell.detail()-1); cell.detail() == maxDetail {
		*cell = newCell(Smoke, maxDetail) | b.stamp
	}
}
