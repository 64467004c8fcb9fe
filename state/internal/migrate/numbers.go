package migrate

import (
	"math"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/wire"
)

func isNumber(k wire.Kind) bool { return k >= wire.Int8 && k <= wire.Complex128 }

func isComplex(k wire.Kind) bool { return k == wire.Complex64 || k == wire.Complex128 }

// precision returns how many bits of a magnitude a kind holds exactly.
func precision(k wire.Kind) int {
	switch {
	case k.IsSigned():
		return 8*k.Width() - 1
	case k.IsInteger():
		return 8 * k.Width()
	case k == wire.Float32 || k == wire.Complex64:
		return 24
	}
	return 53
}

func numberFit(stored, own wire.Kind) fit {
	switch {
	case isComplex(stored) != isComplex(own):
		return never
	case precision(own) < precision(stored), own.IsInteger() && !stored.IsInteger(), stored.IsSigned() && own.IsInteger() && !own.IsSigned():
		return byValue
	}
	return always
}

// A number is an integer or a float. Equal values are equal numbers, whatever types they had.
type number struct {
	negative  bool
	magnitude uint64
	fraction  uint64 // the bits of a float64 that is no such integer, or 0
}

func readNumber(im *wire.Image, v wire.Value) number {
	bits := im.Bits(v)
	switch kind := v.Type.Kind; {
	case kind.IsSigned() && int64(bits) < 0:
		return number{negative: true, magnitude: -bits}
	case kind.IsInteger():
		return number{magnitude: bits}
	case kind == wire.Float32:
		return fromFloat(float64(math.Float32frombits(uint32(bits))))
	}
	return fromFloat(math.Float64frombits(bits))
}

func fromFloat(f float64) number {
	switch {
	case math.IsNaN(f):
		return number{fraction: wire.NaN64}
	case f == math.Trunc(f) && math.Abs(f) < 1<<64:
		return number{negative: math.Signbit(f), magnitude: uint64(math.Abs(f))}
	}
	return number{fraction: math.Float64bits(f)}
}

// float returns n as a float of a size in bytes, and whether that is exact.
func (n number) float(size int) (f float64, exact bool) {
	f = float64(n.magnitude)
	if n.negative {
		f = math.Copysign(f, -1)
	} else if n.fraction != 0 {
		f = math.Float64frombits(n.fraction)
	}
	if size == 4 {
		f = float64(float32(f))
	}
	return f, fromFloat(f) == n
}

// storeNumber reports whether the stored number v fits exactly.
func storeNumber(im *wire.Image, v wire.Value, to reflect.Value) bool {
	size := int(to.Type().Size())
	if to.CanComplex() {
		re, imaginary := v.Halves()
		x, exactX := readNumber(im, re).float(size / 2)
		y, exactY := readNumber(im, imaginary).float(size / 2)
		to.SetComplex(complex(x, y))
		return exactX && exactY
	}
	switch n := readNumber(im, v); {
	case to.CanFloat():
		f, exact := n.float(size)
		to.SetFloat(f)
		return exact
	case to.CanUint():
		to.SetUint(n.magnitude)
		return n.fraction == 0 && (!n.negative || n.magnitude == 0) && !to.OverflowUint(n.magnitude)
	case n.negative:
		to.SetInt(int64(-n.magnitude))
		return n.magnitude <= 1<<63 && !to.OverflowInt(int64(-n.magnitude))
	default:
		to.SetInt(int64(n.magnitude))
		return n.fraction == 0 && n.magnitude < 1<<63 && !to.OverflowInt(int64(n.magnitude))
	}
}
