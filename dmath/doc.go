// Package dmath is floating-point math that gives the same bits on every CPU.
//
// It replaces the functions of package math whose results depend on the
// target, under the same names and signatures and with the same special
// values. Every result is less than one unit in the last place (ulp) from the
// true value, and is exact when a float64 can hold the true value. Every NaN
// that they return has the bits of math.NaN().
//
// Replays depend on these results, so they do not change between releases.
//
// Sqrt, Abs, Floor, Ceil, Round, Trunc, Mod, Remainder, Min, Max and FMA are
// already portable: keep taking those from package math. Package f32 has the
// float32 functions.
package dmath

// Every product in this package sits inside a conversion, float64(a*b). That
// is the only way in which Go forbids fusing it with a later sum. The functions
// are marked noinline because a profile-guided build could otherwise inline
// them and fuse a caller's product with their first sum.

//go:generate go run ./internal/gen
