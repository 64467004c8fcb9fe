package dmath

import "unsafe"

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Saturate is the conversion T(x) with a defined result for every x. It
// truncates towards zero, clamps to the range of T and turns NaN into 0.
// Write Saturate[int32](x) in place of int32(x).
//
// The ranges of int, uint and uintptr depend on the target, so use a sized
// type for values that can pass 2^31.
func Saturate[T integer, F ~float32 | ~float64](x F) T {
	least, most := T(0), ^T(0)
	if most < 0 {
		least = most << (8*unsafe.Sizeof(most) - 1)
		most = ^least
	}
	// float64(most) rounds up for 64-bit types, and everything below it fits.
	switch f := float64(x); {
	case f >= float64(most):
		return most
	case f > float64(least):
		return T(f)
	case f < 0:
		return least
	}
	return 0
}
