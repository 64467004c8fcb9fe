package mathtest

import (
	"math"
	"math/big"
)

// These share no method with dmath or with bigmath, which makes its tables.
// Everything comes from the exponential of a complex number, with no value of
// Pi, and inverses come from Newton's method.

const bits = 256

func number(x float64) *big.Float { return big.NewFloat(x).SetPrec(bits) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }

func approximate(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// exponential returns a and b with e^(ux) = a + ub, where u*u = square. That is
// cos and sin for a square of -1, and cosh and sinh for 1.
func exponential(x *big.Float, square float64) (a, b *big.Float) {
	doublings := max(0, x.MantExp(nil)+16)
	small := new(big.Float).SetMantExp(x, -doublings)
	small.SetPrec(uint(bits + doublings))
	uu := big.NewFloat(square)
	a, b = number(1), number(0)
	for n := float64(14 + doublings/16); n > 0; n-- {
		step := quo(small, big.NewFloat(n))
		a, b = add(number(1), mul(uu, mul(b, step))), mul(a, step)
	}
	for range doublings {
		a, b = add(mul(a, a), mul(uu, mul(b, b))), mul(add(a, a), b)
	}
	return a, b
}

func sin(x *big.Float) *big.Float  { _, s := exponential(x, -1); return s }
func cos(x *big.Float) *big.Float  { c, _ := exponential(x, -1); return c }
func tan(x *big.Float) *big.Float  { c, s := exponential(x, -1); return quo(s, c) }
func sinh(x *big.Float) *big.Float { _, s := exponential(x, 1); return s }
func cosh(x *big.Float) *big.Float { c, _ := exponential(x, 1); return c }

func tanh(x *big.Float) *big.Float {
	if math.Abs(approximate(x)) > 200 {
		return number(float64(x.Sign()))
	}
	return quo(sinh(x), cosh(x))
}

func exp(x *big.Float) *big.Float {
	c, s := exponential(x, 1)
	if x.Sign() < 0 {
		return quo(number(1), sub(c, s))
	}
	return add(c, s)
}

// solve corrects a guess three times, which takes 30 good bits to over 200.
func solve(guess float64, correction func(*big.Float) *big.Float) *big.Float {
	v := number(guess)
	for range 3 {
		v = add(v, correction(v))
	}
	return v
}

func log(x *big.Float) *big.Float {
	fraction := new(big.Float)
	octave := x.MantExp(fraction)
	guess := math.Log(approximate(fraction)) + float64(octave)*math.Ln2
	if octave == 1 {
		guess = math.Log(approximate(x))
	}
	return solve(guess, func(v *big.Float) *big.Float { return sub(quo(x, exp(v)), number(1)) })
}

var ln2, ln10 = log(number(2)), log(number(10))

func log2(x *big.Float) *big.Float  { return quo(log(x), ln2) }
func log10(x *big.Float) *big.Float { return quo(log(x), ln10) }
func exp2(x *big.Float) *big.Float  { return exp(mul(x, ln2)) }

func pow(x, y *big.Float) *big.Float {
	size := exp(mul(y, log(new(big.Float).Abs(x))))
	if n, _ := y.Int(nil); x.Sign() < 0 && n.Bit(0) == 1 {
		size.Neg(size)
	}
	return size
}

func cbrt(x *big.Float) *big.Float {
	return solve(math.Cbrt(approximate(x)), func(v *big.Float) *big.Float {
		return quo(sub(quo(x, mul(v, v)), v), number(3))
	})
}

func hypot(x, y *big.Float) *big.Float { return new(big.Float).Sqrt(add(mul(x, x), mul(y, y))) }

func atan2(y, x *big.Float) *big.Float {
	guess := math.Copysign(math.Atan2(approximate(y), approximate(x)), float64(y.Sign()))
	return solve(guess, func(v *big.Float) *big.Float {
		c, s := exponential(v, -1)
		return quo(sub(mul(y, c), mul(x, s)), add(mul(x, c), mul(y, s)))
	})
}

func leg(x *big.Float) *big.Float  { return new(big.Float).Sqrt(sub(number(1), mul(x, x))) }
func atan(x *big.Float) *big.Float { return atan2(x, number(1)) }
func asin(x *big.Float) *big.Float { return atan2(x, leg(x)) }
func acos(x *big.Float) *big.Float { return atan2(leg(x), x) }
