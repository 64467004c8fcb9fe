package loop

import "math"

// Lerp returns the value a fraction of the way between from and to.
// It is exact at both ends, and an object at rest does not tremble.
func Lerp[F ~float32 | ~float64](from, to F, fraction float64) F {
	if fraction == 1 {
		return to
	}
	return from + F(float64(to-from)*fraction)
}

// LerpAngle is [Lerp] for radians. It turns the short way, so the result may differ from to by whole turns.
func LerpAngle[F ~float32 | ~float64](from, to F, fraction float64) F {
	turn := math.Remainder(float64(to)-float64(from), 2*math.Pi)
	return from + F(turn*fraction)
}
