package tree

import (
	"math"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

// box is bounds on a grid of 31-bit integers, whose unions and overlaps take a few instructions and no branch.
// Rounding to the grid keeps the order of coordinates, so bounds that overlap give boxes that do.
type box struct{ minX, minY, maxX, maxY uint32 }

const (
	cellsPerMetre = 512
	origin        = 1 << 30
	lastCell      = 1<<31 - 1
)

func boxOf(b geom.Bounds) box { return box{cell(b.Min.X), cell(b.Min.Y), cell(b.Max.X), cell(b.Max.Y)} }

// cell rounds by adding 2^52, which leaves a whole number in the low bits.
func cell(x float32) uint32 {
	return uint32(math.Float64bits(max(0, min(lastCell, float64(float64(x)*cellsPerMetre)+origin)) + 1<<52))
}

// bounds holds all bounds that give the box.
func (b box) bounds() geom.Bounds {
	return geom.Bounds{Min: geom.Vec2{X: edge(b.minX, -1), Y: edge(b.minY, -1)}, Max: geom.Vec2{X: edge(b.maxX, 1), Y: edge(b.maxY, 1)}}
}

func edge(cell uint32, outward int32) float32 {
	if outward < 0 && cell == 0 || outward > 0 && cell == lastCell {
		return float32(float32(outward) * 1e30)
	}
	return float32(float32(int32(cell)-origin+outward) / cellsPerMetre)
}

func (b box) union(c box) box {
	return box{min(b.minX, c.minX), min(b.minY, c.minY), max(b.maxX, c.maxX), max(b.maxY, c.maxY)}
}

// girth is half of the perimeter, to which the chance of being hit by a query is proportional.
func (b box) girth() int64 { return int64(b.maxX - b.minX + b.maxY - b.minY) }

// meets returns 1 if the boxes overlap: that is, if no difference is negative.
func (b *box) meets(c box) uint32 {
	return ^((c.maxX - b.minX) | (c.maxY - b.minY) | (b.maxX - c.minX) | (b.maxY - c.minY)) >> 31
}
