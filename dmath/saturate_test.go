package dmath

import (
	"math"
	"math/big"
	"testing"
)

// checkSaturate compares with big.Int arithmetic around every power of two.
func checkSaturate[T integer](t *testing.T, least int64, most uint64) {
	t.Helper()
	check := func(x float64, got T) {
		want := new(big.Int)
		if !math.IsNaN(x) {
			big.NewFloat(max(-1e30, min(x, 1e30))).Int(want)
		}
		if low := big.NewInt(least); want.Cmp(low) < 0 {
			want = low
		}
		if high := new(big.Int).SetUint64(most); want.Cmp(high) > 0 {
			want = high
		}
		if want.Sign() < 0 && got != T(want.Int64()) || want.Sign() >= 0 && got != T(want.Uint64()) {
			t.Errorf("Saturate[%T](%v) = %d, want %d", got, x, got, want)
		}
	}
	sizes := []float64{0, math.NaN(), math.Inf(1), math.MaxFloat64}
	for power := 0.5; power < 0x1p70; power *= 2 {
		sizes = append(sizes, power-1.5, power-1, power-0.5, math.Nextafter(power, 0), power, power+0.5, power+1, power*1.5)
	}
	for _, size := range sizes {
		for _, x := range []float64{size, -size} {
			check(x, Saturate[T](x))
			check(float64(float32(x)), Saturate[T](float32(x)))
		}
	}
}

func TestSaturateClampsEveryIntegerType(t *testing.T) {
	type health int16
	checkSaturate[int8](t, math.MinInt8, math.MaxInt8)
	checkSaturate[health](t, math.MinInt16, math.MaxInt16)
	checkSaturate[int32](t, math.MinInt32, math.MaxInt32)
	checkSaturate[int64](t, math.MinInt64, math.MaxInt64)
	checkSaturate[int](t, math.MinInt, math.MaxInt)
	checkSaturate[uint8](t, 0, math.MaxUint8)
	checkSaturate[uint16](t, 0, math.MaxUint16)
	checkSaturate[uint32](t, 0, math.MaxUint32)
	checkSaturate[uint64](t, 0, math.MaxUint64)
	checkSaturate[uint](t, 0, math.MaxUint)
	checkSaturate[uintptr](t, 0, uint64(^uintptr(0)))
}
