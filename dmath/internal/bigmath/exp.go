package bigmath

import "math/big"

// Ln2 returns the natural logarithm of 2.
func (p Prec) Ln2() *big.Float { return p.logSeries(p.Float(2)) }

// Exp returns e^x.
func (p Prec) Exp(x *big.Float) *big.Float {
	squarings := max(0, x.MantExp(nil)+8)
	y := p.Series(p.Float(1), p.Shift(x, -squarings), func(n int64) (int64, int64) { return 1, n })
	for range squarings {
		y = p.Mul(y, y)
	}
	return y
}

// Log returns the natural logarithm of a positive x.
func (p Prec) Log(x *big.Float) *big.Float {
	// Numbers on both sides of 1 get the exponent 0, so that nothing cancels.
	exponent := p.Mul(x, p.Float(0.75)).MantExp(nil)
	return p.Add(p.logSeries(p.Shift(x, -exponent)), p.Mul(p.Float(float64(exponent)), p.Ln2()))
}

// logSeries returns log x = 2 atanh((x-1)/(x+1)).
func (p Prec) logSeries(x *big.Float) *big.Float {
	u := p.Quo(p.Sub(x, p.Float(1)), p.Add(x, p.Float(1)))
	return p.Series(p.Shift(u, 1), p.Mul(u, u), func(n int64) (int64, int64) { return 2*n - 1, 2*n + 1 })
}

// Log2 returns the binary logarithm of a positive x.
func (p Prec) Log2(x *big.Float) *big.Float { return p.Quo(p.Log(x), p.Ln2()) }

// Log10 returns the decimal logarithm of a positive x.
func (p Prec) Log10(x *big.Float) *big.Float { return p.Quo(p.Log(x), p.Log(p.Float(10))) }

// Pow returns x^y for a positive x.
func (p Prec) Pow(x, y *big.Float) *big.Float { return p.Exp(p.Mul(y, p.Log(x))) }

// Cbrt returns the cube root of a nonzero x.
func (p Prec) Cbrt(x *big.Float) *big.Float {
	return p.Quo(x, p.Pow(p.Mul(x, x), p.Quo(p.Float(1), p.Float(3))))
}

// Sinh returns the hyperbolic sine of x.
func (p Prec) Sinh(x *big.Float) *big.Float {
	return p.Series(x, p.Mul(x, x), func(n int64) (int64, int64) { return 1, 2 * n * (2*n + 1) })
}

// Cosh returns the hyperbolic cosine of x.
func (p Prec) Cosh(x *big.Float) *big.Float {
	return p.Shift(p.Add(p.Exp(x), p.Exp(p.Neg(x))), -1)
}

// Tanh returns the hyperbolic tangent of x.
func (p Prec) Tanh(x *big.Float) *big.Float { return p.Quo(p.Sinh(x), p.Cosh(x)) }
