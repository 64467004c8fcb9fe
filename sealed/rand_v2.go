package sealed

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/seal"
)

var v2 = rand.New(sourceV2{})

// sourceV2 is the match's stream in a hook, and math/rand/v2's own elsewhere.
type sourceV2 struct{}

func (sourceV2) Uint64() uint64 {
	if match, _ := seal.Running(); match != nil {
		return match.Random.Uint64()
	}
	return rand.Uint64()
}

// V2RandInt stands for Rand.Int. It gives 31 bits, which is all that fits on every CPU.
func V2RandInt(r *rand.Rand) int { return int(r.Uint64() & (1<<31 - 1)) }

// V2RandUint stands for Rand.Uint. It gives 32 bits.
func V2RandUint(r *rand.Rand) uint { return uint(uint32(r.Uint64())) }

// V2Int stands for rand.Int.
func V2Int() int { return V2RandInt(v2) }

// V2Uint stands for rand.Uint.
func V2Uint() uint { return V2RandUint(v2) }

// V2NormFloat64 stands for rand.NormFloat64.
func V2NormFloat64() float64 { return dmath.NormFloat64(v2) }

// V2ExpFloat64 stands for rand.ExpFloat64.
func V2ExpFloat64() float64 { return dmath.ExpFloat64(v2) }

// V2N stands for rand.N.
func V2N[T integer](n T) T {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return T(v2.Uint64N(uint64(n)))
}

// V2Float32 stands for rand.Float32.
func V2Float32() float32 { return v2.Float32() }

// V2Float64 stands for rand.Float64.
func V2Float64() float64 { return v2.Float64() }

// V2Int32 stands for rand.Int32.
func V2Int32() int32 { return v2.Int32() }

// V2Int32N stands for rand.Int32N.
func V2Int32N(n int32) int32 { return v2.Int32N(n) }

// V2Int64 stands for rand.Int64.
func V2Int64() int64 { return v2.Int64() }

// V2Int64N stands for rand.Int64N.
func V2Int64N(n int64) int64 { return v2.Int64N(n) }

// V2IntN stands for rand.IntN.
func V2IntN(n int) int { return v2.IntN(n) }

// V2Perm stands for rand.Perm.
func V2Perm(n int) []int { return v2.Perm(n) }

// V2Uint32 stands for rand.Uint32.
func V2Uint32() uint32 { return v2.Uint32() }

// V2Uint32N stands for rand.Uint32N.
func V2Uint32N(n uint32) uint32 { return v2.Uint32N(n) }

// V2Uint64 stands for rand.Uint64.
func V2Uint64() uint64 { return v2.Uint64() }

// V2Uint64N stands for rand.Uint64N.
func V2Uint64N(n uint64) uint64 { return v2.Uint64N(n) }

// V2UintN stands for rand.UintN.
func V2UintN(n uint) uint { return v2.UintN(n) }

// V2Shuffle stands for rand.Shuffle.
func V2Shuffle(n int, swap func(i, j int)) { v2.Shuffle(n, swap) }
