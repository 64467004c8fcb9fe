package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
)

func anyHull(r *rand.Rand) *Hull {
	x, y := 0.2+r.Float32(), 0.2+r.Float32()
	o := Outline{Kind: Kind(r.IntN(4)), Radius: 0.05 + r.Float32()/2}
	switch o.Kind {
	case Circle:
		o.Count = 1
	case Capsule:
		o.Count, o.Points = 2, [MaxPoints]Vec2{{X: -x}, {X: x}}
	case Rectangle:
		o.Count, o.Radius, o.Points = 4, 0, [MaxPoints]Vec2{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}}
	default:
		o.Count, o.Radius = 3+r.Uint32N(6), o.Radius*float32(r.IntN(2))
		for i := range o.Count {
			rot := f32.NewRot(2 * math.Pi * (float32(i) + r.Float32()/2) / float32(o.Count))
			o.Points[i] = Vec2{X: x * rot.Cos, Y: y * rot.Sin}
		}
	}
	var h Hull
	h.Place(&o, Vec2{X: r.Float32() / 4}, f32.NewRot(7*r.Float32()))
	return &h
}

// extent is how far a hull reaches in a direction.
func extent(h *Hull, direction Vec2) float32 {
	most := float32(-huge)
	for _, p := range h.Points[:h.Count] {
		most = max(most, p.Dot(direction))
	}
	return most + h.Radius
}

func separation(a, b *Hull, offset, direction Vec2) float32 {
	return offset.Dot(direction) - extent(a, direction) - extent(b, direction.Neg())
}

var directions = func() (all []Vec2) {
	for i := range 4000 {
		all = append(all, f32.NewRot(2*math.Pi*float32(i)/4000).Apply(Vec2{X: 1}))
	}
	return all
}()

// trueGap tries all directions. It is the distance between convex shapes, or minus the depth of their overlap.
func trueGap(a, b *Hull, offset Vec2) float32 {
	best := float32(-huge)
	for _, direction := range directions {
		best = max(best, separation(a, b, offset, direction))
	}
	return best
}

func TestContactsAgreeWithTryingAllDirections(t *testing.T) {
	const tolerance = 0.003
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 2000 {
		a, b, direction := anyHull(r), anyHull(r), directions[r.IntN(len(directions))]
		// Start apart, and close in to about where they touch.
		offset := direction.Scale(4)
		for range 6 {
			offset = offset.AddScaled(direction, -max(0, Gap(a, b, offset)))
		}
		offset = offset.AddScaled(direction, 0.14*r.Float32()-0.1)
		want := trueGap(a, b, offset)
		if got := Gap(a, b, offset); want > tolerance && Abs(got-want) > tolerance || want < -tolerance && got >= 0 {
			t.Fatalf("round %d: Gap is %v, want %v", round, got, want)
		}
		var m Manifold
		if Collide(&m, a, b, offset); m.Count == 0 {
			if want < -tolerance {
				t.Fatalf("round %d: no contact at a gap of %v", round, want)
			}
			continue
		}
		// Clipping to a face can cut off the deepest corner, so an overlap may be understated, but not hidden.
		gap, along := m.Gap(), separation(a, b, offset, m.Normal)
		if gap < want-tolerance || want < -2*Slop && gap >= 0 || want < 0 && along < want-tolerance || Abs(m.Normal.Len()-1) > 1e-5 {
			t.Fatalf("round %d: the contact has gap %v, and its normal %v, want %v", round, gap, along, want)
		}
		point, reach := &Hull{Count: 1}, Abs(gap)+Slop
		if anchor := m.Nearest().Anchor; Gap(a, point, anchor) > reach || Gap(b, point, anchor.Sub(offset)) > reach {
			t.Fatalf("round %d: the anchor %v is not on both shapes", round, anchor)
		}
	}
}

func TestCapsulesEndToEnd(t *testing.T) {
	var h Hull
	h.Place(&Outline{Kind: Capsule, Count: 2, Radius: 0.5, Points: [MaxPoints]Vec2{{X: -1}, {X: 1}}}, Vec2{}, f32.Rot{Cos: 1})
	var m Manifold
	if Collide(&m, &h, &h, Vec2{X: 2.9}); m.Count != 1 || m.Normal != (Vec2{X: 1}) || Abs(m.Gap()+0.1) > 1e-6 {
		t.Errorf("the contact is %+v", m)
	}
}

func TestMassAgreesWithCountingCells(t *testing.T) {
	const cell, density = 0.0125, 2
	r := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		h := anyHull(r)
		var total, x, y, polar float64
		for i := range 400 * 400 {
			if p := (Vec2{X: float32(i%400) - 199.5, Y: float32(i/400) - 199.5}).Scale(cell); Gap(h, &Hull{Count: 1}, p) < 0 {
				total, x, y, polar = total+1, x+float64(p.X), y+float64(p.Y), polar+float64(p.LenSq())
			}
		}
		want := Mass{float32(total), Vec2{X: float32(x / total), Y: float32(y / total)}, float32(polar - (x*x+y*y)/total)}.times(cell * cell * density)
		if got := h.Mass(density); Abs(got.Total/want.Total-1) > 0.01 || got.Center.Dist(want.Center) > 0.003 || Abs(got.Inertia/want.Inertia-1) > 0.02 {
			t.Errorf("the mass of %+v is %+v, want %+v", h, got, want)
		}
	}
}

func TestTurnAgreesWithPackageMath(t *testing.T) {
	for i := -400; i <= 400; i++ {
		angle := float32(i) / 800
		got := Turn(f32.Rot{Cos: 0.6, Sin: 0.8}, angle)
		sin, cos := math.Sincos(math.Atan2(0.8, 0.6) + float64(angle))
		if math.Hypot(float64(got.Cos)-cos, float64(got.Sin)-sin) > 2e-7 {
			t.Fatalf("turning by %v gives %v, want {%v %v}", angle, got, cos, sin)
		}
	}
}
