package tree

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/physics/internal/geom"
)

func square(x, y, size float32) geom.Bounds {
	return geom.Bounds{Min: geom.Vec2{X: x, Y: y}, Max: geom.Vec2{X: x + size, Y: y + size}}
}

func TestQueriesAgreeWithAList(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func() geom.Bounds { return square(float32(r.IntN(40)), float32(r.IntN(40)), float32(r.IntN(8))) }
	for _, size := range []int{2, 3, 200} {
		var tree Tree
		leaves, bounds := make([]Leaf, size), make([]geom.Bounds, size)
		for range 4000 {
			switch i := r.IntN(size); {
			case leaves[i] == 0:
				bounds[i] = random()
				leaves[i] = tree.Insert(bounds[i], uint32(i))
			case r.IntN(4) == 0:
				tree.Remove(leaves[i])
				leaves[i] = 0
			default:
				bounds[i] = []geom.Bounds{random(), square(bounds[i].Min.X+1, bounds[i].Min.Y, 2)}[r.IntN(2)]
				tree.Move(leaves[i], bounds[i])
			}
			query, shift := random(), geom.Vec2{X: float32(r.IntN(41) - 20), Y: float32(r.IntN(41) - 20)}
			var overlapped, crossed, visited []uint32
			for i := range bounds {
				if leaves[i] != 0 && bounds[i].Overlaps(&query) {
					overlapped = append(overlapped, uint32(i))
				}
				if _, ok := bounds[i].Entry(query.Min, shift, 1); ok && leaves[i] != 0 {
					crossed = append(crossed, uint32(i))
				}
			}
			tree.CastRay(query.Min, shift, 1, func(item uint32) float32 {
				visited = append(visited, item)
				return 1
			})
			found := tree.AppendOverlaps(nil, query)
			slices.Sort(found)
			slices.Sort(visited)
			visited = slices.DeleteFunc(visited, func(item uint32) bool {
				grown := bounds[item].Grow(0.005)
				_, narrowly := grown.Entry(query.Min, shift, 1)
				return narrowly && !slices.Contains(crossed, item)
			})
			if !slices.Equal(found, overlapped) || !slices.Equal(visited, crossed) {
				t.Fatalf("found %v and %v, want %v and %v", found, visited, overlapped, crossed)
			}
		}
	}
}

func TestBoundsBeyondTheGridAreFound(t *testing.T) {
	for _, x := range []float32{-1e10, -2.1e6, 1e6, 2097152, 3e7} {
		var tree Tree
		tree.Insert(square(x, -x, 4096), 7)
		tree.Insert(square(0, 0, 1), 8)
		found := tree.AppendOverlaps(nil, square(x+4096, -x, 1))
		tree.CastRay(geom.Vec2{X: x - 9000, Y: -x}, geom.Vec2{X: 18000}, 1, func(item uint32) float32 {
			found = append(found, item)
			return 1
		})
		if !slices.Equal(found, []uint32{7, 7}) {
			t.Errorf("at %v, it finds %v", x, found)
		}
	}
}

func TestTilesAddedInOrderMakeAShallowTree(t *testing.T) {
	for _, columns := range []int{4096, 64} {
		var tree Tree
		var leaves []Leaf
		for i := range 4096 {
			leaves = append(leaves, tree.Insert(square(float32(i%columns), float32(i/columns), 1), uint32(i)))
		}
		for _, at := range leaves {
			depth := 0
			for ; at != tree.root; at = tree.nodes[at].parent {
				depth++
			}
			if depth > 24 {
				t.Fatalf("with %d columns, a leaf is at depth %d, and the ideal is 12", columns, depth)
			}
		}
	}
}
