//go:build go1.28 || purego

package mem

// Maps are read and written as any program does it, which gives the same results more slowly.
const mapsAreKnown = false
