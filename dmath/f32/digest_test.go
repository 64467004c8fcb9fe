package f32_test

import (
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
)

// Replays depend on these results. A digest that changes is a broken format,
// never a number to update.
func TestDigests(t *testing.T) {
	versions.CheckDigests(t, map[string]uint64{
		"Sin":   0xa6903de139d50561,
		"Cos":   0xa1c98c867c236ab3,
		"Tan":   0x34c1af809a48cf32,
		"Asin":  0xe4681f1fd4929844,
		"Acos":  0xc20812f2a2c0f2eb,
		"Atan":  0x3bdaab33bdce9651,
		"Exp":   0x3cd2d16a964c6f26,
		"Exp2":  0x1fb71d964022f3d0,
		"Log":   0xe944a9c38ba527a9,
		"Log2":  0x4197435225e2380f,
		"Log10": 0xc9c60eb04ccffefb,
		"Cbrt":  0xf2718d66be90f51d,
		"Sinh":  0x966b7f12a7b60bef,
		"Cosh":  0x20bdb6a9d04d5078,
		"Tanh":  0xc4b55bffbe95bf8a,
		"Atan2": 0xce21a9eb33ef1eed,
		"Hypot": 0x812d8372a2b61adf,
		"Pow":   0xf28515212c4387a0,
	})
	t.Run("Sincos", func(t *testing.T) { versions.CheckSincos(t, f32.Sincos) })
}
