package bigmath

import "math/big"

// Pi returns 4 (4 atan(1/5) - atan(1/239)), which is Machin's formula.
func (p Prec) Pi() *big.Float {
	arccot := func(n float64) *big.Float { return p.atanSeries(p.Quo(p.Float(1), p.Float(n))) }
	return p.Shift(p.Sub(p.Shift(arccot(5), 2), arccot(239)), 2)
}

// Sin returns the sine of x.
func (p Prec) Sin(x *big.Float) *big.Float {
	r := p.withinHalfTurn(x)
	return p.Series(r, p.Mul(r, r), func(n int64) (int64, int64) { return -1, 2 * n * (2*n + 1) })
}

// Cos returns the cosine of x.
func (p Prec) Cos(x *big.Float) *big.Float {
	r := p.withinHalfTurn(x)
	return p.Series(p.Float(1), p.Mul(r, r), func(n int64) (int64, int64) { return -1, 2 * n * (2*n - 1) })
}

// Tan returns the tangent of x.
func (p Prec) Tan(x *big.Float) *big.Float {
	r := p.withinHalfTurn(x)
	return p.Quo(p.Sin(r), p.Cos(r))
}

func (p Prec) withinHalfTurn(x *big.Float) *big.Float {
	wholeBits := x.MantExp(nil)
	if wholeBits <= 2 {
		return x
	}
	wide := p + Prec(wholeBits)
	turn := wide.Shift(wide.Pi(), 1)
	return p.Sub(x, wide.Mul(turn, wide.Round(wide.Quo(x, turn))))
}

// Atan returns the arctangent of x.
func (p Prec) Atan(x *big.Float) *big.Float {
	one, halvings := p.Float(1), 0
	for ; x.Sign() != 0 && x.MantExp(nil) > -3; halvings++ {
		x = p.Quo(x, p.Add(one, p.Sqrt(p.Add(one, p.Mul(x, x)))))
	}
	return p.Shift(p.atanSeries(x), halvings)
}

func (p Prec) atanSeries(x *big.Float) *big.Float {
	return p.Series(x, p.Mul(x, x), func(n int64) (int64, int64) { return 1 - 2*n, 2*n + 1 })
}

// Atan2 returns the angle of the point (x, y), which must not be the origin.
func (p Prec) Atan2(y, x *big.Float) *big.Float {
	angle := p.Atan(p.Quo(y, p.Add(p.Sqrt(p.Add(p.Mul(x, x), p.Mul(y, y))), p.zero().Abs(x))))
	angle = p.Shift(angle, 1)
	switch {
	case x.Sign() >= 0:
		return angle
	case y.Signbit():
		return p.Sub(p.Neg(p.Pi()), angle)
	}
	return p.Sub(p.Pi(), angle)
}

// Asin returns the arcsine of x.
func (p Prec) Asin(x *big.Float) *big.Float { return p.Atan2(x, p.otherLeg(x)) }

// Acos returns the arccosine of x.
func (p Prec) Acos(x *big.Float) *big.Float { return p.Atan2(p.otherLeg(x), x) }

func (p Prec) otherLeg(x *big.Float) *big.Float {
	return p.Sqrt(p.Sub(p.Float(1), p.Mul(x, x)))
}
