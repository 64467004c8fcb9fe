package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func TestShapeCastsAgainstGeometry(t *testing.T) {
	for name, c := range map[string]struct {
		target, cast  physics.Geometry
		y, angle      float32
		stop          float64 // the X of the cast shape
		point, normal physics.Vec2
	}{
		"disc at disc":         {ball(3), ball(2), 3, 0, -4, at(-2.4, 1.8), at(-0.8, 0.6)},
		"disc at face":         {box(1, 1), ball(0.5), 0.5, 0, -1.5, at(-1, 0.5), at(-1, 0)},
		"disc at corner":       {box(1, 1), ball(0.5), 1.3, 0, -1.4, at(-1, 1), at(-0.8, 0.6)},
		"corner at face":       {box(1, 1), box(1, 1), 0.2, math.Pi / 4, -1 - math.Sqrt2, at(-1, 0.2), at(-1, 0)},
		"face at corner":       {physics.Box{HalfWidth: 1, HalfHeight: 1, Angle: math.Pi / 4}, box(1, 1), 0.2, 0, -1 - math.Sqrt2, at(-math.Sqrt2, 0), at(-1, 0)},
		"capsule at a segment": {physics.Segment{A: at(0, -2), B: at(0, 2)}, physics.Capsule{B: at(1, 0), Radius: 0.25}, 1, 0, -1.25, at(0, 1), at(-1, 0)},
	} {
		r := inSpace()
		id := r.fix(c.target)
		hit := must(r.CastShape(c.cast, at(-10, c.y), at(10, c.y), c.angle, physics.Query{}))
		if hit.Shape != id || hit.Point.Dist(c.point) > 1e-4 || hit.Normal.Dist(c.normal) > 1e-4 {
			t.Errorf("%s: the hit is %+v, want %v and %v", name, hit, c.point, c.normal)
		}
		near(t, name, hit.Fraction, (c.stop+10)/20, 1e-5)
	}
}

func TestShapeCastsSkipOverlapsAndBacksAndComeInOrder(t *testing.T) {
	r := inSpace()
	far, first := r.fix(physics.Circle{Center: at(8, 0), Radius: 1}), r.fix(physics.Circle{Center: at(5, 0), Radius: 1})
	r.fix(ball(1))
	r.fix(physics.Segment{A: at(2, 1), B: at(2, -1)})
	hits := must(r.AppendShapeHits(nil, box(0.5, 0.5), at(0, 0), at(10, 0), 0, physics.Query{}))
	if len(hits) != 2 || hits[0].Shape != first || hits[1].Shape != far {
		t.Errorf("the hits are %+v", hits)
	}
}

func TestAShapeCastFromTouchingHitsOnlyGoingIn(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 400 {
		r, origin := inSpace(), at(between(random, -100, 100), between(random, -100, 100))
		r.add(physics.BodyDef{Position: origin, Angle: between(random, -3, 3)}, anyGeometry(random, 1), physics.ShapeDef{})
		g, angle, from := anyGeometry(random, 1), between(random, -3, 3), origin.Add(at(-5, between(random, -3, 3)))
		first := must(r.CastShape(g, from, origin, angle, physics.Query{}))
		stop := from.Lerp(origin, first.Fraction)
		again := must(r.CastShape(g, stop, origin, angle, physics.Query{}))
		if again.Shape != first.Shape || again.Fraction > 1e-3 || again.Point.Dist(first.Point) > 0.01 {
			t.Fatalf("%v stops at %+v, and from there gives %+v", g, first, again)
		}
		if back := must(r.CastShape(g, stop, from, angle, physics.Query{})); back.Hit {
			t.Fatalf("%v cannot back off: %+v", g, back)
		}
	}
}

func TestAShapeCastFindsTheGroundUnderARestingBody(t *testing.T) {
	for _, floor := range ledges(0) {
		for _, g := range []physics.Geometry{ball(0.5), box(0.5, 0.5)} {
			r := onEarth()
			want, id := r.fix(floor), r.drop(at(0, 0.5), g)
			r.run(60)
			for _, from := range []physics.Vec2{r.get(id).Position, at(0, 0.5)} {
				hit := must(r.CastShape(g, from, from.Add(at(0, -0.1)), 0, physics.Query{}))
				if hit.Shape != want || hit.Fraction != 0 || hit.Normal != at(0, 1) {
					t.Errorf("%v at %v finds %+v", g, from, hit)
				}
				if hit = must(r.CastShape(g, from, from.Add(at(2, 0)), 0, physics.Query{})); hit.Hit {
					t.Errorf("%v cannot slide from %v: %+v", g, from, hit)
				}
			}
		}
	}
}

// The overlap query shares no arithmetic with a cast, so stepping it along the line is a second opinion.
func TestShapeCastsAgreeWithOverlaps(t *testing.T) {
	random, hits := rand.New(rand.NewPCG(4, 4)), 0
	for range 400 {
		r := inSpace()
		r.add(physics.BodyDef{Angle: between(random, -3, 3)}, anyGeometry(random, 1), physics.ShapeDef{})
		g, angle := anyGeometry(random, 1), between(random, -3, 3)
		from, to := at(-5, between(random, -3, 3)), at(5, between(random, -3, 3))
		hit := must(r.CastShape(g, from, to, angle, physics.Query{}))
		for f := float32(0); f < 1 && (!hit.Hit || f < hit.Fraction-1e-4); f += 0.002 {
			if len(must(r.AppendOverlaps(nil, g, from.Lerp(to, f), angle, physics.Query{}))) > 0 {
				t.Fatalf("%v overlaps at %v, and the cast gives %+v", g, f, hit)
			}
		}
		if hit.Hit {
			hits++
			stop := from.Lerp(to, hit.Fraction)
			if len(must(r.AppendOverlaps(nil, g, stop.AddScaled(hit.Normal, -0.002), angle, physics.Query{}))) == 0 {
				t.Fatalf("%v is not touching at %+v", g, hit)
			}
			back := must(r.NearestToShape(g, stop.AddScaled(hit.Normal, 0.5), angle, 9, physics.Query{}))
			near(t, "the distance after backing off", back.Distance, 0.5, 0.001)
		}
	}
	if hits < 100 {
		t.Errorf("only %d casts hit", hits)
	}
}

func TestPointQueries(t *testing.T) {
	r := inSpace()
	square, disc := r.fix(box(1, 1)), r.fix(physics.Circle{Center: at(1, 0), Radius: 0.5})
	far := r.fix(physics.Capsule{A: at(100, -1), B: at(100, 1), Radius: 1})
	for point, want := range map[physics.Vec2]int{at(0.9, 0): 2, at(-0.999, 0.999): 1, at(-1.001, 0): 0, at(1.4, 0.4): 0} {
		if found := must(r.AppendShapesAt(nil, point, physics.Query{})); len(found) != want || want > 0 && found[0].Shape != square {
			t.Errorf("%v is in %v, want %d shapes", point, found, want)
		}
	}
	for point, want := range map[physics.Vec2]physics.Nearest{
		at(-4, 5):   {Shape: square, Point: at(-1, 1), Normal: at(-0.6, 0.8), Distance: 5},
		at(0, -0.7): {Shape: square, Point: at(0, -1), Normal: at(0, -1), Distance: -0.3},
		at(3, 0):    {Shape: disc, Point: at(1.5, 0), Normal: at(1, 0), Distance: 1.5},
		at(60, 0.5): {Shape: far, Point: at(99, 0.5), Normal: at(-1, 0), Distance: 39},
		at(0, 51.1): {},
	} {
		got := must(r.NearestToPoint(point, 50, physics.Query{}))
		if got.Shape != want.Shape || got.Found != (want.Distance != 0) || got.Point.Dist(want.Point)+got.Normal.Dist(want.Normal) > 1e-5 {
			t.Errorf("the nearest to %v is %+v, want %+v", point, got, want)
		}
		near(t, "the distance", got.Distance, float64(want.Distance), 1e-5)
	}
}
