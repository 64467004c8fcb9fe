package physics_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

type sketch []string

func (s *sketch) Draw(part physics.Part, points []physics.Vec2, radius float32) {
	*s = append(*s, fmt.Sprintf("%d %.1f %.1f", part, points, radius))
}

func TestDrawGivesShapesJointsAndContactsInTheWorld(t *testing.T) {
	r := onEarth()
	r.fix(physics.Segment{A: at(1, 1), B: at(9, 1)})
	id := r.drop(at(3, 2), ball(1))
	must(r.AddJoint(physics.DistanceJoint{A: r.ground, B: id, AnchorA: at(3, 5), AnchorB: at(3, 3), Length: 4, Slack: true, Collide: true}))
	r.run(60)
	var got, want sketch
	r.Draw(&got)
	draw := func(part physics.Part, radius float32, points ...physics.Vec2) { want.Draw(part, points, radius) }
	draw(physics.StaticPart, 0, at(1, 1), at(9, 1))
	draw(physics.AsleepPart, 1, at(3, 2))
	draw(physics.SpokePart, 0, at(3, 2), at(4, 2))
	draw(physics.JointPart, 0, at(3, 5), at(3, 3))
	draw(physics.JointPart, 0, at(3, 5))
	draw(physics.JointPart, 0, at(3, 3))
	draw(physics.JointPart, 0, at(3, 2), at(3, 3))
	draw(physics.ContactPart, 0, at(3, 1))
	draw(physics.ContactPart, 0, at(3, 1), at(3, 1.2))
	if !slices.Equal(got, want) {
		t.Errorf("it draws\n%q, want\n%q", got, want)
	}
}
