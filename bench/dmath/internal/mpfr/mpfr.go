//go:build mpfr

// Package mpfr is the reference that dmath is measured against.
package mpfr

/*
#cgo LDFLAGS: -lmpfr -lgmp
#include <mpfr.h>

typedef int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static int apply(void *f, int arity, mpfr_ptr result, double x, double y) {
	MPFR_DECL_INIT(a, 53);
	MPFR_DECL_INIT(b, 53);
	mpfr_set_d(a, x, MPFR_RNDN);
	mpfr_set_d(b, y, MPFR_RNDN);
	return arity == 1 ? ((unary)f)(result, a, MPFR_RNDN) : ((binary)f)(result, a, b, MPFR_RNDN);
}

static float nearest32(void *f, int arity, double x, double y) {
	mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
	MPFR_DECL_INIT(result, 24);
	mpfr_set_emin(-148);
	mpfr_set_emax(128);
	mpfr_subnormalize(result, apply(f, arity, result, x, y), MPFR_RNDN);
	float rounded = mpfr_get_flt(result, MPFR_RNDN);
	mpfr_set_emin(emin);
	mpfr_set_emax(emax);
	return rounded;
}

typedef struct { double nearest, ulps; } measurement;

static measurement measure(void *f, int arity, double x, double y, double got) {
	MPFR_DECL_INIT(result, 128);
	apply(f, arity, result, x, y);
	measurement m = {mpfr_get_d(result, MPFR_RNDN), 0};
	mpfr_exp_t last = mpfr_regular_p(result) ? mpfr_get_exp(result) - 53 : -1074;
	mpfr_sub_d(result, result, got, MPFR_RNDN);
	mpfr_mul_2si(result, result, last < -1074 ? 1074 : -last, MPFR_RNDN);
	m.ulps = mpfr_get_d(result, MPFR_RNDN);
	return m;
}
*/
import "C"

import (
	"math"
	"unsafe"
)

// Func is one of MPFR's functions. Those of one argument ignore y.
type Func struct {
	address unsafe.Pointer
	arity   C.int
}

// Funcs holds MPFR's functions under package math's names.
var Funcs = map[string]Func{
	"Sin": {C.mpfr_sin, 1}, "Cos": {C.mpfr_cos, 1}, "Tan": {C.mpfr_tan, 1},
	"Asin": {C.mpfr_asin, 1}, "Acos": {C.mpfr_acos, 1}, "Atan": {C.mpfr_atan, 1},
	"Exp": {C.mpfr_exp, 1}, "Exp2": {C.mpfr_exp2, 1}, "Cbrt": {C.mpfr_cbrt, 1},
	"Log": {C.mpfr_log, 1}, "Log2": {C.mpfr_log2, 1}, "Log10": {C.mpfr_log10, 1},
	"Sinh": {C.mpfr_sinh, 1}, "Cosh": {C.mpfr_cosh, 1}, "Tanh": {C.mpfr_tanh, 1},
	"Atan2": {C.mpfr_atan2, 2}, "Pow": {C.mpfr_pow, 2}, "Hypot": {C.mpfr_hypot, 2},
}

// Nearest32 returns f(x, y) correctly rounded to a float32.
func (f Func) Nearest32(x, y float32) float32 {
	return float32(C.nearest32(f.address, f.arity, C.double(x), C.double(y)))
}

// Ulps returns how far got is from f(x, y), in units of the last place of a
// float64. A NaN, an infinity or the sign of a zero is right (0) or wrong (+Inf).
func (f Func) Ulps(x, y, got float64) float64 {
	m := C.measure(f.address, f.arity, C.double(x), C.double(y), C.double(got))
	want := float64(m.nearest)
	switch {
	case math.IsNaN(want) && math.IsNaN(got), math.IsInf(want, 0) && got == want:
		return 0
	case math.IsNaN(want), math.IsNaN(got), math.IsInf(want, 0), math.Signbit(got) != math.Signbit(want):
		return math.Inf(1)
	}
	return math.Abs(float64(m.ulps))
}
