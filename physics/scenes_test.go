package physics_test

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func benchmarkRig() rig {
	return newRig(physics.Config{Gravity: at(0, -gravity), NoSleep: true}).withFloor()
}

func pyramid() (r rig, top physics.BodyID) {
	r = benchmarkRig()
	for i := range 40 {
		for j := range 40 - i {
			top = r.drop(at(float32(2*j+i-39)/2, 0.5+float32(i)), box(0.5, 0.5))
		}
	}
	return r, top
}

func circles() rig {
	r := benchmarkRig()
	r.fix(physics.Box{HalfWidth: 1, HalfHeight: 40, Center: at(-31, 40)})
	r.fix(physics.Box{HalfWidth: 1, HalfHeight: 40, Center: at(31, 40)})
	for k := range 2000 {
		row := k / 50
		r.drop(at(float32(-224+9*(k%50)+2*(row&1))/8, float32(8+9*row)/8), ball(0.5))
	}
	return r
}

func TestPyramidStands(t *testing.T) {
	r, top := pyramid()
	r.run(300)
	if p := r.get(top).Position; !(p.Y > 39.3 && p.X > -0.05 && p.X < 0.05) {
		t.Errorf("the top box is at %v, want above 39.3 and within 0.05 of the middle", p)
	}
	t.Log("the top box is at", r.get(top).Position)
}

func TestNoCircleEscapes(t *testing.T) {
	r := circles()
	r.run(300)
	var top float32
	for id, b := range r.Bodies() {
		if p := b.Position; id != r.ground && !(p.X > -29.55 && p.X < 29.55 && p.Y > 0.45 && p.Y < 45) {
			t.Fatalf("circle %v is at %v", id, p)
		}
		top = max(top, b.Position.Y)
	}
	// The densest packing has 60 to a row, and rows √3/2 apart.
	if top < 28 {
		t.Errorf("the pile is %v high, so its circles have sunk into each other", top)
	}
}

func TestMixedPileComesToRestWithoutOverlap(t *testing.T) {
	r, random := onEarth(), rand.New(rand.NewPCG(1, 1))
	must(r.AddChain(r.ground, physics.Chain{Points: []physics.Vec2{at(-5, 50), at(-5, 2), at(-1, 0), at(1, 0), at(5, 2), at(5, 50)}}, physics.ShapeDef{}))
	for i := range 120 {
		def := moving(at(float32(i%6)*1.4-3.5, 3+float32(i/6)*1.4), at(0, 0))
		def.Angle, def.AngularDamping = between(random, -3, 3), 2
		r.add(def, anyGeometry(random, 0.45), physics.ShapeDef{})
	}
	r.run(1200)
	for id, b := range r.Bodies() {
		if b.Awake || b.Position.Y < 0 {
			t.Fatalf("body %v has not settled in the bowl: %+v", id, b)
		}
		if found := must(r.AppendOverlaps(nil, ball(0.03), b.Center, 0, physics.Query{})); len(found) != 1 && id != r.ground {
			t.Errorf("the center of body %v is in %v", id, found)
		}
	}
}

// A plank under this many boxes has more contacts than there are bits in a mask of colours.
func TestBodyWithVeryManyContacts(t *testing.T) {
	r := onEarth().withFloor()
	r.add(moving(at(0, 0.5), at(0, 0)), box(40, 0.5), physics.ShapeDef{})
	var loads []physics.BodyID
	for i := range 100 {
		loads = append(loads, r.drop(at(float32(i)*0.7-35, 1.5), box(0.25, 0.25)))
	}
	r.run(120)
	for _, id := range loads {
		near(t, "a box's height", r.get(id).Position.Y, 1.25, 0.005)
	}
}

func TestStepsAndQueriesDoNotAllocate(t *testing.T) {
	r, random := benchmarkRig(), rand.New(rand.NewPCG(2, 2))
	must(r.AddShape(r.ground, box(3, 3), physics.ShapeDef{Sensor: true}))
	var ids []physics.BodyID
	for i := range 40 {
		def := shot(at(float32(i%8)-4, 1+float32(i/8)), at(0, -30), i%4 == 0)
		ids = append(ids, r.add(def, anyGeometry(random, 0.4), physics.ShapeDef{Restitution: 0.5, Events: true}))
	}
	must(r.AddJoint(physics.RevoluteJoint{A: ids[0], B: ids[1], Anchor: at(-3.5, 1)}))
	check(r.Configure(physics.Config{Gravity: at(0, -gravity)}))
	start := maps.Collect(r.Bodies())
	var overlaps []physics.Overlap
	play := func() {
		for _, id := range ids {
			check(r.SetTransform(id, start[id].Position, 0))
			check(r.SetVelocity(id, start[id].Velocity, 0))
		}
		r.run(300)
		check(r.ApplyForceAt(ids[0], at(1, 0), at(0, 0)))
		must(r.CastShape(ball(0.2), at(0, 9), at(0, -9), 0, physics.Query{}))
		must(r.NearestToPoint(at(0, 9), 50, physics.Query{}))
		check(r.Move(&physics.Mover{HalfWidth: 0.3, HalfHeight: 0.9, Position: at(0, 9), Velocity: at(9, -900)}, dt))
		must(r.CastRay(at(0, 9), at(0, -9), physics.Query{}))
		overlaps = must(r.AppendOverlaps(overlaps[:0], box(3, r.get(ids[0]).Mass), at(0, 0), 0, physics.Query{}))
	}
	for range 10 { // grows every buffer
		play()
	}
	if n := testing.AllocsPerRun(1, play); n != 0 {
		t.Errorf("300 steps allocated %v times", n)
	}
}

func TestSnapshotIsSmall(t *testing.T) {
	standing, _ := pyramid()
	for bodies, r := range map[int]rig{820: standing, 2000: circles()} {
		r.run(300)
		perBody := heldBytes(reflect.ValueOf(r.World).Elem()) / bodies
		if t.Logf("%d bodies take %d bytes each", bodies, perBody); perBody >= 800 {
			t.Error("that is too many")
		}
	}
}

// heldBytes counts slices up to their capacity, as a snapshot does.
func heldBytes(v reflect.Value) (total int) {
	switch v.Kind() {
	case reflect.Slice:
		return v.Cap() * int(v.Type().Elem().Size())
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Tag.Get("lockstep") != "-" {
				total += heldBytes(v.Field(i))
			}
		}
	}
	return total
}
