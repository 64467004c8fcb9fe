package sealed

import (
	"math"
	"unsafe"

	"github.com/lockstep/lockstep/internal/seal"
)

type (
	integer interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
	float interface{ ~float32 | ~float64 }
)

// Int stands for a conversion from a float to a signed integer. It rounds towards zero, and then wraps as a conversion between
// integers does. A value that no int64 holds counts as the nearest one, and a NaN as zero.
// It calls nothing, so that its callers can still be inlined.
func Int[T integer, F float](x F) T {
	var n int64
	switch {
	case x >= 0x1p63:
		n = math.MaxInt64
	case x > -0x1p63:
		n = int64(x)
	case x < 0:
		n = math.MinInt64
	}
	return T(n)
}

// Uint is Int for an unsigned integer, which reaches up to the largest uint64.
func Uint[T integer, F float](x F) T {
	var n uint64
	switch {
	case x >= 0x1p64:
		n = math.MaxUint64
	case x >= 0x1p63:
		n = uint64(int64(x-0x1p63)) + 1<<63
	case x > -0x1p63:
		n = uint64(int64(x))
	case x < 0:
		n = 1 << 63
	}
	return T(n)
}

// Float32 stands for a conversion from a 64-bit integer, which some CPUs round wrongly.
func Float32[T ~float32, I integer](n I) T { return T(float64(n)) }

// Convert stands for a conversion between type parameters, which may be either of those or a harmless one.
func Convert[T, F integer | float](x F) T {
	fromFloat, toFloat := F(1)/2 != 0, T(1)/2 != 0
	switch {
	case fromFloat && !toFloat && T(0)-1 > 0:
		return T(Uint[uint64](float64(x)))
	case fromFloat && !toFloat:
		return T(Int[int64](float64(x)))
	case toFloat:
		return T(float64(x))
	}
	return T(x)
}

// Address stands for a pointer's address as a number. In a hook it is the object's number in the match, times 16.
func Address[T any](pointer *T) uintptr {
	if match, _ := seal.Running(); match != nil {
		return uintptr(match.Number(pointer)) * 16
	}
	return uintptr(unsafe.Pointer(pointer))
}
