package mote

type Mote struct{ x, v float64 }

//lockstep:entry
func (m *Mote) Step(dt float64) {
	m.v -= dt
	m.x += m.v * dt
}
