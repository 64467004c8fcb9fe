package spy

import (
	"math"
	"reflect"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Twin stands for a function of package math that dmath has too.
func Twin[F any](site int, pinned, asWritten F) F {
	// An engine may keep the function in a variable, so the choice is made at each call.
	switch any(pinned).(type) {
	case func(float64) float64:
		return any(func(x float64) float64 { return any(choose(site, pinned, asWritten)).(func(float64) float64)(x) }).(F)
	case func(x, y float64) float64:
		return any(func(x, y float64) float64 {
			return any(choose(site, pinned, asWritten)).(func(x, y float64) float64)(x, y)
		}).(F)
	}
	return any(func(x float64) (a, b float64) {
		return any(choose(site, pinned, asWritten)).(func(float64) (a, b float64))(x)
	}).(F)
}

func choose[F any](site int, pinned, asWritten F) F {
	if hit(site) {
		return pinned
	}
	return asWritten
}

// Coarse is for what dmath lacks. It rounds away the last bits, which are the ones that differ.
func Coarse(c Invocation) []reflect.Value {
	coarse := func(x float64) float64 { return math.Float64frombits((math.Float64bits(x) + 1<<23) &^ (1<<24 - 1)) }
	answers := c.proceed()
	for i, answer := range answers {
		switch x := answer.Interface().(type) {
		case float64:
			answers[i] = reflect.ValueOf(coarse(x))
		case complex128:
			answers[i] = reflect.ValueOf(complex(coarse(real(x)), coarse(imag(x))))
		}
	}
	return answers
}

// Low31Bits keeps the part of a random int or uint that every CPU has.
func Low31Bits(c Invocation) []reflect.Value {
	n := c.proceed()[0]
	if n.CanInt() {
		return results(int(n.Int() & math.MaxInt32))
	}
	return results(uint(n.Uint() & math.MaxInt32))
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
