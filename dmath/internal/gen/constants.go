package main

import (
	"bytes"
	"fmt"
	"math/big"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

const p bigmath.Prec = 320

// Table sizes. The code that reads each table explains its layout.
const (
	stepsPerTurn = 128
	expSteps     = 128
	logSteps     = 128
)

// The grids of the high parts, as powers of two.
const (
	angleGrid = -51 // any angle up to Pi on it is a float64
	logGrid   = -42 // so is any logarithm up to 2^11
)

func nearest(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func ratio(num, den int) *big.Float {
	return p.Quo(p.Float(float64(num)), p.Float(float64(den)))
}

// onGrid rounds x to a multiple of 2^grid.
func onGrid(x *big.Float, grid int) *big.Float {
	return p.Shift(p.Round(p.Shift(x, -grid)), grid)
}

// split returns x as a multiple of 2^grid and the rest.
func split(x *big.Float, grid int) (hi, lo float64) {
	high := onGrid(x, grid)
	return nearest(high), nearest(p.Sub(x, high))
}

func angleStep() *big.Float {
	return p.Mul(p.Pi(), ratio(2, stepsPerTurn))
}

func writeConstants(out *bytes.Buffer) {
	one := p.Float(1)
	out.WriteString("// Constants in two parts. Each Hi is short enough for exact products or sums.\nconst (\n")
	for _, c := range []struct {
		name  string
		value *big.Float
		grid  int
	}{
		{"pi", p.Pi(), angleGrid},
		{"angleStep", angleStep(), -31},
		{"ln2", p.Ln2(), logGrid},
		{"expStep", p.Mul(p.Ln2(), ratio(1, expSteps)), -42},
		{"log2E", p.Quo(one, p.Ln2()), -25},
		{"log10E", p.Quo(one, p.Log(p.Float(10))), -27},
	} {
		hi, lo := split(c.value, c.grid)
		fmt.Fprintf(out, "%sHi, %[1]sLo = %x, %x\n", c.name, hi, lo)
	}
	out.WriteString(")\n\n")

	stepBits, _ := p.Round(p.Shift(angleStep(), 68)).Uint64()
	fmt.Fprintf(out, "// angleStepBits is Pi/64 in units of 2^-68.\nconst angleStepBits = %#x\n\n", stepBits)
	writeCubeRoots(out)
}

func writeCubeRoots(out *bytes.Buffer) {
	fmt.Fprintf(out, "// The cube roots of 1, 2 and 4.\nvar cbrtOfPowers = [3]float64{1, %x, %x}\n",
		nearest(p.Cbrt(p.Float(2))), nearest(p.Cbrt(p.Float(4))))
}
