// Package physics_test times Lockstep's physics.
package physics_test

const (
	steps    = 300
	timeStep = 1.0 / 60
	gravity  = -10
	friction = 0.6
)

// A part is a body with one shape: a box, a circle if it has only a radius, or an upright capsule if it has a
// radius and a half height.
type part struct {
	x, y                  float32
	halfWidth, halfHeight float32
	radius                float32
	dynamic               bool
	group                 int32   // parts of one negative group do not collide
	spin                  float32 // makes it a kinematic drum, with four walls 1 m thick around the box
}

// A hinge joins two parts, by their indexes. With a limit it also has a little friction.
type hinge struct {
	a, b        int
	x, y, limit float32
}

const hingeFriction = 0.05

type scene struct {
	name   string
	parts  []part
	hinges []hinge
	settle int // steps before the timing starts; a scene that has some may sleep
}

func scenes() []scene {
	return []scene{
		pyramid(), circles(), net(), drum("drum", 10, 40), wall(), ragdolls(), sleepers("sleepers", 20000), sleepers("awake-part", 0),
	}
}

func ground(halfWidth float32) part { return part{y: -1, halfWidth: halfWidth, halfHeight: 1} }

func crate(x, y, half float32) part {
	return part{x: x, y: y, halfWidth: half, halfHeight: half, dynamic: true}
}

func pit() []part {
	return []part{ground(60), {x: -31, y: 40, halfWidth: 1, halfHeight: 40}, {x: 31, y: 40, halfWidth: 1, halfHeight: 40}}
}

func pyramid() scene {
	s := scene{name: "pyramid", parts: []part{ground(60)}}
	for i := range 40 {
		for j := range 40 - i {
			s.parts = append(s.parts, crate(float32(j)+0.5*float32(i)-19.5, 0.5+float32(i), 0.5))
		}
	}
	return s
}

func circles() scene {
	s := scene{name: "circles", parts: pit()}
	for k := range 2000 {
		row := k / 50
		x, y := -28+1.125*float32(k%50)+0.25*float32(row&1), 1+1.125*float32(row)
		s.parts = append(s.parts, part{x: x, y: y, radius: 0.5, dynamic: true})
	}
	return s
}

func net() scene {
	const side = 50
	s := scene{name: "net"}
	for k := range side * side {
		column, row := k/side, k%side
		x, y := float32(column), -float32(row)
		s.parts = append(s.parts, part{x: x, y: y, radius: 0.4, group: -1, dynamic: row > 0 || column < side/2-3 || column >= side/2+3})
		if row > 0 {
			s.hinges = append(s.hinges, hinge{a: k - 1, b: k, x: x, y: y + 0.5})
		}
		if column > 0 {
			s.hinges = append(s.hinges, hinge{a: k - side, b: k, x: x - 0.5, y: y})
		}
	}
	return s
}

func drum(name string, half float32, side int) scene {
	const height = 40 // above any ground
	s := scene{name: name, parts: []part{{y: height, halfWidth: half, halfHeight: half, spin: 0.5}}}
	for k := range side * side {
		s.parts = append(s.parts, crate(0.4*float32(k%side-side/2), height+0.4*float32(k/side-side/2), 0.125))
	}
	return s
}

// wall has 5,000 boxes, laid as bricks are.
func wall() scene {
	s := scene{name: "wall", parts: []part{ground(120)}}
	for row := range 25 {
		for column := range 212 - row {
			s.parts = append(s.parts, crate(1.05*(float32(column)+0.5*float32(row)-106), 0.5+float32(row), 0.5))
		}
	}
	return s
}

// ragdolls drops 200 figures of ten capsules each into a pit.
func ragdolls() scene {
	bones := []struct {
		parent                   int
		x, y, halfHeight, radius float32
		jointY, limit            float32
	}{
		{-1, 0, 1.25, 0.18, 0.14, 0, 0}, {0, 0, 1.72, 0.03, 0.11, 1.58, 0.6},
		{0, -0.08, 0.76, 0.15, 0.07, 0.96, 1.2}, {2, -0.08, 0.3, 0.17, 0.06, 0.53, 1},
		{0, 0.08, 0.76, 0.15, 0.07, 0.96, 1.2}, {4, 0.08, 0.3, 0.17, 0.06, 0.53, 1},
		{0, -0.2, 1.32, 0.12, 0.05, 1.48, 2}, {6, -0.2, 1, 0.12, 0.05, 1.16, 1.2},
		{0, 0.2, 1.32, 0.12, 0.05, 1.48, 2}, {8, 0.2, 1, 0.12, 0.05, 1.16, 1.2},
	}
	s := scene{name: "ragdolls", parts: pit()}
	for k := range 200 {
		x, y, first := float32(k%20)+0.3*float32(k/20%3)-10, 1+2.2*float32(k/20), len(s.parts)
		for i, b := range bones {
			s.parts = append(s.parts, part{x: x + b.x, y: y + b.y, halfHeight: b.halfHeight, radius: b.radius, dynamic: true, group: int32(-1 - k)})
			if b.parent >= 0 {
				s.hinges = append(s.hinges, hinge{first + b.parent, first + i, x + b.x, y + b.jointY, b.limit})
			}
		}
	}
	return s
}

// sleepers has a drum of 400 boxes that turns above stacks of five, which sleep.
func sleepers(name string, bodies int) scene {
	s := drum(name, 5, 20)
	s.settle = 120
	s.parts = append(s.parts, ground(3100))
	for k := range max(0, bodies-400) {
		s.parts = append(s.parts, crate(1.5*float32(k/5)-3000, 0.5+float32(k%5), 0.5))
	}
	return s
}
