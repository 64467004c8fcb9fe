package dmath

import "math"

// logPoint serves the numbers m nearest to c = 1 + j/128.
type logPoint struct {
	inverse float64 // 1/c, cut to 8 bits so that m*inverse - 1 is a float64
	offset  float64 // c*inverse - 1
	hi, lo  float64 // -log(inverse); hi is on the same grid as ln2Hi
}

const logIndexShift = fractionBits - 7

// Log returns the natural logarithm of x. Log(0) = -Inf, and the result is NaN
// for a negative x.
//
//go:noinline
func Log(x float64) float64 {
	b := math.Float64bits(x)
	if !isPositiveNormal(b) {
		if b == 0 || b >= infBits {
			return logSpecial(x)
		}
		b = subnormalBits(x)
	}
	octave, point, r := logReduce(b)
	hi, lo := quickSum(madd(octave, ln2Hi, point.hi), r)
	return hi + (logTail(r) + (lo + madd(octave, ln2Lo, point.lo)))
}

// Log2 returns the binary logarithm of x. Special values are as for [Log].
func Log2(x float64) float64 {
	return scaledLog(x, log2EHi, log2ELo)
}

// Log10 returns the decimal logarithm of x. Special values are as for [Log].
func Log10(x float64) float64 {
	return scaledLog(x, log10EHi, log10ELo)
}

// scaledLog returns log(x) * (scaleHi+scaleLo), for a scaleHi of 26 bits.
// It repeats the start of Log, because a shared call costs both a fifth.
//
//go:noinline
func scaledLog(x, scaleHi, scaleLo float64) float64 {
	b := math.Float64bits(x)
	if !isPositiveNormal(b) {
		if b == 0 || b >= infBits {
			return logSpecial(x)
		}
		b = subnormalBits(x)
	}
	octave, point, r := logReduce(b)
	whole := madd(octave, ln2Hi, point.hi)
	hi := head(whole + r)
	lo := logTail(r) + (((whole - hi) + r) + madd(octave, ln2Lo, point.lo))
	return madd(hi, scaleHi, madd(lo, scaleHi+scaleLo, float64(hi*scaleLo)))
}

// logSpecial returns the logarithm of anything but a positive finite number.
func logSpecial(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return math.NaN()
}

// logTail returns log(1+r) - r for the r of logReduce.
func logTail(r float64) float64 {
	z := float64(r * r)
	return float64(z*madd(log1, r, log0)) + float64(z*z*madd(z, madd(log5, r, log4), madd(log3, r, log2)))
}

// logReduce writes the number with bits b as 2^octave * (1+r) / point.inverse,
// exactly. Numbers on both sides of 1 get octave 0 and inverse 1.
func logReduce(b uint64) (octave float64, point *logPoint, r float64) {
	rounded := b - (oneBits - 1<<(logIndexShift-1))
	m := b - rounded&^fractionMask
	c := rounded&(fractionMask&^(1<<logIndexShift-1)) | oneBits
	point = &logTable[rounded>>logIndexShift%128]
	r = float64((math.Float64frombits(m)-math.Float64frombits(c))*point.inverse) + point.offset
	return float64(int32(int64(rounded) >> fractionBits)), point, r
}

// subnormalBits returns the bits that a positive subnormal x would have if the
// exponent field could go below zero.
func subnormalBits(x float64) uint64 {
	return math.Float64bits(x*0x1p54) - 54<<fractionBits
}
