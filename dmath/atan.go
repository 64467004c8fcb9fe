package dmath

import "math"

// atanTable holds the arctangent at 16 points an octave from atanLow to
// atanHigh: the numbers with five significant bits.
const (
	atanLow, atanLowBits   = 0x1p-6, (exponentBias - 6) << fractionBits
	atanHigh, atanHighBits = 0x1p6, (exponentBias + 6) << fractionBits
	atanIndexShift         = fractionBits - 4
)

// atanPoint is an angle whose hi is a multiple of 2^-51, so that piHi-hi is exact.
type atanPoint struct{ hi, lo float64 }

// Atan returns the arctangent of x, in radians. Atan(±0) = ±0 and
// Atan(±Inf) = ±Pi/2.
//
//go:noinline
func Atan(x float64) float64 {
	a := math.Abs(x)
	switch {
	case inAtanTable(a):
		c, p := nearestAtanPoint(a)
		u := (a - c) / madd(a, c, 1)
		return flipSign(p.hi+((p.lo+u)+atanTail(u)), x)
	case a < tinyAngle:
		return x
	case a < atanLow:
		return x + atanTail(x)
	case a >= atanHigh:
		return flipSign(steepAngle(1/a), x)
	}
	return math.NaN()
}

// Atan2 returns the angle of the point (x, y), in [-Pi, Pi]. Zeros and
// infinities give what they give in [math.Atan2].
//
//go:noinline
func Atan2(y, x float64) float64 {
	ay, ax := math.Abs(y), math.Abs(x)
	q := ay / ax
	if !inAtanTable(q) || !isModerate(ax) {
		return atan2Edges(y, x)
	}
	c, p := nearestAtanPoint(q)
	u := tanOfDifference(ay, ax, c)
	side := &halfPlanes[math.Float64bits(x)>>63]
	hi := madd(side.sign, p.hi, side.hi)
	lo := madd(side.sign, (p.lo+u)+atanTail(u), side.lo)
	return flipSign(hi+lo, y)
}

// halfPlanes mirrors an angle into the left half plane without a branch, which
// would be mispredicted half the time.
var halfPlanes = [2]struct{ hi, lo, sign float64 }{{0, 0, 1}, {piHi, piLo, -1}}

// atan2Edges is Atan2 near the axes and for extreme arguments.
func atan2Edges(y, x float64) float64 {
	ay, ax := math.Abs(y), math.Abs(x)
	q := ay / ax
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case y == 0:
		q = 0
	case math.IsNaN(q): // both are infinite
		return Atan2(flipSign(1, y), flipSign(1, x))
	}
	switch {
	case q >= atanHigh:
		return flipSign(steepAngle(x/ay), y)
	case q < atanLow && math.Signbit(x):
		return flipSign(piHi+((piLo-q)-atanTail(q)), y)
	case q < 0x1p-40:
		return flipSign(q, y)
	case !isModerate(ax):
		scale := moderator(ax)
		return Atan2(float64(y*scale), float64(x*scale))
	}
	// The rounding of q alone would cost half an ulp, so measure from its head.
	c := head(q)
	return flipSign(c+(tanOfDifference(ay, ax, c)+atanTail(c)), y)
}

func inAtanTable(a float64) bool {
	return math.Float64bits(a)-atanLowBits < atanHighBits-atanLowBits
}

func nearestAtanPoint(a float64) (float64, *atanPoint) {
	i := (math.Float64bits(a) + 1<<(atanIndexShift-1)) >> atanIndexShift
	return math.Float64frombits(i << atanIndexShift), &atanTable[i-atanLowBits>>atanIndexShift]
}

// tanOfDifference returns tan(atan(y/x) - atan(c)) for a c near y/x that has
// at most 26 bits, which makes the products that cancel exact.
func tanOfDifference(y, x, c float64) float64 {
	xh := head(x)
	return ((y - float64(c*xh)) - float64(c*(x-xh))) / (x + float64(c*y))
}

// steepAngle returns Pi/2 - atan(u) for |u| <= atanLow.
func steepAngle(u float64) float64 {
	return piHi/2 + ((piLo/2 - u) - atanTail(u))
}

// atanTail returns atan(u) - u for |u| <= atanLow.
func atanTail(u float64) float64 {
	z := float64(u * u)
	return float64(u * z * (madd(atan1, z, atan0) + float64(z*z*madd(atan3, z, atan2))))
}
