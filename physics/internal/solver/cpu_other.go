//go:build !amd64 || purego

package solver

const hasVectors = false
