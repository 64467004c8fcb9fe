//go:build !purego

package bulk

import "github.com/klauspost/cpuid/v2"

var available = cpuid.CPU.Has(cpuid.AVX2)

//go:noescape
func scan(src, mask []byte) bool

//go:noescape
func pack(dst, src []byte, pairs []lanePair)
