package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// depth is how far a point of the world is inside a shape, or minus its distance from it.
// It shares no code with the engine.
func (r rig) depth(id physics.ShapeID, point physics.Vec2) float64 {
	shape := must(r.Shape(id))
	var core physics.Polygon
	switch g := shape.Geometry.(type) {
	case physics.Circle:
		core = physics.Polygon{Points: []physics.Vec2{g.Center}, Radius: g.Radius}
	case physics.Capsule:
		core = physics.Polygon{Points: []physics.Vec2{g.A, g.B}, Radius: g.Radius}
	case physics.Polygon:
		core = g
	}
	p, least, inside := r.get(shape.Body).LocalPoint(point), math.Inf(1), len(core.Points) > 2
	for i, from := range core.Points {
		edge := core.Points[(i+1)%len(core.Points)].Sub(from)
		along := max(0, min(1, p.Sub(from).Dot(edge)/max(edge.LenSq(), 1e-9)))
		least, inside = min(least, float64(p.Dist(from.AddScaled(edge, along)))), inside && edge.Cross(p.Sub(from)) > 0
	}
	if inside {
		return least + float64(core.Radius)
	}
	return float64(core.Radius) - least
}

func scattered(random *rand.Rand) (r rig, shapes []physics.ShapeID) {
	r = inSpace()
	for range 40 {
		def := physics.BodyDef{Type: physics.BodyType(random.IntN(3)), Position: somewhere(random), Angle: between(random, -3, 3)}
		shapes = append(shapes, r.firstShape(r.add(def, anyGeometry(random, 1.2), physics.ShapeDef{})))
	}
	r.run(5)
	return r, shapes
}

func somewhere(random *rand.Rand) physics.Vec2 {
	return at(between(random, -8, 8), between(random, -8, 8))
}

func TestRaysAgreeWithMarching(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	r, shapes := scattered(random)
	for range 150 {
		from, to := somewhere(random), somewhere(random)
		hits := must(r.AppendRayHits(nil, from, to, physics.Query{}))
		if first := must(r.CastRay(from, to, physics.Query{})); first.Hit != (len(hits) > 0) || first.Hit && first != hits[0] {
			t.Fatalf("CastRay gave %+v, and AppendRayHits %+v", first, hits)
		}
		for i, hit := range hits {
			near(t, "a hit's depth", float32(r.depth(hit.Shape, hit.Point)), 0, 1e-4)
			near(t, "the depth along its normal", float32(r.depth(hit.Shape, hit.Point.AddScaled(hit.Normal, 0.1))), -0.1, 1e-3)
			if hit.Normal.Dot(to.Sub(from)) > 0 || r.depth(hit.Shape, from) > 0 || i > 0 && hit.Fraction < hits[i-1].Fraction {
				t.Fatalf("%+v is on the way out, or out of order", hit)
			}
		}
		for _, id := range shapes {
			if r.depth(id, from) > 0 || slices.ContainsFunc(hits, func(h physics.RayHit) bool { return h.Shape == id }) {
				continue
			}
			for s := float32(0); s <= 1; {
				depth := r.depth(id, from.Lerp(to, s))
				if depth > 1e-4 {
					t.Fatalf("the ray from %v to %v missed shape %v", from, to, id)
				}
				s += max(float32(-depth), 0.01) / from.Dist(to)
			}
		}
	}
}

func TestOverlapsAgreeWithDistances(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	r, shapes := scattered(random)
	for range 300 {
		center, radius := somewhere(random), between(random, 0.01, 2)
		var want []physics.Overlap
		for _, id := range shapes {
			if r.depth(id, center) > -float64(radius) {
				want = append(want, physics.Overlap{Body: must(r.Shape(id)).Body, Shape: id})
			}
		}
		if got := must(r.AppendOverlaps(nil, ball(radius), center, 0, physics.Query{})); !slices.Equal(got, want) {
			t.Fatalf("a circle of %v at %v overlaps %v, want %v", radius, center, got, want)
		}
	}
}

func TestRayTiesSidesAndSensors(t *testing.T) {
	r := inSpace()
	gone := r.fix(ball(1))
	older := r.fix(physics.Segment{A: at(-1, 0), B: at(1, 0)})
	check(r.RemoveShape(gone))
	r.fix(physics.Segment{A: at(-2, 0), B: at(2, 0)}) // is newer, in a lower slot
	zone := must(r.AddShape(r.ground, ball(1), physics.ShapeDef{Sensor: true}))
	for _, c := range []struct {
		from  physics.Vec2
		query physics.Query
		want  physics.ShapeID
	}{{at(0, 2), physics.Query{}, older}, {at(0, -2), physics.Query{}, physics.ShapeID{}}, {at(0, 2), physics.Query{Sensors: true}, zone}} {
		if got := must(r.CastRay(c.from, c.from.Neg(), c.query)).Shape; got != c.want {
			t.Errorf("%+v: the ray hit %v", c, got)
		}
	}
}
