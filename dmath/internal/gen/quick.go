package main

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
)

// This file derives what package f32's quick approximations need.

func quickPolynomials() []polynomial {
	const logRadius = 1.001 / (2 * logSteps)
	log2OfOnePlus := func(x *big.Float) *big.Float { return p.Log2(p.Add(p.Float(1), x)) }
	return []polynomial{
		{"sin", "(sin x - x) / x^3 in x^2", 2, 0, halfAngleStep * halfAngleStep, inSquare(tail(p.Sin, 0, 1, 0))},
		{"cos", "(cos x - 1) / x^2 in x^2", 2, 0, halfAngleStep * halfAngleStep, inSquare(tail(p.Cos, 1, 0))},
		{"atan", "(atan x - x) / x^3 in x^2", 2, 0, 0x1p-12, inSquare(tail(p.Atan, 0, 1, 0))},
		{"asin", "(asin x - x) / x^3 in x^2", 2, 0, 0x1p-12, inSquare(tail(p.Asin, 0, 1, 0))},
		{"sinh", "(sinh x - x) / x^3 in x^2", 3, 0, 0x1p-6, inSquare(tail(p.Sinh, 0, 1, 0))},
		{"tanh", "(tanh x - x) / x^3 in x^2", 4, 0, 0x1p-6, inSquare(tail(p.Tanh, 0, 1, 0))},
		{"twoTo", "(2^x - 1) / x", 3, -0.5 / expSteps, 0.5 / expSteps, tail(exp2, 1)},
		{"log", "log2(1+x) / x", 5, -logRadius, logRadius, tail(log2OfOnePlus, 0)},
		{"cbrt", "the cube root of x", 5, 1, 2, p.Cbrt},
	}
}

func writeQuickConstants(out *bytes.Buffer) {
	hi, lo := split(angleStep(), -31)
	fmt.Fprintf(out, "// Pi/64 in two parts.\nconst angleStepHi, angleStepLo = %x, %x\n\n", hi, lo)
	writeCubeRoots(out)
}

// writeRows writes an array with perRow short elements to a line.
func writeRows(out *bytes.Buffer, declaration string, count, perRow int, element func(i int) string) {
	fmt.Fprintf(out, "%s{", declaration)
	for i := range count {
		if i%perRow == 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(out, "%s, ", element(i))
	}
	out.WriteString("\n}\n\n")
}

func writeQuickTables(out *bytes.Buffer) {
	writeRows(out, "// sineTable[k] is sin(k Pi/64).\nvar sineTable = [...]float64", stepsPerTurn, 4, func(k int) string {
		return fmt.Sprintf("%x", nearest(onGrid(p.Sin(p.Mul(angleStep(), ratio(k, 1))), noiseFloor)))
	})
	writeRows(out, "// atanTable holds the arctangent at 16 points an octave, from 2^-6 to 2^6.\nvar atanTable = [...]float64",
		atanPoints, 4, func(i int) string { return fmt.Sprintf("%x", nearest(atanAt(i))) })
	writeRows(out, "// expTable[j] is the bits of 2^(j/128).\nvar expTable = [...]uint64", expSteps, 4, func(j int) string {
		return fmt.Sprintf("%#x", math.Float64bits(nearest(exp2(ratio(j, expSteps)))))
	})
	writeRows(out, "var logTable = [...]logPoint", logSteps, 2, func(j int) string {
		inverse := onGrid(ratio(logSteps, logSteps+j), -28)
		return fmt.Sprintf("{%x, %x}", nearest(inverse), nearest(p.Log2(p.Quo(p.Float(1), inverse))))
	})
}

func writeAcosTable(out *bytes.Buffer) {
	const pieces, terms = 32, 6
	// Dividing by the root takes away the arccosine's infinite slope at 1.
	smooth := func(x *big.Float) *big.Float { return p.Quo(p.Acos(x), p.Sqrt(p.Sub(p.Float(1), x))) }
	fmt.Fprintf(out, "// acosTable[i] holds coefficients of acos(x) / sqrt(1-x) on [i/%d, (i+1)/%[1]d].\n", pieces)
	writeRows(out, fmt.Sprintf("var acosTable = [...][%d]float64", terms), pieces, 1, func(i int) string {
		c := polynomial{terms: terms, from: float64(i) / pieces, to: float64(i+1) / pieces, f: smooth}.fit()
		return fmt.Sprintf("{%x, %x, %x, %x, %x, %x}", c[0], c[1], c[2], c[3], c[4], c[5])
	})
}
