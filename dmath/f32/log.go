package f32

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

// logPoint serves the numbers m nearest to 1 + j/128.
type logPoint struct {
	inverse float64 // cut to 28 bits, so that m*inverse is exact
	log2    float64 // -log2(inverse)
}

// Log returns the natural logarithm of x.
func Log(x float32) float32 {
	if isPositiveNormal(x) {
		if y := quickLog2(logReduce(x)) * math.Ln2; isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Log(float64(x)), x, bigmath.Prec.Log)
}

// Log2 returns the binary logarithm of x.
func Log2(x float32) float32 {
	if isPositiveNormal(x) {
		if y := quickLog2(logReduce(x)); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Log2(float64(x)), x, bigmath.Prec.Log2)
}

// Log10 returns the decimal logarithm of x.
func Log10(x float32) float32 {
	if isPositiveNormal(x) {
		if y := quickLog2(logReduce(x)) * (math.Ln2 / math.Ln10); isClear(y) {
			return float32(y)
		}
	}
	return round(dmath.Log10(float64(x)), x, bigmath.Prec.Log10)
}

// logReduce writes log2(x) as base + log2(1+r), with |r| <= 2^-8. base is 0 on
// both sides of 1.
func logReduce(x float32) (base, r float64) {
	const indexShift = fractionBits - 7
	b := math.Float32bits(x)
	rounded := b - (oneBits - 1<<(indexShift-1))
	point := &logTable[rounded>>indexShift%128]
	m := float64(math.Float32frombits(b - rounded&^fractionMask))
	return float64(int32(rounded)>>fractionBits) + point.log2, madd(m, point.inverse, -1)
}

// quickLog2 finishes logReduce's work, to within 2^-44 of the result.
func quickLog2(base, r float64) float64 {
	z := float64(r * r)
	return madd(z, madd(z, madd(log4, r, log3), madd(log2, r, log1)), madd(log0, r, base))
}
