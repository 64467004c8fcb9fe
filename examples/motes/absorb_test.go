package motes

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/ordered"
)

func TestGridFindsWhatBruteForceFinds(t *testing.T) {
	var g grid
	for seed := range uint64(30) {
		w := World{Radius: float64(100 + 37*seed), rand: rand.New(rand.NewPCG(seed, 2))}
		var motes ordered.Pool[Mote]
		for i := range 300 {
			radius := w.random(1, 20)
			if i%30 == 0 {
				radius *= 15
			}
			motes.Add(Mote{Pos: w.randomInDisc(1.2 * w.Radius), Mass: massOf(radius)}) // some lie outside the grid
		}
		g.rebuild(&motes, w.Radius)
		for _, a := range motes.All() {
			found := map[*Mote]int{}
			for _, b := range g.smallerTouching(a.Pos, a.Radius()) {
				found[b]++
			}
			for _, b := range motes.All() {
				want := 0
				if b.Mass < a.Mass && a.Pos.Dist(b.Pos) < a.Radius()+b.Radius() {
					want = 1
				}
				if found[b] != want {
					t.Fatalf("seed %d: %+v found %+v %d times, want %d", seed, a, b, found[b], want)
				}
			}
		}
	}
}

func TestLensAreaMatchesASumOfStrips(t *testing.T) {
	const strips = 20_000
	w := World{rand: rand.New(rand.NewPCG(1, 3))}
	for range 200 {
		r1, r2 := w.random(1, 30), w.random(1, 30)
		distance := [...]float64{0, r1 + r2, math.Abs(r1-r2) + 1e-13, w.random(0, r1+r2), w.random(0, 60)}[w.rand.IntN(5)]
		width, want := 2*r1/strips, 0.0
		for i := range strips {
			x := -r1 + (float64(i)+0.5)*width
			want += 2 * width * math.Sqrt(max(min(r1*r1-x*x, r2*r2-(x-distance)*(x-distance)), 0))
		}
		if got := lensArea(r1, r2, distance); !(math.Abs(got-want) < 0.01) {
			t.Fatalf("lensArea(%v, %v, %v) = %v, want %v", r1, r2, distance, got, want)
		}
	}
}

func momentum(motes ...Mote) (sum dmath.Vec2) {
	for _, m := range motes {
		sum = sum.AddScaled(m.Vel, float64(m.Mass))
	}
	return sum
}

func TestTheHeavierTakesTheOverlapAndItsMomentum(t *testing.T) {
	big := Mote{Vel: dmath.Vec2{X: 5}, Mass: massOf(20)}
	small := Mote{Pos: dmath.Vec2{Y: 25}, Vel: dmath.Vec2{Y: -30}, Mass: massOf(10)}
	total, before := big.Mass+small.Mass, momentum(big, small)
	want := float64(big.Mass) + lensArea(big.Radius(), small.Radius(), 25)*density

	twin := big
	if small.absorb(&big); twin.absorb(&big) || big != twin {
		t.Fatalf("a mote that is not heavier absorbed from %+v", big)
	}
	if big.absorb(&small) || math.Abs(float64(big.Mass)-want) > 1 || big.Mass+small.Mass != total {
		t.Fatalf("masses are %d and %d, want %.0f of %d", big.Mass, small.Mass, want, total)
	}
	small.Pos = big.Pos
	if !big.absorb(&small) || big.absorb(&small) || big.Mass != total {
		t.Errorf("an engulfed mote was not finished exactly once: %+v", small)
	}
	if after := momentum(big); after.Dist(before) > 1e-6 {
		t.Errorf("momentum went from %v to %v", before, after)
	}
}
