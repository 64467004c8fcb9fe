// Package bigmath evaluates elementary functions to any precision, slowly.
// The table generator uses it, and so does package f32 for the rare result
// that a float64 cannot round.
package bigmath

import "math/big"

// Prec is a working precision in bits. Its methods return new values and leave
// their arguments alone.
type Prec uint

// Slack bounds the bits that a function loses to rounding and cancellation,
// for arguments that came from a float32 and results in its range.
const Slack = 64

func (p Prec) zero() *big.Float { return new(big.Float).SetPrec(uint(p)) }

// Float returns x, which must not be NaN.
func (p Prec) Float(x float64) *big.Float { return p.zero().SetFloat64(x) }

// Add returns a+b.
func (p Prec) Add(a, b *big.Float) *big.Float { return p.zero().Add(a, b) }

// Sub returns a-b.
func (p Prec) Sub(a, b *big.Float) *big.Float { return p.zero().Sub(a, b) }

// Mul returns a*b.
func (p Prec) Mul(a, b *big.Float) *big.Float { return p.zero().Mul(a, b) }

// Quo returns a/b.
func (p Prec) Quo(a, b *big.Float) *big.Float { return p.zero().Quo(a, b) }

// Neg returns -x.
func (p Prec) Neg(x *big.Float) *big.Float { return p.zero().Neg(x) }

// Sqrt returns the square root of x.
func (p Prec) Sqrt(x *big.Float) *big.Float { return p.zero().Sqrt(x) }

// Shift returns x * 2^n.
func (p Prec) Shift(x *big.Float, n int) *big.Float { return p.zero().SetMantExp(x, n) }

// Round returns the integer nearest to x.
func (p Prec) Round(x *big.Float) *big.Float {
	n, _ := p.Add(x, p.Float(float64(x.Sign())/2)).Int(nil)
	return p.zero().SetInt(n)
}

// Series sums terms that start at first, until they no longer count. Term n is
// term n-1 times z times the fraction ratio(n).
func (p Prec) Series(first, z *big.Float, ratio func(n int64) (num, den int64)) *big.Float {
	sum, term := p.zero().Set(first), p.zero().Set(first)
	var factor big.Float
	for n := int64(1); term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(p); n++ {
		num, den := ratio(n)
		term.Mul(term, z)
		term.Mul(term, factor.SetInt64(num))
		term.Quo(term, factor.SetInt64(den))
		sum.Add(sum, term)
	}
	return sum
}
