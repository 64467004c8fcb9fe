package physics_test

import (
	"testing"

	"github.com/lockstep/lockstep/physics"
)

type tower struct {
	rig
	platform, bottom, top physics.BodyID
}

func TestWhatWakesAnIsland(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(tower)
		wakes bool
	}{
		"nothing":      {func(tower) {}, false},
		"a zero force": {func(s tower) { check(s.ApplyForce(s.bottom, at(0, 0))) }, false},
		"a sensor":     {func(s tower) { must(s.AddShape(s.ground, ball(2), physics.ShapeDef{Sensor: true})) }, false},
		"a near miss":  {func(s tower) { s.drop(at(1.05, 0.5), box(0.5, 0.5)) }, false},
		"a far shape": {func(s tower) {
			must(s.AddShape(s.platform, physics.Circle{Center: at(9, 0), Radius: 1}, physics.ShapeDef{}))
		}, false},
		"Wake":          {func(s tower) { check(s.Wake(s.bottom)) }, true},
		"a force":       {func(s tower) { check(s.ApplyForce(s.bottom, at(1, 0))) }, true},
		"a velocity":    {func(s tower) { check(s.SetVelocity(s.bottom, at(0.1, 0), 0)) }, true},
		"a touch":       {func(s tower) { s.drop(at(1, 0.5), box(0.5, 0.5)) }, true},
		"a new wall":    {func(s tower) { s.fix(physics.Circle{Center: at(1.4, 0.5), Radius: 1}) }, true},
		"a removal":     {func(s tower) { check(s.RemoveBody(s.platform)) }, true},
		"a teleport":    {func(s tower) { check(s.SetTransform(s.platform, at(50, 0), 0)) }, true},
		"a slow lift":   {func(s tower) { check(s.SetVelocity(s.platform, at(0, 0.001), 0)) }, true},
		"a filter":      {func(s tower) { check(s.SetFilter(s.firstShape(s.platform), physics.Filter{Ignore: 1})) }, true},
		"less friction": {func(s tower) { check(s.SetSurface(s.firstShape(s.platform), 0, 0)) }, true},
		"a joint":       {func(s tower) { must(s.AddJoint(physics.WeldJoint{A: s.ground, B: s.bottom})) }, true},
		"gravity":       {func(s tower) { check(s.Configure(physics.Config{})) }, true},
		"gravity scale": {func(s tower) { check(s.SetGravityScale(s.bottom, 2)) }, true},
	} {
		s := tower{rig: onEarth()}
		s.platform = s.add(physics.BodyDef{Type: physics.Kinematic, Position: at(0, -1)}, box(5, 1), physics.ShapeDef{})
		s.bottom = s.drop(at(0, 0.5), box(0.5, 0.5))
		s.drop(at(0, 1.5), box(0.5, 0.5))
		s.top = s.drop(at(0, 2.5), box(0.5, 0.5))
		s.run(60)
		if s.get(s.top).Awake {
			t.Fatal("the tower is awake after a second")
		}
		c.edit(s)
		s.run(1)
		if got := s.get(s.top).Awake; got != c.wakes {
			t.Errorf("after %s, the top's Awake is %v", name, got)
		}
	}
}

func TestWhatStaysAwake(t *testing.T) {
	r := onEarth().withFloor()
	def := moving(at(0, 0.5), at(0, 0))
	def.NoSleep = true
	r.add(def, box(0.5, 0.5), physics.ShapeDef{})
	tied := r.drop(at(0, 1.5), box(0.5, 0.5))
	further := r.drop(at(3, 0.5), box(0.5, 0.5))
	must(r.AddJoint(physics.DistanceJoint{A: tied, B: further, Length: 9, Slack: true}))
	clock := r.drop(at(9, 5), ball(0.5))
	must(r.AddJoint(physics.RevoluteJoint{A: r.ground, B: clock, Anchor: at(9, 5), Motor: physics.Motor{Speed: 0.01, MaxForce: 9}}))
	alone := r.drop(at(-9, 0.5), box(0.5, 0.5))
	r.run(120)
	if a, b, c := r.get(further).Awake, r.get(clock).Awake, r.get(alone).Awake; !a || !b || c {
		t.Errorf("Awake is %v when tied to a sleepless body, %v on a slow motor and %v alone", a, b, c)
	}
}

func TestAStepLooksOnlyAtWhatIsAwake(t *testing.T) {
	var work [2][3]int
	for i, stacks := range []int{0, 40} {
		r := onEarth().withFloor()
		r.add(moving(at(-50, 0.5), at(0.2, 0)), box(0.5, 0.5), slippery())
		for k := range stacks {
			x := float32(2*k - 40)
			low, high := r.drop(at(x, 0.5), box(0.5, 0.5)), r.drop(at(x, 1.5), box(0.5, 0.5))
			must(r.AddJoint(physics.RevoluteJoint{A: low, B: high, Anchor: at(x, 1), Collide: true}))
		}
		r.run(90)
		work[i] = physics.Work(r.World)
	}
	if want := [3]int{1, 1, 0}; work[0] != want || work[1] != want {
		t.Errorf("the work is %v alone and %v beside sleepers, want %v", work[0], work[1], want)
	}
}
