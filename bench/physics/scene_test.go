// Package physics_test times Lockstep's physics beside ByteArena's port of Box2D.
package physics_test

const (
	steps    = 300
	timeStep = 1.0 / 60
	gravity  = -10
	friction = 0.6
)

// A part is a body with one shape: a box, or a circle if it has a radius.
type part struct {
	x, y                  float64
	halfWidth, halfHeight float64
	radius                float64
	dynamic               bool
}

type scene struct {
	name  string
	parts []part
}

func scenes() []scene {
	ground := part{y: -1, halfWidth: 60, halfHeight: 1}

	pyramid := []part{ground}
	for i := range 40 {
		for j := range 40 - i {
			x, y := float64(j)+0.5*float64(i)-19.5, 0.5+float64(i)
			pyramid = append(pyramid, part{x: x, y: y, halfWidth: 0.5, halfHeight: 0.5, dynamic: true})
		}
	}

	circles := []part{ground, {x: -31, y: 40, halfWidth: 1, halfHeight: 40}, {x: 31, y: 40, halfWidth: 1, halfHeight: 40}}
	for k := range 2000 {
		row := k / 50
		x, y := -28+1.125*float64(k%50)+0.25*float64(row&1), 1+1.125*float64(row)
		circles = append(circles, part{x: x, y: y, radius: 0.5, dynamic: true})
	}
	return []scene{{"pyramid", pyramid}, {"circles", circles}}
}
