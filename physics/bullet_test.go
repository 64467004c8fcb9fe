package physics_test

import (
	"math"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

func shot(position, velocity physics.Vec2, isBullet bool) physics.BodyDef {
	def := moving(position, velocity)
	def.Bullet = isBullet
	return def
}

// tunnels counts the tries, out of 50 that start a little further away each, in which a body passes through.
func tunnels(try func(offset float32) (passed bool)) (count int) {
	for i := range 50 {
		if try(float32(i) / 30) {
			count++
		}
	}
	return count
}

func wantOnlyBulletsStopped(t *testing.T, try func(offset float32, isBullet bool) (passed bool)) {
	t.Helper()
	plain := tunnels(func(offset float32) bool { return try(offset, false) })
	bullets := tunnels(func(offset float32) bool { return try(offset, true) })
	if t.Logf("%d of 50 plain bodies pass through", plain); plain == 0 || bullets != 0 {
		t.Errorf("%d plain bodies and %d bullets passed through, want some and none", plain, bullets)
	}
}

func TestBulletsPassThroughNoCrate(t *testing.T) {
	for _, crateIsBullet := range []bool{false, true} {
		wantOnlyBulletsStopped(t, func(offset float32, isBullet bool) bool {
			r := inSpace()
			crate := r.add(shot(at(0, 0), at(0, 0), crateIsBullet && isBullet), box(0.5, 0.5), physics.ShapeDef{})
			id := r.add(shot(at(-5-offset, 0), at(100, 0), isBullet), ball(0.05), physics.ShapeDef{Density: 10})
			r.run(30)
			if mass := float64(r.get(id).Mass); isBullet { // they go on together, with the bullet's momentum
				near(t, "the crate's speed", r.get(crate).Velocity.X, 100*mass/(mass+1), 0.01)
			}
			return r.get(id).Position.X > r.get(crate).Position.X
		})
	}
}

func TestBulletsPassThroughNoMovingPlatform(t *testing.T) {
	wantOnlyBulletsStopped(t, func(offset float32, isBullet bool) bool {
		r := onEarth()
		platform := r.add(physics.BodyDef{Type: physics.Kinematic, Velocity: at(0.5, 3)}, box(5, 0.05), physics.ShapeDef{})
		id := r.add(shot(at(0, 20+offset), at(0, 0), isBullet), ball(0.1), physics.ShapeDef{})
		r.run(180)
		return r.get(id).Position.Y < r.get(platform).Position.Y
	})
}

func TestAPaddleStrikesABulletThatSleeps(t *testing.T) {
	wantOnlyBulletsStopped(t, func(offset float32, isBullet bool) bool {
		r := newRig(physics.Config{})
		id := r.add(shot(at(0, 0), at(0, 0), isBullet), ball(0.1), physics.ShapeDef{})
		r.run(40)
		paddle := r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(-3-offset, 0), Velocity: at(60, 0)}, box(0.05, 1), physics.ShapeDef{})
		r.run(20)
		return r.get(id).Position.X < r.get(paddle).Position.X
	})
}

func TestAFlipperStrikesABullet(t *testing.T) {
	wantOnlyBulletsStopped(t, func(offset float32, isBullet bool) bool {
		r := inSpace()
		id := r.add(shot(at(2, 0), at(0, 0), isBullet), ball(0.05), physics.ShapeDef{})
		r.add(physics.BodyDef{Type: physics.Kinematic, Angle: -0.5 - offset/4, AngularVelocity: 20}, box(3, 0.02), physics.ShapeDef{})
		r.run(6)
		return r.get(id).Velocity.Len() < 39 // the flipper moves at 20 · 2 m/s there
	})
}

func TestTwoBulletsMeetHeadOn(t *testing.T) {
	wantOnlyBulletsStopped(t, func(offset float32, isBullet bool) bool {
		r := inSpace()
		a := r.add(shot(at(-5-offset, 0), at(90, 0), isBullet), ball(0.1), physics.ShapeDef{})
		b := r.add(shot(at(5, 0), at(-70, 0), isBullet), ball(0.1), physics.ShapeDef{})
		r.run(20)
		return r.get(a).Position.X > r.get(b).Position.X
	})
}

func TestABulletStopsAtWhatComesFirst(t *testing.T) {
	for _, wallX := range []float32{2, 4} {
		r := inSpace()
		r.fix(physics.Box{HalfWidth: 0.05, HalfHeight: 2, Center: at(wallX, 0)})
		r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(3, 0)}, box(0.05, 2), physics.ShapeDef{})
		for x, kind := range map[float32]physics.BodyType{1: physics.Kinematic, 3.5: physics.Static, 5: physics.Kinematic} {
			r.add(physics.BodyDef{Type: kind, Position: at(x, 0)}, box(0.05, 2), physics.ShapeDef{Sensor: true, Tag: uint64(x)})
		}
		id := r.drop(at(0, 0), ball(0.1))
		check(r.SetVelocity(id, at(400, 0), 0))
		check(r.SetBullet(id, true))
		r.run(1)
		near(t, "the bullet's place", r.get(id).Position.X, math.Min(float64(wallX), 3)-0.15, 0.02)
		var crossed []uint64
		for e := range r.Events() {
			crossed = append(crossed, must(r.Shape(e.ShapeA)).Tag)
		}
		if len(crossed) != 1 || crossed[0] != 1 {
			t.Errorf("it crossed the sensors at %v, want only the one at 1", crossed)
		}
	}
}
