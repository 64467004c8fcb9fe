package physics_test

import (
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func TestAnExplosionPushesByWidthAndDistance(t *testing.T) {
	r := newRig(physics.Config{})
	disc, plank := r.drop(at(2, 0), ball(0.5)), r.drop(at(0, -2), box(1.5, 0.1))
	fading, beyond := r.drop(at(-4.5, 0), box(0.5, 0.5)), r.drop(at(0, 5.6), ball(0.5))
	spared := r.add(moving(at(1.5, 1.5), at(0, 0)), ball(0.3), physics.ShapeDef{Filter: physics.Filter{Category: 2}})
	r.run(60)
	check(r.Explode(physics.Explosion{Radius: 3, Falloff: 2, Impulse: 10, Filter: physics.Filter{Ignore: 2}}))
	for id, want := range map[physics.BodyID]physics.Vec2{disc: at(10, 0), plank: at(0, -30), fading: at(-5, 0), beyond: {}, spared: {}} {
		b := r.get(id)
		if got := b.Velocity.Scale(b.Mass); got.Dist(want) > 1e-4 || b.Awake != (want != physics.Vec2{}) {
			t.Errorf("the body at %v has momentum %v, want %v; awake is %v", b.Position, got, want, b.Awake)
		}
	}
}

func TestAnExplosionBesideAPlankSpinsIt(t *testing.T) {
	r := inSpace()
	id := r.drop(at(0, 0), box(2, 0.1))
	check(r.Explode(physics.Explosion{Center: at(1, -1), Radius: 3, Impulse: 0.5}))
	near(t, "its angular momentum", r.get(id).AngularVelocity*r.get(id).Inertia, 0.5*4*1, 1e-4)
}
