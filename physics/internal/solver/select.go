package solver

import "math"

// These are single vector instructions. Unlike min and max, they give what those instructions give for a NaN
// and for zeros of either sign: the last operand.

func greater(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func ifPositive(x, then, otherwise float32) float32 {
	if x > 0 {
		return then
	}
	return otherwise
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
