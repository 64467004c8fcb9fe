package main

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
)

// polynomial describes one approximation. Its coefficients are named name0,
// name1 and so on, by power.
type polynomial struct {
	name     string
	formula  string
	terms    int
	from, to float64
	f        func(*big.Float) *big.Float
}

// The margins cover an index that was chosen from a rounded argument.
const (
	halfAngleStep = 1.001 * math.Pi / stepsPerTurn
	halfExpStep   = 1.02 * math.Ln2 / (2 * expSteps)
)

func polynomials() []polynomial {
	radius := logRadius()
	return []polynomial{
		{"sin", "(sin x - x) / x^3 in x^2", 3, 0, halfAngleStep * halfAngleStep, inSquare(tail(p.Sin, 0, 1, 0))},
		{"cos", "(cos x - 1) / x^2 in x^2", 3, 0, halfAngleStep * halfAngleStep, inSquare(tail(p.Cos, 1, 0))},
		{"tan", "(tan x - x) / x^3 in x^2", 4, 0, halfAngleStep * halfAngleStep, inSquare(tail(p.Tan, 0, 1, 0))},
		{"atan", "(atan x - x) / x^3 in x^2", 4, 0, 0x1p-12, inSquare(tail(p.Atan, 0, 1, 0))},
		{"asin", "(asin x - x) / x^3 in x^2", 13, 0, 0.25, inSquare(tail(p.Asin, 0, 1, 0))},
		{"sinh", "(sinh x - x) / x^3 in x^2", 4, 0, 0x1p-6, inSquare(tail(p.Sinh, 0, 1, 0))},
		{"tanh", "(tanh x - x) / x^3 in x^2", 6, 0, 0x1p-6, inSquare(tail(p.Tanh, 0, 1, 0))},
		{"exp", "(e^x - 1 - x) / x^2", 4, -halfExpStep, halfExpStep, tail(p.Exp, 1, 1)},
		{"twoTo", "(2^x - 1) / x", 5, -0.5 / expSteps, 0.5 / expSteps, tail(exp2, 1)},
		{"log", "(log(1+x) - x) / x^2", 6, -radius, radius, tail(log1p, 0, 1)},
		{"powLog", "(log(1+x) - x + x^2/2) / x^3", 6, -radius, radius, tail(log1p, 0, 1, -0.5)},
		{"cbrt", "the cube root of x", 5, 1, 2, p.Cbrt},
	}
}

func log1p(x *big.Float) *big.Float { return p.Log(p.Add(p.Float(1), x)) }

func exp2(x *big.Float) *big.Float { return p.Pow(p.Float(2), x) }

// tail returns what is left of f after the given leading Taylor terms, divided
// by the next power of x.
func tail(f func(*big.Float) *big.Float, leading ...float64) func(*big.Float) *big.Float {
	return func(x *big.Float) *big.Float {
		if x.Sign() == 0 {
			x = p.Float(0x1p-80) // the limit, far beyond a float64's precision
		}
		y := f(x)
		for _, c := range leading {
			y = p.Quo(p.Sub(y, p.Float(c)), x)
		}
		return y
	}
}

func inSquare(f func(*big.Float) *big.Float) func(*big.Float) *big.Float {
	return func(z *big.Float) *big.Float { return f(p.Sqrt(z)) }
}

// at maps t in [-1, 1] onto the polynomial's interval.
func (q polynomial) at(t *big.Float) *big.Float {
	from, to := p.Float(q.from), p.Float(q.to)
	return p.Shift(p.Add(p.Add(from, to), p.Mul(t, p.Sub(to, from))), -1)
}

// fit interpolates f at the Chebyshev nodes. For functions this smooth that is
// within a few percent of the minimax error, and needs no iteration.
func (q polynomial) fit() []float64 {
	nodes, c := make([]*big.Float, q.terms), make([]*big.Float, q.terms)
	for i := range nodes {
		nodes[i] = q.at(onGrid(p.Cos(p.Mul(p.Pi(), ratio(2*i+1, 2*q.terms))), -100))
		c[i] = q.f(nodes[i])
	}
	// Divided differences give Newton's form, which then expands into powers.
	for order := 1; order < q.terms; order++ {
		for i := q.terms - 1; i >= order; i-- {
			c[i] = p.Quo(p.Sub(c[i], c[i-1]), p.Sub(nodes[i], nodes[i-order]))
		}
	}
	for node := q.terms - 2; node >= 0; node-- {
		for i := node; i < q.terms-1; i++ {
			c[i] = p.Sub(c[i], p.Mul(nodes[node], c[i+1]))
		}
	}
	rounded := make([]float64, q.terms)
	for i := range c {
		rounded[i] = nearest(c[i])
	}
	return rounded
}

// errorExponent returns an n such that the sampled error stays below 2^n.
func (q polynomial) errorExponent(coefficients []float64) int {
	const samples = 64
	worst := math.MinInt
	for i := -samples; i <= samples; i++ {
		x, y := q.at(ratio(i, samples)), p.Float(0)
		for power := len(coefficients) - 1; power >= 0; power-- {
			y = p.Add(p.Mul(y, x), p.Float(coefficients[power]))
		}
		if miss := p.Sub(y, q.f(x)); miss.Sign() != 0 {
			worst = max(worst, miss.MantExp(nil))
		}
	}
	return worst
}

func polynomialWriter(list []polynomial) func(*bytes.Buffer) {
	return func(out *bytes.Buffer) {
		for _, q := range list {
			coefficients := q.fit()
			fmt.Fprintf(out, "// Coefficients of %s on [%.4g, %.4g], to within 2^%d.\nconst (\n",
				q.formula, q.from, q.to, q.errorExponent(coefficients))
			for power, c := range coefficients {
				fmt.Fprintf(out, "%s%d = %x\n", q.name, power, c)
			}
			out.WriteString(")\n\n")
		}
	}
}
