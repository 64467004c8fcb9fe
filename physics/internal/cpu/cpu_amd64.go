//go:build !purego

package cpu

// HasVectors is set once, and both of its values give the same results.
var HasVectors = hasAVX2()

// hasAVX2 also asks whether the operating system saves the wide registers.
func hasAVX2() bool {
	const osxsaveAndAVX, xmmAndYMM, avx2 = 3 << 27, 3 << 1, 1 << 5
	if leaves, _, _ := cpuid(0); leaves < 7 {
		return false
	}
	if _, _, features := cpuid(1); features&osxsaveAndAVX != osxsaveAndAVX || xgetbv()&xmmAndYMM != xmmAndYMM {
		return false
	}
	_, extended, _ := cpuid(7)
	return extended&avx2 != 0
}

func cpuid(leaf uint32) (eax, ebx, ecx uint32)
func xgetbv() (eax uint32)
