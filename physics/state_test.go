package physics_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lockstep/lockstep/physics"
	"github.com/lockstep/lockstep/state"
)

var worlds = must(state.NewSchema[physics.World]())

func save(w *physics.World) *state.Snapshot {
	snapshot := new(state.Snapshot)
	worlds.Save(w, snapshot)
	return snapshot
}

func (r rig) reloaded() rig {
	loaded := rig{new(physics.World), r.ground}
	check(worlds.Unmarshal(must(worlds.Marshal(r.World)), loaded.World))
	return loaded
}

func penned() rig {
	r := onEarth()
	r.pen(at(0, 0))
	return r
}

func wantSame(t *testing.T, seed uint64, tick int, a, b rig) {
	t.Helper()
	if worlds.Checksum(a.World) != worlds.Checksum(b.World) {
		t.Fatalf("seed %d, tick %d:\n%v", seed, tick, worlds.Diff(a.World, b.World, 5))
	}
}

// A load rebuilds the trees, the pairs and the free lists, so this shows that their history reaches no result.
func TestLoadingAtAnyMomentChangesNothing(t *testing.T) {
	for seed := range uint64(6) {
		plain, loaded := penned(), penned()
		a, b := newChaos(seed, at(0, 0)), newChaos(seed, at(0, 0))
		for tick := range 800 {
			a.tick(plain, tick)
			b.tick(loaded, tick)
			if tick%2 == 0 {
				loaded = loaded.reloaded() // between an edit and its step
			}
			plain.run(1)
			loaded.run(1)
			wantSame(t, seed, tick, plain, loaded)
			if tick%3 == 0 {
				loaded = loaded.reloaded()
			}
		}
	}
}

func TestRollbackChangesNothing(t *testing.T) {
	for seed := range uint64(6) {
		plain, rolled := penned(), penned()
		bystander, _ := pyramid()
		bystander.run(1)
		a, b, mistaken := newChaos(seed, at(0, 0)), newChaos(seed, at(0, 0)), newChaos(seed+100, at(0, 0))
		for tick := range 500 {
			snapshot := save(rolled.World)
			mistaken.bodies, mistaken.joints = b.bodies, b.joints
			for range tick % 4 {
				mistaken.edit(rolled)
				rolled.run(1)
			}
			snapshot.Restore()
			if tick%50 == 0 {
				physics.SwapScratch(rolled.World, bystander.World)
			}
			a.tick(plain, tick)
			b.tick(rolled, tick)
			plain.run(1)
			rolled.run(1)
			wantSame(t, seed, tick, plain, rolled)
		}
	}
}

func TestZeroWorld(t *testing.T) {
	r := rig{World: new(physics.World)}
	wantSame(t, 0, 0, r, r.reloaded())
	r.run(1)
	wall := r.add(physics.BodyDef{}, ball(1), physics.ShapeDef{})
	id := r.add(moving(at(-3, 0), at(2, 0)), ball(1), physics.ShapeDef{})
	r.run(60)
	near(t, "the distance to a static ball", r.get(id).Position.Dist(r.get(wall).Position), 2, 0.005)
	if unseen := worlds.Audit(r.World); len(unseen) > 1 {
		t.Errorf("more than the scratch memory is unseen: %v", unseen)
	}
}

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

// FuzzLoad damages numbers in a form. A world that loads all the same must stand any use.
func FuzzLoad(f *testing.F) {
	for seed := range uint64(1500) {
		f.Add(seed, uint8(seed%3), uint32(seed%40))
	}
	original, editor := penned(), newChaos(1, at(0, 0))
	for tick := range 79 {
		original.run(1)
		editor.tick(original, tick)
	}
	floats := []float64{0, -1, 1e-40, 1e-9, 1, 999999, -999999, 9e10, 1e29, 3e38, math.Inf(1), math.NaN()}
	f.Fuzz(func(t *testing.T, seed uint64, more uint8, bits uint32) {
		random := rand.New(rand.NewPCG(seed, 0))
		_, form := original.reloaded().StateForm()
		all := numbers(reflect.ValueOf(form).Elem())
		for range 1 + more%8 {
			switch v := all[random.IntN(len(all))]; {
			case v.CanFloat() && bits > 1<<16:
				v.SetFloat(float64(math.Float32frombits(bits)))
			case v.CanFloat():
				v.SetFloat(floats[random.IntN(len(floats))])
			case v.CanInt():
				v.SetInt(int64(int32(bits)))
			default:
				v.SetUint(uint64(bits >> random.IntN(5)))
			}
		}
		r := penned()
		before := worlds.Checksum(r.World)
		if err := r.LoadStateForm(form); err != nil {
			if !errors.Is(err, physics.ErrInvalid) || worlds.Checksum(r.World) != before {
				t.Fatalf("the world changed, or the error is of the wrong kind: %v", err)
			}
			return
		}
		c := editor
		for range 4 {
			r.run(1)
			must(r.AppendRayHits(nil, at(-5, 0), at(5, 3), physics.Query{}))
			must(r.AppendOverlaps(nil, ball(2), at(0, 1), 0, physics.Query{}))
			_ = maps.Collect(r.Joints())
			if _, err := r.AddBody(physics.BodyDef{}); err == nil && bits < 1<<16 {
				c.edit(r)
			}
		}
		for id := range r.Bodies() {
			check(r.RemoveBody(id))
		}
		r.run(1)
	})
}

// Whatever calls can build must load again, however badly it simulates.
func TestExtremeWorldsStayFiniteAndLoad(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 5))
		extreme := func() float32 { return []float32{0.002, 1, 1, 9e5}[random.IntN(4)] }
		r := newRig(physics.Settings{Gravity: at(0, -extreme()), Substeps: 1 + random.Int32N(8)}).withFloor()
		previous := r.ground
		for range 8 {
			def := moving(at(0, extreme()), at(extreme(), 0))
			def.GravityScale = new(extreme())
			id := must(r.AddBody(def))
			g := []physics.Geometry{ball(extreme()), box(extreme(), extreme()), physics.Capsule{B: at(extreme(), 0), Radius: extreme()}}
			must(r.AddShape(id, g[random.IntN(3)], physics.ShapeDef{
				Density: []float32{1e-6, 1, 1e6}[random.IntN(3)], Friction: new(extreme()), Restitution: 1, Events: true,
			}))
			check(r.ApplyForceAt(id, at(1e15, 0), at(0, 1e6)))
			check(r.ApplyImpulseAt(id, at(extreme(), 1e15), at(extreme(), 0)))
			_, _ = r.AddJoint([]physics.JointDef{
				physics.WeldJoint{A: previous, B: id, Collide: true},
				physics.PrismaticJoint{A: previous, B: id, Motor: physics.Motor{Speed: extreme(), MaxForce: 1e15}},
				physics.DistanceJoint{A: previous, B: id, Length: extreme(), Spring: physics.Spring{Hertz: extreme()}},
			}[random.IntN(3)])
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
