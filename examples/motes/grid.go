package motes

import (
	"slices"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

const cellSize = 64

// grid is the broad phase. It sorts motes by the cell that holds their centre, row after row,
// so that a stretch of one row is a stretch of one slice.
type grid struct {
	side     int // cells along an edge
	offset   float64
	starts   []int32 // cell c holds bodies[starts[c]:starts[c+1]]
	bodies   []body
	unsorted []body
	found    []*Mote
}

// body is a mote as it was when the grid was built.
type body struct {
	pos    dmath.Vec2
	radius float64
	mote   *Mote
	cell   int
}

// rebuild is a counting sort. It reuses the grid's memory, and nothing that was in it.
func (g *grid) rebuild(motes *ordered.Pool[Mote], arenaRadius float64) {
	g.side, g.offset = int(2*arenaRadius/cellSize)+1, arenaRadius
	g.starts = resized(g.starts, g.side*g.side+1)
	clear(g.starts)
	g.unsorted = g.unsorted[:0]
	for _, m := range motes.All() {
		cell := g.line(m.Pos.Y)*g.side + g.line(m.Pos.X)
		g.unsorted = append(g.unsorted, body{pos: m.Pos, radius: m.Radius(), mote: m, cell: cell})
		g.starts[cell]++
	}
	var end int32
	for cell, count := range g.starts {
		end += count
		g.starts[cell] = end
	}
	g.bodies = resized(g.bodies, len(g.unsorted))
	for _, b := range g.unsorted {
		g.starts[b.cell]--
		g.bodies[g.starts[b.cell]] = b
	}
}

// smallerTouching returns the motes that overlap a disc and have a smaller radius, in a slice that the next call
// reuses. Their centres are within two radii of the disc's, so one giant does not widen every other search.
func (g *grid) smallerTouching(pos dmath.Vec2, radius float64) []*Mote {
	g.found = g.found[:0]
	reach := float64(2 * radius)
	left, right := g.line(pos.X-reach), g.line(pos.X+reach)
	for row, last := g.line(pos.Y-reach), g.line(pos.Y+reach); row <= last; row++ {
		stretch := g.bodies[g.starts[row*g.side+left]:g.starts[row*g.side+right+1]]
		for i := range stretch {
			b := &stretch[i]
			if touch := b.radius + radius; b.pos.DistSq(pos) < touch*touch && b.radius < radius {
				g.found = append(g.found, b.mote)
			}
		}
	}
	return g.found
}

// line returns the row or column of a coordinate. Coordinates are a few thousand at most, so they fit any int.
func (g *grid) line(coordinate float64) int {
	return min(max(int((coordinate+g.offset)/cellSize), 0), g.side-1)
}

func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
