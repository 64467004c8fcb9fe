package physics_test

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

// numbers lists every number in a form.
func numbers(v reflect.Value) (all []reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			all = append(all, numbers(v.Field(i))...)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			all = append(all, numbers(v.Index(i))...)
		}
	case reflect.Float32, reflect.Uint32, reflect.Int32:
		all = append(all, v)
	}
	return all
}

// savedGame has some of everything, in few enough numbers to damage each in turn.
func savedGame() rig {
	r := penned()
	gone := r.drop(at(0, 7), ball(1))
	previous := r.drop(at(-2, 0.4), physics.Capsule{B: at(0.5, 0), Radius: 0.4})
	for i, g := range []physics.Geometry{box(0.5, 0.5), ball(0.5), polygon(0, -0.5, 0.6, 0.5, -0.6, 0.5)} {
		id := r.add(moving(at(0, float32(i)), at(0, -3)), g, physics.ShapeDef{Events: true, Restitution: 0.5})
		must(r.AddJoint([]physics.JointDef{
			physics.PulleyJoint{A: previous, B: id, WheelA: at(0, 5)},
			physics.RevoluteJoint{A: previous, B: id, Limit: &physics.Limit{}, Collide: true},
			physics.PrismaticJoint{A: previous, B: id, Spring: physics.Spring{Hertz: 1}},
		}[i]))
		previous = id
	}
	must(r.AddJoint(physics.DragJoint{A: r.ground, B: r.add(shot(at(2, 2), at(0, 90), true), ball(0.3), physics.ShapeDef{})}))
	r.drop(at(-2, 3), ball(0.3))
	r.run(1)
	check(r.RemoveBody(gone))
	check(r.RemoveShape(r.firstShape(previous)))
	must(r.AddShape(previous, polygon(0, -0.5, 0.6, 0.5, -0.6, 0.5), physics.ShapeDef{}))
	return r
}

func formNumbers(r rig) (form any, all []reflect.Value) {
	_, form = r.reloaded().StateForm()
	return form, numbers(reflect.ValueOf(form).Elem())
}

func setBits(v reflect.Value, bits uint32) {
	switch {
	case v.CanFloat():
		v.SetFloat(float64(math.Float32frombits(bits)))
	case v.CanInt():
		v.SetInt(int64(int32(bits)))
	default:
		v.SetUint(uint64(bits))
	}
}

// loadAndUse wants a form either refused, or able to stand any use.
func loadAndUse(t *testing.T, form any) (loaded bool) {
	r := onEarth()
	before := worlds.Checksum(r.World)
	if err := r.LoadStateForm(form); err != nil {
		if !errors.Is(err, physics.ErrInvalid) || worlds.Checksum(r.World) != before {
			t.Fatalf("the world changed, or the error is of the wrong kind: %v", err)
		}
		return false
	}
	for id := range r.Bodies() {
		must(r.AppendContacts(nil, id))
		_ = maps.Collect(r.Shapes(id))
		_ = maps.Collect(r.Joints())
		must(r.AppendRayHits(nil, at(-5, 0), at(5, 3), physics.Query{}))
		must(r.AppendOverlaps(nil, ball(2), at(0, 1), 0, physics.Query{}))
		r.run(1)
		if added, err := r.AddBody(moving(at(0, 1), at(0, -90))); err == nil {
			_, _ = r.AddShape(added, box(0.2, 0.2), physics.ShapeDef{})
		}
		if id.Index > 2 {
			check(r.RemoveBody(id))
		}
	}
	return true
}

func TestLoadWithEachNumberDamaged(t *testing.T) {
	r := savedGame()
	_, all := formNumbers(r)
	var loaded, refused int
	for i, v := range all {
		values := []uint32{0, 1, 2, 3, 9, math.MaxUint32}
		if v.CanFloat() {
			values = []uint32{0, 1, math.Float32bits(-9e5), math.Float32bits(1e29), math.MaxUint32}
		}
		for _, bits := range values {
			form, numbers := formNumbers(r)
			setBits(numbers[i], bits)
			switch {
			case !loadAndUse(t, form):
				refused++
			case v.CanFloat() && bits == math.MaxUint32:
				t.Errorf("a NaN was accepted as number %d", i)
			default:
				loaded++
			}
		}
	}
	if loaded == 0 || refused == 0 {
		t.Errorf("%d forms loaded and %d were refused", loaded, refused)
	}
}

// FuzzLoad takes six bytes for each change: which number, and its new bits.
func FuzzLoad(f *testing.F) {
	f.Add([]byte{40, 0, 0, 0, 0x70, 0x49, 99, 1, 2, 0, 0, 0})
	r := savedGame()
	f.Fuzz(func(t *testing.T, changes []byte) {
		form, all := formNumbers(r)
		for ; len(changes) >= 6; changes = changes[6:] {
			setBits(all[int(binary.LittleEndian.Uint16(changes))%len(all)], binary.LittleEndian.Uint32(changes[2:]))
		}
		loadAndUse(t, form)
	})
}

// Whatever calls can build must load again, however badly it simulates.
func TestExtremeWorldsStayFiniteAndLoad(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 5))
		extreme := func() float32 { return []float32{0.002, 1, 1, 9e5}[random.IntN(4)] }
		r := newRig(physics.Config{Gravity: at(0, -extreme()), Substeps: 1 + random.Int32N(8)}).withFloor()
		previous := r.ground
		for range 8 {
			def := moving(at(0, extreme()), at(extreme(), 0))
			def.GravityScale, def.Bullet = new(extreme()), random.IntN(2) == 0
			id := must(r.AddBody(def))
			g := []physics.Geometry{ball(extreme()), box(extreme(), extreme()), physics.Capsule{B: at(extreme(), 0), Radius: extreme()}}
			must(r.AddShape(id, g[random.IntN(3)], physics.ShapeDef{
				Density: []float32{1e-6, 1, 1e6}[random.IntN(3)], Friction: new(extreme()), Restitution: 1, Events: true,
				RollingResistance: float32(random.IntN(2)) * extreme(), SurfaceSpeed: float32(random.IntN(2) * 500),
			}))
			check(r.ApplyForceAt(id, at(1e15, 0), at(0, 1e6)))
			check(r.ApplyImpulseAt(id, at(extreme(), 1e15), at(extreme(), 0)))
			_, _ = r.AddJoint([]physics.JointDef{
				physics.WeldJoint{A: previous, B: id, Collide: true},
				physics.PrismaticJoint{A: previous, B: id, Motor: physics.Motor{Speed: extreme(), MaxForce: 1e15}},
				physics.DistanceJoint{A: previous, B: id, Length: extreme(), Spring: physics.Spring{Hertz: extreme()}},
				physics.WheelJoint{A: previous, B: id, Motor: physics.Motor{Speed: extreme(), MaxForce: 1e15}, Collide: true},
				physics.MotorJoint{A: previous, B: id, Velocity: at(extreme(), 0), MaxForce: 1e15},
				physics.DragJoint{A: previous, B: id, Spring: physics.Spring{Hertz: extreme()}},
			}[random.IntN(6)])
			previous = id
		}
		step := []float32{1e-4, dt, 1}[random.IntN(3)]
		for tick := range 20 {
			if err := worlds.Unmarshal(must(worlds.Marshal(r.World)), new(physics.World)); err != nil {
				t.Fatalf("seed %d, tick %d: %v", seed, tick, err)
			}
			check(r.Step(step))
		}
	}
}
