//go:build !amd64 || purego

package solver

func accelerate(velocities []Motion, drifts []Drift) {
	for i := range drifts {
		v, d := &velocities[i], &drifts[i]
		v.X = float32(v.X*d.Keep.X) + d.Gain.X
		v.Y = float32(v.Y*d.Keep.Y) + d.Gain.Y
		v.Angle = float32(v.Angle*d.Keep.Angle) + d.Gain.Angle
	}
}

// moveUsual moves bodies until one may need its velocity limited, and returns how many it moved.
func moveUsual(velocities, shifts []Motion, drifts []Drift, h float32) int {
	for i := range drifts {
		if !velocities[i].within(drifts[i].Usual.Angle) {
			return i
		}
		shifts[i].advance(&velocities[i], h)
	}
	return len(drifts)
}
