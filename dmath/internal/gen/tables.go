package main

import (
	"bytes"
	"fmt"
	"math"
	"math/big"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// Rounding far below a float64's reach makes a sine's zeros and ones exact.
const noiseFloor = -200

func writeSineTable(out *bytes.Buffer) {
	out.WriteString("var sineTable = [...]sinePoint{\n")
	for k := range stepsPerTurn {
		angle := p.Mul(angleStep(), ratio(k, 1))
		hi, lo := split(onGrid(p.Sin(angle), noiseFloor), -53)
		slope, unit := onGrid(p.Cos(angle), noiseFloor), 0
		if math.Abs(nearest(slope)) > 0.75 {
			unit = slope.Sign()
		}
		fmt.Fprintf(out, "{%x, %x, %d, %x},\n", hi, lo, unit, nearest(p.Sub(slope, ratio(unit, 1))))
	}
	out.WriteString("}\n")
}

func writeTurnBits(out *bytes.Buffer) {
	// The largest float64 reads four words from bit 971 on, and 2^-27 from bit -79.
	const padding, words = 2, 19
	const wide bigmath.Prec = 64 * (words + 2)
	fraction, _ := wide.Quo(wide.Shift(wide.Float(1), 64*words-1), wide.Pi()).Int(nil)
	digits := fraction.FillBytes(make([]byte, 8*(padding+words)))

	fmt.Fprintf(out, "const turnBitsPadding = %d\n\n", padding)
	out.WriteString("// turnBits is 1/(2 Pi) in binary, after turnBitsPadding words of zeros.\nvar turnBits = [...]uint64{\n")
	for i := 0; i < len(digits); i += 24 {
		fmt.Fprintf(out, "%#x, %#x, %#x,\n", digits[i:i+8], digits[i+8:i+16], digits[i+16:i+24])
	}
	out.WriteString("}\n")
}

const atanPoints = 16*12 + 1

// atanAt returns the arctangent at point i, of 16 to an octave from 2^-6 on.
func atanAt(i int) *big.Float {
	return p.Atan(p.Shift(ratio(16+i%16, 16), i/16-6))
}

func writeAtanTable(out *bytes.Buffer) {
	out.WriteString("var atanTable = [...]atanPoint{\n")
	for i := range atanPoints {
		hi, lo := split(atanAt(i), angleGrid)
		fmt.Fprintf(out, "{%x, %x},\n", hi, lo)
	}
	out.WriteString("}\n")
}

func writeExpTable(out *bytes.Buffer) {
	out.WriteString("var expTable = [...]expPoint{\n")
	for j := range expSteps {
		power := exp2(ratio(j, expSteps))
		hi := nearest(power)
		excess := nearest(p.Sub(p.Quo(power, p.Float(hi)), p.Float(1)))
		fmt.Fprintf(out, "{%#x, %x},\n", math.Float64bits(hi), excess)
	}
	out.WriteString("}\n")
}

// logInverse returns the 8-bit number nearest to the inverse of log point j.
func logInverse(j int) *big.Float {
	return onGrid(ratio(logSteps, logSteps+j), -8)
}

// logRadius returns the largest |m*inverse - 1| for any m and its nearest point.
func logRadius() float64 {
	var radius float64
	for j := range logSteps {
		for _, side := range []int{-1, 1} {
			m := ratio(2*(logSteps+j)+side, 2*logSteps)
			radius = max(radius, math.Abs(nearest(p.Mul(m, logInverse(j)))-1))
		}
	}
	return radius
}

func writeLogTable(out *bytes.Buffer) {
	out.WriteString("var logTable = [...]logPoint{\n")
	for j := range logSteps {
		inverse := logInverse(j)
		offset := p.Sub(p.Mul(ratio(logSteps+j, logSteps), inverse), p.Float(1))
		hi, lo := split(p.Log(p.Quo(p.Float(1), inverse)), logGrid)
		fmt.Fprintf(out, "{%x, %x, %x, %x},\n", nearest(inverse), nearest(offset), hi, lo)
	}
	out.WriteString("}\n")
}
