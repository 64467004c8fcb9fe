//go:build !purego

package solver

// These do what motion_other.go does, on a whole Motion at once. They need only SSE2, which every amd64 has.

//go:noescape
func accelerate(velocities []Motion, drifts []Drift)

//go:noescape
func moveUsual(velocities, shifts []Motion, drifts []Drift, h float32) int
