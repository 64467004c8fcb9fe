package spy

import (
	"math"
	"reflect"

	"github.com/lockstep/lockstep/dmath"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

var portable = map[string]any{
	"math.Sin": dmath.Sin, "math.Cos": dmath.Cos, "math.Sincos": dmath.Sincos, "math.Tan": dmath.Tan,
	"math.Asin": dmath.Asin, "math.Acos": dmath.Acos, "math.Atan": dmath.Atan, "math.Atan2": dmath.Atan2,
	"math.Exp": dmath.Exp, "math.Exp2": dmath.Exp2, "math.Log": dmath.Log, "math.Log2": dmath.Log2, "math.Log10": dmath.Log10,
	"math.Pow": dmath.Pow, "math.Hypot": dmath.Hypot, "math.Cbrt": dmath.Cbrt,
	"math.Sinh": dmath.Sinh, "math.Cosh": dmath.Cosh, "math.Tanh": dmath.Tanh,
}

// HasPortable reports whether dmath has the function of this name, such as "math.Sin".
func HasPortable(name string) bool { return portable[name] != nil }

// withoutReflection is Func for what dmath has, which an engine may call a million times. For the rest it returns nil.
func withoutReflection(site int, name string, f any) any {
	switch twin := portable[name].(type) {
	case func(float64) float64:
		return func(x float64) float64 { return choose(site, twin, f)(x) }
	case func(float64, float64) float64:
		return func(x, y float64) float64 { return choose(site, twin, f)(x, y) }
	case func(float64) (float64, float64):
		return func(x float64) (float64, float64) { return choose(site, twin, f)(x) }
	}
	return nil
}

func choose[F any](site int, pinned F, asWritten any) F {
	if hit(site) {
		return pinned
	}
	return asWritten.(F)
}

// pinnedMath is for what dmath lacks. It rounds away the last bits, which are the ones that differ.
func pinnedMath(name string, args []reflect.Value, call func([]reflect.Value) []reflect.Value) []reflect.Value {
	coarse := func(x float64) float64 { return math.Float64frombits((math.Float64bits(x) + 1<<23) &^ (1<<24 - 1)) }
	answers := call(args)
	for i, answer := range answers {
		switch x := answer.Interface().(type) {
		case float64:
			answers[i] = reflect.ValueOf(coarse(x))
		case complex128:
			answers[i] = reflect.ValueOf(complex(coarse(real(x)), coarse(imag(x))))
		case int:
			if name == "math/rand.Rand.Int" || name == "math/rand/v2.Rand.Int" {
				answers[i] = reflect.ValueOf(x & math.MaxInt32)
			}
		}
	}
	return answers
}

type number interface{ integer | ~float32 | ~float64 }

func isFloat[T number]() bool { return T(1)/2 != 0 }

func hasWordWidth[T number]() bool {
	kind := reflect.TypeFor[T]().Kind()
	return kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr
}

func isSigned[T number]() bool {
	var zero T
	return zero-1 < 0
}

// InRange stands for a float that is about to become an integer of type T. In generic code, either may be another number.
func InRange[T, F number](site int, x F) F {
	if isFloat[T]() || !isFloat[F]() {
		return x
	}
	bits := reflect.TypeFor[T]().Bits()
	if config.Narrow && hasWordWidth[T]() {
		bits = 32
	}
	low, high := 0.0, math.Ldexp(1, bits)
	if isSigned[T]() {
		low, high = -high/2, high/2
	}
	if whole := math.Trunc(float64(x)); whole >= low && whole < high || !hit(site) {
		return x
	}
	return 0
}

// Exact stands for a 64-bit integer that is about to become a float32.
func Exact[T integer](site int, n T) T {
	const digits = 24
	dropped := 0
	for rest := n; float64(rest) >= 1<<digits || float64(rest) <= -(1<<digits); rest /= 2 {
		dropped++
	}
	if exact := n >> dropped << dropped; exact != n && hit(site) {
		return exact
	}
	return n
}

// Narrow stands for the result of arithmetic on an int or a uint, which a 32-bit CPU would wrap.
// In generic code it may be another number.
func Narrow[T number](site int, n T) T {
	wrapped := T(uint32(n))
	if isSigned[T]() {
		wrapped = T(int32(n))
	}
	if wrapped != n && hasWordWidth[T]() && hit(site) {
		return wrapped
	}
	return n
}

// Constant stands for one whose value depends on the CPU, such as math.MaxInt.
func Constant[T any](site int, asWritten, pinned T) T {
	if hit(site) {
		return pinned
	}
	return asWritten
}

// Clipped stands for a slice whose capacity is asked for. That grows in other steps on a 32-bit CPU.
func Clipped[S ~[]E, E any](site int, s S) S {
	if hit(site) {
		return s[:len(s):len(s)]
	}
	return s
}
