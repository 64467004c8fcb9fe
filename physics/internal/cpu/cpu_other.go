//go:build !amd64 || purego

package cpu

// HasVectors is false, since there are no vector kernels for this CPU.
const HasVectors = false
