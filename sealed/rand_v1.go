package sealed

import (
	"math/rand"
	randv2 "math/rand/v2"

	"github.com/lockstep/lockstep/dmath"
	"github.com/lockstep/lockstep/internal/seal"
)

// v1 keeps no state of its own, so any number of goroutines may use it.
var v1 = rand.New(sourceV1{})

// sourceV1 is the match's stream in a hook, and math/rand's own elsewhere.
type sourceV1 struct{}

func (sourceV1) Uint64() uint64 {
	if match, _ := seal.Running(); match != nil {
		return match.Random.Uint64()
	}
	return rand.Uint64()
}

func (sourceV1) Int63() int64 {
	if match, _ := seal.Running(); match != nil {
		return int64(match.Random.Uint64() >> 1)
	}
	return rand.Int63()
}

func (sourceV1) Seed(seed int64) { V1Seed(seed) }

// V1Seed stands for rand.Seed.
func V1Seed(seed int64) {
	if match, _ := seal.Running(); match != nil {
		match.Seed(uint64(seed))
		return
	}
	rand.Seed(seed) //nolint:staticcheck // the game called it
}

// V1Read stands for rand.Read.
func V1Read(p []byte) (int, error) {
	match, _ := seal.Running()
	if match == nil {
		return rand.Read(p) //nolint:staticcheck // the game called it
	}
	for i := range p {
		p[i] = byte(match.Random.Uint64())
	}
	return len(p), nil
}

// V1RandInt stands for Rand.Int. It gives 31 bits, which is all that fits on every CPU.
func V1RandInt(r *rand.Rand) int { return int(r.Int63() & (1<<31 - 1)) }

// V1RandNormFloat64 stands for Rand.NormFloat64.
func V1RandNormFloat64(r *rand.Rand) float64 { return dmath.NormFloat64(randv2.New(r)) }

// V1RandExpFloat64 stands for Rand.ExpFloat64.
func V1RandExpFloat64(r *rand.Rand) float64 { return dmath.ExpFloat64(randv2.New(r)) }

// V1Int stands for rand.Int.
func V1Int() int { return V1RandInt(v1) }

// V1NormFloat64 stands for rand.NormFloat64.
func V1NormFloat64() float64 { return V1RandNormFloat64(v1) }

// V1ExpFloat64 stands for rand.ExpFloat64.
func V1ExpFloat64() float64 { return V1RandExpFloat64(v1) }

// V1Float32 stands for rand.Float32.
func V1Float32() float32 { return v1.Float32() }

// V1Float64 stands for rand.Float64.
func V1Float64() float64 { return v1.Float64() }

// V1Int31 stands for rand.Int31.
func V1Int31() int32 { return v1.Int31() }

// V1Int31n stands for rand.Int31n.
func V1Int31n(n int32) int32 { return v1.Int31n(n) }

// V1Int63 stands for rand.Int63.
func V1Int63() int64 { return v1.Int63() }

// V1Int63n stands for rand.Int63n.
func V1Int63n(n int64) int64 { return v1.Int63n(n) }

// V1Intn stands for rand.Intn.
func V1Intn(n int) int { return v1.Intn(n) }

// V1Perm stands for rand.Perm.
func V1Perm(n int) []int { return v1.Perm(n) }

// V1Uint32 stands for rand.Uint32.
func V1Uint32() uint32 { return v1.Uint32() }

// V1Uint64 stands for rand.Uint64.
func V1Uint64() uint64 { return v1.Uint64() }

// V1Shuffle stands for rand.Shuffle.
func V1Shuffle(n int, swap func(i, j int)) { v1.Shuffle(n, swap) }
