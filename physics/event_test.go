package physics_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func (r rig) eventsOver(steps int) (events []physics.Event, kinds []physics.EventKind) {
	for range steps {
		r.run(1)
		for e := range r.Events() {
			events, kinds = append(events, e), append(kinds, e.Kind)
		}
	}
	return events, kinds
}

func wantKinds(t *testing.T, got []physics.EventKind, want ...physics.EventKind) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("the events are %v, want %v", got, want)
	}
}

func TestBounceEvents(t *testing.T) {
	r := inSpace().withFloor()
	id := r.add(moving(at(2, 1), at(0, -3)), ball(0.5), physics.ShapeDef{Restitution: 0.5, Events: true})
	events, kinds := r.eventsOver(60)
	wantKinds(t, kinds, physics.Begin, physics.Hit, physics.End)
	hit := events[1]
	if hit.BodyA != r.ground || hit.BodyB != id || hit.ShapeB != r.firstShape(id) || hit.Sensor || hit.Normal != at(0, 1) {
		t.Errorf("the hit is %+v", hit)
	}
	near(t, "the point's error", hit.Point.Dist(at(2, 0)), 0, 0.03)
	near(t, "the speed", hit.Speed, 3, 1e-4)
	near(t, "the impulse", hit.Impulse, math.Pi/4*4.5, 0.02)
}

func TestNearMissMakesNoEvent(t *testing.T) {
	r := inSpace()
	r.fix(box(1, 1))
	r.add(moving(at(-3, 1.51), at(2, 0)), ball(0.5), physics.ShapeDef{Events: true})
	_, kinds := r.eventsOver(180)
	wantKinds(t, kinds)
}

func TestRestingContactEndsOnRemoval(t *testing.T) {
	r := onEarth().withFloor()
	id := r.add(moving(at(0, 0.52), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Events: true})
	_, kinds := r.eventsOver(120)
	wantKinds(t, kinds, physics.Begin)
	if contacts := must(r.AppendContacts(nil, id)); len(contacts) != 1 || contacts[0].BodyA != r.ground {
		t.Errorf("the sleeping box's contacts are %+v", contacts)
	}
	check(r.RemoveBody(id))
	r.drop(at(0, 9), ball(1)) // takes its slot
	events, kinds := r.eventsOver(5)
	wantKinds(t, kinds, physics.End)
	if events[0].BodyB != id {
		t.Errorf("the event names %v, want the removed %v", events[0].BodyB, id)
	}
}

func TestSensor(t *testing.T) {
	for _, kind := range []physics.BodyType{physics.Dynamic, physics.Kinematic} {
		r := inSpace()
		visitor := r.add(physics.BodyDef{Type: kind, Position: at(-3.01, 0), Velocity: at(3, 0)}, ball(0.5), physics.ShapeDef{})
		must(r.AddShape(visitor, ball(2), physics.ShapeDef{Sensor: true, Filter: physics.Filter{Ignore: 2}}))
		zone := must(r.AddShape(r.ground, box(1, 1), physics.ShapeDef{Sensor: true}))
		_, kinds := r.eventsOver(31)
		wantKinds(t, kinds)
		events, kinds := r.eventsOver(1)
		wantKinds(t, kinds, physics.Begin)
		if e := events[0]; !e.Sensor || e.ShapeA != zone || e.BodyB != visitor {
			t.Errorf("the event is %+v", e)
		}
		_, kinds = r.eventsOver(90)
		wantKinds(t, kinds, physics.End)
		near(t, "the visitor's speed", r.get(visitor).Velocity.X, 3, 0)
	}
}

func TestFilters(t *testing.T) {
	type filter = physics.Filter
	for _, c := range []struct {
		floor, ball filter
		collide     bool
	}{
		{filter{}, filter{}, true},
		{filter{Category: 2}, filter{Category: 4, Ignore: 5}, true},
		{filter{Category: 6}, filter{Ignore: 2}, false},
		{filter{Ignore: 1}, filter{}, false},
		{filter{Group: -3}, filter{Group: -3}, false},
		{filter{Group: -3}, filter{Group: -2}, true},
		{filter{Group: 3, Ignore: 1}, filter{Group: 3}, true},
	} {
		r := onEarth()
		must(r.AddShape(r.ground, box(5, 1), physics.ShapeDef{Filter: c.floor}))
		id := r.add(moving(at(0, 2), at(0, 0)), ball(0.5), physics.ShapeDef{Filter: c.ball})
		hit := must(r.CastRay(at(3, 5), at(3, 0), physics.Query{Filter: c.ball})).Hit
		r.run(60)
		if held := r.get(id).Position.Y > 1; held != c.collide || hit != c.collide {
			t.Errorf("%+v: the floor held the ball: %v; and stopped a ray: %v", c, held, hit)
		}
	}
}

func TestFastBodyTripsOnlyTheSensorsThatItReaches(t *testing.T) {
	r := inSpace()
	zone := func(x float32) physics.ShapeID {
		return must(r.AddShape(r.ground, physics.Box{HalfWidth: 0.02, HalfHeight: 1, Center: at(x, 0)}, physics.ShapeDef{Sensor: true}))
	}
	before := zone(1)
	zone(3)
	r.fix(physics.Box{HalfWidth: 0.1, HalfHeight: 1, Center: at(2, 0)})
	r.add(moving(at(0, 0), at(300, 0)), ball(0.05), physics.ShapeDef{})
	events, kinds := r.eventsOver(10)
	wantKinds(t, kinds, physics.Begin, physics.End)
	if events[0].ShapeA != before {
		t.Errorf("the event is %+v", events[0])
	}
}

// The stored form lists every contact in order, so it is a second opinion on the lists that a body's are found by.
func TestAppendContactsAgreesWithTheStoredContacts(t *testing.T) {
	r, c, seen := penned(), newChaos(1, at(0, 0)), 0
	for range 400 {
		r.run(1)
		c.edit(r)
		want := map[uint32][][2]uint32{}
		_, form := r.StateForm()
		for _, stored := range reflect.ValueOf(form).Elem().FieldByName("Contacts").Seq2() {
			field := func(name string) uint32 { return uint32(stored.FieldByName(name).Uint()) }
			for _, body := range []uint32{field("BodyA"), field("BodyB")} {
				if a, b := field("ShapeA"), field("ShapeB"); field("Touching") == 1 {
					want[body] = append(want[body], [2]uint32{min(a, b), max(a, b)})
				}
			}
		}
		for id := range r.Bodies() {
			var got [][2]uint32
			for _, c := range must(r.AppendContacts(nil, id)) {
				got = append(got, [2]uint32{min(c.ShapeA.Index, c.ShapeB.Index), max(c.ShapeA.Index, c.ShapeB.Index)})
			}
			if seen += len(got); !reflect.DeepEqual(got, want[id.Index]) {
				t.Fatalf("body %v has the contacts %v, want %v", id, got, want[id.Index])
			}
		}
	}
	if seen < 1000 {
		t.Errorf("only %d contacts were seen", seen)
	}
}
