package physics_test

import (
	"fmt"
	"math"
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

// shafts keeps the first line of each arrow, which runs from its tail to its tip.
type shafts struct {
	part  physics.Part
	lines int
	found [][2]physics.Vec2
}

func (s *shafts) Draw(part physics.Part, points []physics.Vec2, _ float32) {
	if part != s.part {
		return
	}
	if s.lines%3 == 0 {
		s.found = append(s.found, [2]physics.Vec2(points))
	}
	s.lines++
}

func TestDrawShowsWhichWaySurfacesWork(t *testing.T) {
	r := onEarth()
	// The body is turned so that its +Y is the world's -X.
	r.add(physics.BodyDef{Position: at(5, 0), Angle: math.Pi / 2}, box(2, 1), physics.ShapeDef{OneWay: at(0, 1)})
	must(r.AddShape(r.ground, physics.Segment{A: at(0, 3), B: at(2, 3)}, physics.ShapeDef{SurfaceSpeed: -2}))
	must(r.AddShape(r.ground, box(2, 1), physics.ShapeDef{SurfaceSpeed: 1}))
	for part, want := range map[physics.Part][][2]physics.Vec2{
		physics.OneWayPart: {{at(4, 0), at(3.6, 0)}},
		physics.ConveyorPart: {
			{at(1.2, 3.1), at(0.8, 3.1)},
			{at(0.2, -1.1), at(-0.2, -1.1)}, {at(2.1, 0.2), at(2.1, -0.2)}, {at(-0.2, 1.1), at(0.2, 1.1)}, {at(-2.1, -0.2), at(-2.1, 0.2)},
		},
	} {
		got := shafts{part: part}
		r.Draw(&got)
		if !slices.EqualFunc(got.found, want, func(a, b [2]physics.Vec2) bool { return a[0].Dist(b[0])+a[1].Dist(b[1]) < 1e-4 }) {
			t.Errorf("the arrows of part %d are %v, want %v", part, got.found, want)
		}
	}
}
