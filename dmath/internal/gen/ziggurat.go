package main

import (
	"bytes"
	"fmt"
	"math/big"

	"github.com/lockstep/lockstep/dmath/internal/bigmath"
)

const layers = 256

// density is a falling curve with height 1 at 0.
type density struct {
	height, inverse func(*big.Float) *big.Float
	// tailWidth is the area sampled beyond x, over the height at x.
	tailWidth func(x *big.Float) *big.Float
}

// zigguratPrec is lower than p because the search stacks thousands of layers.
const zigguratPrec bigmath.Prec = 96

type layer struct{ width, bottom *big.Float }

// stack piles up boxes of equal area on a tail that starts at edge, and stops
// after the box that covers the peak, or with one box too many.
func (d density) stack(edge *big.Float) []layer {
	const q = zigguratPrec
	base := q.Add(edge, d.tailWidth(edge))
	area := q.Mul(base, d.height(edge))
	pile := []layer{{base, q.Float(0)}, {edge, d.height(edge)}}
	for len(pile) <= layers {
		last := pile[len(pile)-1]
		top := q.Add(last.bottom, q.Quo(area, last.width))
		if top.Cmp(q.Float(1)) >= 0 {
			return append(pile, layer{q.Float(0), top})
		}
		pile = append(pile, layer{d.inverse(top), top})
	}
	return append(pile, layer{})
}

// fit bisects for an edge whose last box just covers the peak. A slight
// overshoot costs a few rejections and no accuracy.
func (d density) fit() []layer {
	low, high := 1.0, 9.0
	for range 20 {
		if middle := (low + high) / 2; len(d.stack(zigguratPrec.Float(middle))) > layers+1 {
			high = middle
		} else {
			low = middle
		}
	}
	return d.stack(zigguratPrec.Float(low))
}

func writeZiggurats(out *bytes.Buffer) {
	const q = zigguratPrec
	write := func(name string, d density) {
		pile := d.fit()
		writeRows(out, "var "+name+" = [layers + 1]layer", layers+1, 2, func(i int) string {
			return fmt.Sprintf("{%x, %x}", nearest(pile[i].width), nearest(pile[i].bottom))
		})
	}
	write("normalLayers", density{
		height:    func(x *big.Float) *big.Float { return q.Exp(q.Neg(q.Shift(q.Mul(x, x), -1))) },
		inverse:   func(y *big.Float) *big.Float { return q.Sqrt(q.Neg(q.Shift(q.Log(y), 1))) },
		tailWidth: func(x *big.Float) *big.Float { return q.Quo(q.Float(1), x) },
	})
	write("exponentialLayers", density{
		height:    func(x *big.Float) *big.Float { return q.Exp(q.Neg(x)) },
		inverse:   func(y *big.Float) *big.Float { return q.Neg(q.Log(y)) },
		tailWidth: func(*big.Float) *big.Float { return q.Float(1) },
	})
}
