package cards

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/cpu"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// placeAny often picks round numbers, which make the ties and the zeros that are easy to get wrong.
func placeAny(r *rand.Rand, cards Deck, shape uint32, round, circle bool) (h geom.Hull, center geom.Vec2) {
	number := func(most float32) float32 {
		if round {
			return float32(r.IntN(9)-4) / 4 * most
		}
		return float32(2*r.Float32()-1) * most
	}
	x, y, rot := 1.25+number(1), 1.25+number(1), f32.NewRot(number(math.Pi))
	if round {
		rot = []f32.Rot{{Cos: 1}, {Cos: 1}, {Sin: 1}, {Cos: -1}, {Cos: math.Sqrt2 / 2, Sin: math.Sqrt2 / 2}}[r.IntN(5)]
	}
	o := geom.Outline{Kind: geom.Rectangle, Count: 4, Points: [geom.MaxPoints]geom.Vec2{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}}}
	if circle {
		o = geom.Outline{Kind: geom.Circle, Count: 1, Radius: x, Points: [geom.MaxPoints]geom.Vec2{{Y: number(1)}}}
	}
	pivot, center := geom.Vec2{X: number(1)}, geom.Vec2{X: number(2), Y: number(2)}
	h.Place(&o, pivot, rot)
	cards.Place(shape, &o, pivot, center, rot)
	return h, center
}

func TestTheKernelGivesTheBitsOfGeom(t *testing.T) {
	if !cpu.HasVectors {
		t.Skip("this CPU has no vector kernels")
	}
	r, cards, contacts := rand.New(rand.NewPCG(1, 1)), Deck{}.Resize(2*queueSize), 0
	var q Queue
	for round := range 2000 {
		q.Circles = round%3 == 0
		want := make([]geom.Manifold, 1+r.IntN(queueSize))
		for pair := range uint32(len(want)) {
			a, centerA := placeAny(r, cards, 2*pair, round%2 == 0, q.Circles)
			b, centerB := placeAny(r, cards, 2*pair+1, round%2 == 0, q.Circles)
			geom.Collide(&want[pair], &a, &b, centerB.Sub(centerA))
			q.Add(2*pair, 2*pair+1, pair, 1)
		}
		source, got := q.batches[0], make([]geom.Manifold, len(want))
		for _, lane := range q.Collide(cards) {
			q.Read(&got[lane], lane)
			contacts++
		}
		if collide(&source, 0, &frame{cards, cards[1:], cards[2:], cards[3:]}, variants[geom.Bit(q.Circles)]); (source.apart[0] > 0) != (want[0].Count == 0) {
			t.Fatalf("round %d: the kernel's source disagrees with %v", round, want[0])
		}
		for i := range want {
			// Printing tells the two zeros apart.
			if got[i].Count|want[i].Count != 0 && fmt.Sprint(got[i]) != fmt.Sprint(want[i]) {
				t.Fatalf("round %d: the manifold is %v, want %v", round, got[i], want[i])
			}
		}
	}
	if contacts < 10000 {
		t.Errorf("only %d pairs had a contact", contacts)
	}
}
