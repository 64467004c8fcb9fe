// Package f32 is dmath for float32.
//
// Its functions are correctly rounded: each returns the float32 nearest to the
// true value, and the even one of two that are equally near. There is only one
// such answer, so results can never differ between CPUs or releases. Special
// values are as in package math, and every NaN returned has the same bits.
//
// dmath.Saturate converts float32 values too.
package f32

// Each function makes up to three attempts, and stops at the first whose error
// cannot change the rounding: a quick approximation, dmath's float64 result,
// and arbitrary precision. The quick one is unfused like the rest, so that a
// proof on one CPU holds on all.
