package dmath

// Fuses reports whether this binary may fuse a product into a sum, and so round the game's own arithmetic
// differently from other builds. A game that ships with fusion turned off can refuse to start when it is true.
// It sees how this package was compiled, so the flag must cover all packages.
func Fuses() bool {
	// The exact product is 1 - 2^-60, which rounds to 1 unless it is fused.
	return multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0
}

// Every target that fuses any form fuses this one. It is not inlined, or the constants would be folded.
//
//go:noinline
func multiplyAdd(x, y, z float64) float64 { return x*y + z }
