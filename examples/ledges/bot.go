package ledges

import "math/rand/v2"

// bot goes to the other player's height and shoots, and takes the buggy if it is passing.
func bot(w *World, slot int, r *rand.Rand) Input {
	p := &w.Players[slot]
	to := w.Players[1-slot].Position.Sub(p.Position)
	level, far := to.Y > -1 && to.Y < 1, to.X < -5 || to.X > 5
	in := Input{
		Jump: to.Y > 2 && r.IntN(20) == 0 || p.Wall.Hit && r.IntN(10) == 0,
		Down: to.Y < -2 && r.IntN(30) == 0,
		Fire: level && r.IntN(25) == 0,
		Use:  r.IntN(12) == 0,
	}
	if w.Buggy.Driver == int32(slot) {
		in.Use, far = r.IntN(240) == 0, true
	}
	if far || r.IntN(8) == 0 {
		in.Left, in.Right = to.X < 0, to.X > 0
	} else if !level { // it keeps going, and so comes to the end of any ledge
		in.Left, in.Right = p.Facing < 0, p.Facing > 0
	}
	return in
}
