package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

// floats views all of a batch but the four lists of bodies that it starts with.
func floats[B any](c *B) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(c)), unsafe.Sizeof(*c)/4)[4*width:]
}

// sameBits takes all NaNs alike, since none is ever stored.
func sameBits(a, b float32) bool {
	return math.Float32bits(a) == math.Float32bits(b) || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func sameMotion(a, b Motion) bool {
	return sameBits(a.X, b.X) && sameBits(a.Y, b.Y) && sameBits(a.Angle, b.Angle)
}

// oddNumbers returns a source of numbers, some share of which are zeros, infinities and the like.
func oddNumbers(r *rand.Rand) func() float32 {
	odd := []float64{0, math.Copysign(0, -1), 0, math.Copysign(0, -1), 1, -1, 1e-42, -1e-39, 3e38, math.Inf(1), math.Inf(-1), math.NaN()}
	oddShare, kinds := []float64{0, 0.02, 0.3, 0.95}[r.IntN(4)], 2+r.IntN(len(odd)-1)
	return func() float32 {
		if r.Float64() < oddShare {
			return float32(odd[r.IntN(kinds)])
		}
		return float32(r.NormFloat64())
	}
}

const bodies = 50

func randomFrame(number func() float32) frame {
	f := frame{substep: number(), rate: number(), pushLimit: number(), softness: softness{number(), number(), number()}}
	for range bodies + 1 {
		for _, list := range []*[]Motion{&f.velocities, &f.shifts, &f.rotations} {
			*list = append(*list, Motion{X: number(), Y: number(), Angle: number()})
		}
	}
	return f
}

func (e *ends) connect(r *rand.Rand, order []int) {
	for i := range width {
		e.readA[i], e.readB[i] = uint32(order[i]), uint32(order[width+i])
		e.writeA[i], e.writeB[i] = e.readA[i], e.readB[i]
		if r.IntN(4) == 0 {
			e.readA[i], e.writeA[i] = uint32(order[len(order)-1]), bodies // a static body, which lanes share
		}
	}
}

func compareKernel[B any](t *testing.T, k kernel[B], source func(*B, uint32, *frame, variant), variants []variant) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 1))
	for round := range 200 * len(variants) {
		v, number := variants[round%len(variants)], oddNumbers(r)
		start, batches := randomFrame(number), make([]B, 1+r.IntN(3))
		order := r.Perm(bodies)
		for n := range batches {
			any(&batches[n]).(interface{ connect(*rand.Rand, []int) }).connect(r, order[2*width*n:])
			for i := range floats(&batches[n]) {
				floats(&batches[n])[i] = number()
			}
		}
		want, wantFrame := slices.Clone(batches), start
		wantFrame.velocities = slices.Clone(start.velocities)
		for seat := range uint32(len(want) * width) {
			source(&want[seat/width], seat%width, &wantFrame, v)
		}
		for form, run := range []func([]B, int, *frame, variant){k.portable, k.run} {
			got, f := slices.Clone(batches), start
			f.velocities = slices.Clone(start.velocities)
			run(got, len(got)*width, &f, v)
			same := slices.EqualFunc(f.velocities[:bodies], wantFrame.velocities[:bodies], sameMotion)
			for n := range got {
				same = same && slices.EqualFunc(floats(&got[n]), floats(&want[n]), sameBits)
			}
			if !same {
				t.Fatalf("round %d: form %d of variant %d differs from its source", round, form, v)
			}
		}
	}
}

func TestGeneratedKernelsGiveTheBitsOfTheirSource(t *testing.T) {
	compareKernel(t, prepareKernel, prepare, contactVariants[:])
	compareKernel(t, warmStartKernel, warmStart, contactVariants[:])
	compareKernel(t, pushKernel, push, contactVariants[:])
	compareKernel(t, relaxKernel, relax, contactVariants[:])
	compareKernel(t, measureJointKernel, measureJoint, jointVariants[:])
	compareKernel(t, warmJointKernel, warmJoint, jointVariants[:])
	compareKernel(t, solveJointKernel, solveJoint, jointVariants[:])
}
