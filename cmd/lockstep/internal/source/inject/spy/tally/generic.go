package tally

import (
	"cmp"
	"reflect"
)

// noteAny is for the operands of a generic function, which may turn out to be numbers or texts.
func noteAny[T any](site int, result bool, a, b T) bool {
	if done[site] {
		return result
	}
	switch x, y := reflect.ValueOf(a), reflect.ValueOf(b); {
	case x.Kind() != y.Kind():
	case x.CanInt():
		noteNumbers(site, result, x.Int(), y.Int())
	case x.CanUint():
		noteNumbers(site, result, x.Uint(), y.Uint())
	case x.CanFloat():
		noteNumbers(site, result, x.Float(), y.Float())
	case x.Kind() == reflect.String:
		Texts(site, func(string, string) bool { return result }, x.String(), y.String())
	}
	return result
}

// EqualAny is a == b.
func EqualAny[T comparable](site int, a, b T) bool { return noteAny(site, a == b, a, b) }

// LessAny is a < b.
func LessAny[T cmp.Ordered](site int, a, b T) bool { return noteAny(site, a < b, a, b) }

// AtMostAny is a <= b.
func AtMostAny[T cmp.Ordered](site int, a, b T) bool { return noteAny(site, a <= b, a, b) }

// GreaterAny is a > b.
func GreaterAny[T cmp.Ordered](site int, a, b T) bool { return noteAny(site, a > b, a, b) }

// AtLeastAny is a >= b.
func AtLeastAny[T cmp.Ordered](site int, a, b T) bool { return noteAny(site, a >= b, a, b) }
