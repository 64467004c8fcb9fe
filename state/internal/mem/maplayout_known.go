//go:build !go1.28 && !purego

package mem

const mapsAreKnown = true
