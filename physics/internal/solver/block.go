package solver

const maxLocks = 3

// block is the factored matrix L·D·Lᵀ of how a joint's locks, and then its axis, affect each other's speed.
//
// Solving rows one at a time would be simpler, but a motor on a long arm would then spend each substep turning the
// arm about its own center, only for the pin to undo it. Factored together, a lone joint is solved exactly.
type block struct {
	lower [maxLocks + 1][maxLocks]float32 // L, below its diagonal
	mass  [maxLocks + 1]float32           // the inverse of D; zero for a row that moves nothing
}

// leastPivot keeps a row that nearly repeats the earlier ones from dividing by rounding noise.
const leastPivot = 1e-5

func (f *block) factor(r *rows, a, b *Body) {
	all := [maxLocks + 1]*row{&r.locks[0], &r.locks[1], &r.locks[2]}
	count := r.lockCount
	if r.hasAxis {
		all[count] = &r.axis
		count++
	}
	for i, current := range all[:count] {
		onA, onB := a.respond(current.a), b.respond(current.b)
		own := onA.dot(current.a) + onB.dot(current.b)
		pivot := own
		var coupling [maxLocks]float32
		for k := range i {
			coupling[k] = onA.dot(all[k].a) + onB.dot(all[k].b)
			for m := range k {
				coupling[k] -= float32(coupling[m] * f.lower[k][m])
			}
			f.lower[i][k] = float32(coupling[k] * f.mass[k])
			pivot -= float32(coupling[k] * f.lower[i][k])
		}
		f.mass[i] = 0
		if own > 0 {
			f.mass[i] = 1 / greater(pivot, float32(own*leastPivot))
		}
	}
}

// eliminate removes from each of count speeds what solving the earlier rows would remove.
func (f *block) eliminate(speeds *[maxLocks + 1]float32, count int) {
	for i := 1; i < count; i++ {
		for k := range i {
			speeds[i] -= float32(f.lower[i][k] * speeds[k])
		}
	}
}

// solve replaces the speeds of count locks with the impulses that would cause them.
func (f *block) solve(speeds *[maxLocks + 1]float32, count int) {
	f.eliminate(speeds, count)
	for i := count - 1; i >= 0; i-- {
		speeds[i] = float32(speeds[i] * f.mass[i])
		for k := i + 1; k < count; k++ {
			speeds[i] -= float32(f.lower[k][i] * speeds[k])
		}
	}
}

// respond returns the change in velocity that an impulse causes.
func (b *Body) respond(impulse Motion) Motion {
	return Motion{X: float32(impulse.X * b.InvMass), Y: float32(impulse.Y * b.InvMass), Angle: float32(impulse.Angle * b.InvInertia)}
}
