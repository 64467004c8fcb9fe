//go:build !purego

package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func (c *batch) allLanes() []*lanes {
	all := []*lanes{
		&c.invMassA, &c.invInertiaA, &c.invMassB, &c.invInertiaB, &c.normalX, &c.normalY, &c.offsetX, &c.offsetY, &c.coupling,
		&c.friction, &c.tangentArmA, &c.tangentArmB, &c.tangentMass, &c.tangentImpulse,
	}
	for _, p := range []*batchPoint{&c.first, &c.second} {
		all = append(all, &p.armA, &p.armB, &p.mass, &p.impulse, &p.gap, &p.startGap, &p.totalImpulse, &p.startSpeed, &p.anchorX, &p.anchorY)
	}
	return all
}

// sameBits takes all NaNs alike, since none is ever stored.
func sameBits(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func TestVectorKernelsGiveThePortableBits(t *testing.T) {
	if !hasVectors {
		t.Skip("this CPU has no AVX2")
	}
	const bodies = 40
	odd := []float64{0, math.Copysign(0, -1), 0, math.Copysign(0, -1), 1, -1, 1e-42, -1e-39, 3e38, math.Inf(1), math.Inf(-1), math.NaN()}
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 4000 {
		k, twoPoints := kernel(round%4), round/4%2 == 0
		oddShare, kinds := []float64{0, 0.02, 0.3, 0.95}[r.IntN(4)], 2+r.IntN(len(odd)-1)
		number := func() float32 {
			if r.Float64() < oddShare {
				return float32(odd[r.IntN(kinds)])
			}
			return float32(r.NormFloat64())
		}
		f := frame{rate: number(), pushLimit: number(), biasRate: number(), massScale: number(), impulseScale: number()}
		for range bodies + 1 {
			f.velocities = append(f.velocities, Motion{X: number(), Y: number(), Angle: number()})
			f.shifts = append(f.shifts, Motion{X: number(), Y: number(), Angle: number()})
		}
		batches := make([]batch, 1+r.IntN(3))
		for n := range batches {
			c, order := &batches[n], r.Perm(bodies)
			c.count = width
			for i := range width {
				c.readA[i], c.readB[i] = uint32(order[i]), uint32(order[width+i])
				c.writeA[i], c.writeB[i] = c.readA[i], c.readB[i]
				if r.IntN(4) == 0 {
					c.readA[i], c.writeA[i] = uint32(order[bodies-1]), bodies // a static body, which lanes share
				}
				for _, field := range c.allLanes() {
					field[i] = number()
				}
			}
		}
		portable, g := slices.Clone(batches), f
		g.velocities = slices.Clone(f.velocities)
		k.run(batches, &f, twoPoints)
		k.runPortable(portable, &g, twoPoints)

		for i, a := range f.velocities[:bodies] {
			if b := g.velocities[i]; !sameBits(a.X, b.X) || !sameBits(a.Y, b.Y) || !sameBits(a.Angle, b.Angle) {
				t.Fatalf("round %d, kernel %d: velocity %d is %v, and in Go %v", round, k, i, a, b)
			}
		}
		for n := range batches {
			want := portable[n].allLanes()
			for field, got := range batches[n].allLanes() {
				if !slices.EqualFunc(got[:], want[field][:], sameBits) {
					t.Fatalf("round %d, kernel %d: field %d is %v, and in Go %v", round, k, field, *got, *want[field])
				}
			}
		}
	}
}
