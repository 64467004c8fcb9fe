package dmath

import "math"

// expPoint is 2^(j/128) as the bits of a float64 and that number's relative
// shortfall.
type expPoint struct {
	bits   uint64
	excess float64
}

const (
	expStepBits = 7
	expSteps    = 1 << expStepBits // to an octave
)

// Exp returns e^x. It overflows to +Inf and underflows to 0.
//
//go:noinline
func Exp(x float64) float64 {
	k, r := expReduce(x)
	if x*x < 690*690 {
		return expScale(k, r+expTail(r))
	}
	if !(x*x < 750*750) {
		return expOutOfRange(x)
	}
	return expScaleFar(k, r+expTail(r))
}

// Exp2 returns 2^x. It overflows to +Inf and underflows to 0.
//
//go:noinline
func Exp2(x float64) float64 {
	const stepRounder = rounder / expSteps
	n := x + stepRounder
	k, r := math.Float64bits(n), x-(n-stepRounder)
	z := float64(r * r)
	p := madd(z, madd(z, madd(twoTo4, r, twoTo3), madd(twoTo2, r, twoTo1)), float64(twoTo0*r))
	if x*x < 995*995 {
		return expScale(k, p)
	}
	if !(x*x < 1080*1080) {
		return expOutOfRange(x)
	}
	return expScaleFar(k, p)
}

// expReduce splits x into k steps of ln(2)/128 and a remainder. k is a signed
// count in the low 32 bits.
func expReduce(x float64) (k uint64, r float64) {
	n := madd(x, expSteps/math.Ln2, rounder)
	k = math.Float64bits(n)
	n -= rounder
	return k, (x - float64(n*expStepHi)) - float64(n*expStepLo)
}

// expTail returns e^r - 1 - r within half a step of 0.
func expTail(r float64) float64 {
	z := float64(r * r)
	return float64(z * (madd(exp1, r, exp0) + float64(z*madd(exp3, r, exp2))))
}

// expPower returns 2^(k/128) as power * (1+excess), if that is a normal number.
func expPower(k uint64) (power, excess float64) {
	point := &expTable[k%expSteps]
	return math.Float64frombits(point.bits + k>>expStepBits<<fractionBits), point.excess
}

// expScale returns 2^(k/128) * (1+p) for a small p and a result well inside
// the normal range.
func expScale(k uint64, p float64) float64 {
	power, excess := expPower(k)
	return madd(power, excess+p, power)
}

// expScaleFar is expScale for results near or past either end of the range.
func expScaleFar(k uint64, p float64) float64 {
	if int32(k) > 0 {
		return float64(expScale(k-512*expSteps, p) * 0x1p512)
	}
	power, excess := expPower(k + 1022*expSteps)
	lo := float64(power * (excess + p))
	y := power + lo
	if y < 1 {
		// Next to 1 the last place is that of a subnormal result, which thus
		// is rounded once and not twice.
		sum, err := quickSum(1, power)
		y = (sum + (err + lo)) - 1
	}
	return float64(y * 0x1p-1022)
}

func expOutOfRange(x float64) float64 {
	switch {
	case x > 0:
		return math.Inf(1)
	case x < 0:
		return 0
	}
	return math.NaN()
}
