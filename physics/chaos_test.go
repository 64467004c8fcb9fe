package physics_test

import (
	"math/rand/v2"

	"github.com/lockstep/lockstep/physics"
)

// chaos makes random calls in one region of a world. Its choices depend only on its seed, so it is a value
// that can be copied along with a snapshot.
type chaos struct {
	random rand.PCG
	origin physics.Vec2
	bodies [24]physics.BodyID
	joints [8]physics.JointID
}

func newChaos(seed uint64, origin physics.Vec2) chaos {
	return chaos{random: *rand.NewPCG(seed, 0), origin: origin}
}

// pen builds walls for a region, on the ground body that all regions share.
func (r rig) pen(origin physics.Vec2) {
	points := []physics.Vec2{at(-4, 0.5), at(0, -0.5), at(4, 0.5), at(4, 9), at(-4, 9)}
	for i := range points {
		points[i] = points[i].Add(origin)
	}
	must(r.AddChain(r.ground, physics.Chain{Points: points, Loop: true}, physics.ShapeDef{}))
	must(r.AddShape(r.ground, physics.Box{HalfWidth: 3, HalfHeight: 0.05, Center: origin.Add(at(0, 3))}, physics.ShapeDef{Sensor: true}))
	must(r.AddShape(r.ground, physics.Box{HalfWidth: 1, HalfHeight: 0.05, Center: origin.Add(at(2, 2))}, oneWay()))
}

// edit ignores errors: many of its ids are stale, and that is part of the test.
func (c *chaos) edit(r rig) {
	random := rand.New(&c.random)
	point := func() physics.Vec2 { return c.origin.Add(at(between(random, -3, 3), between(random, 1, 5))) }
	push := func(most float32) physics.Vec2 { return at(between(random, -most, most), between(random, -most, most)) }
	shapeDef := func() physics.ShapeDef {
		sometimes := func(x float32) float32 { return x * float32(random.IntN(8)/7) }
		return physics.ShapeDef{
			Restitution: float32(random.IntN(3)) / 3, Events: random.IntN(2) == 0, Sensor: random.IntN(12) == 0,
			OneWay: at(0, sometimes(1)), SurfaceSpeed: sometimes(sometimes(2)), RollingResistance: sometimes(0.2),
		}
	}
	body, other := &c.bodies[random.IntN(len(c.bodies))], c.bodies[random.IntN(len(c.bodies))]
	joint := &c.joints[random.IntN(len(c.joints))]
	switch random.IntN(22) {
	default:
		_ = r.RemoveBody(*body)
		def := moving(point(), push(20))
		def.AngularDamping, def.Bullet = 2, random.IntN(4) == 0
		*body = r.add(def, anyGeometry(random, 0.6), shapeDef())
	case 0:
		_, _ = r.AddShape(*body, physics.Circle{Center: push(0.5), Radius: 0.2}, shapeDef())
	case 1:
		_ = r.RemoveShape(r.firstShape(*body))
	case 2:
		_ = r.SetTransform(*body, point(), between(random, -3, 3))
	case 3:
		_ = r.SetType(*body, physics.BodyType(random.IntN(3)))
		_ = r.SetVelocity(*body, at(0, 0), float32(random.IntN(2)))
	case 4:
		_ = r.ApplyImpulseAt(*body, push(3), point())
		_ = r.ApplyForce(other, push(9))
	case 5:
		_ = r.SetFilter(r.firstShape(*body), physics.Filter{Group: int32(random.IntN(3) - 1)})
	case 6:
		_ = r.RemoveJoint(*joint)
		_ = r.RemoveBody(other)
	case 11:
		_ = r.DropThrough(*body)
		_ = r.SetBullet(other, true)
		_ = r.SetTarget(*joint, point())
	case 12:
		_ = r.Explode(physics.Explosion{Center: point(), Radius: 0.5, Falloff: 0.5, Impulse: 2})
	case 7, 8, 9, 10:
		_ = r.RemoveJoint(*joint)
		if random.IntN(4) == 0 {
			other = r.ground
		}
		state, _ := r.Body(*body)
		a, b, p := *body, other, state.Position
		*joint, _ = r.AddJoint([...]physics.JointDef{
			physics.DistanceJoint{A: a, B: b, AnchorA: p, AnchorB: point(), Slack: true, Collide: true},
			physics.RevoluteJoint{A: a, B: b, Anchor: p, Limit: &physics.Limit{Lower: -1, Upper: 1}, Collide: true},
			physics.PrismaticJoint{A: a, B: b, Anchor: p, Limit: &physics.Limit{Upper: 1}, Motor: physics.Motor{MaxForce: 1}, Collide: true},
			physics.WeldJoint{A: a, B: b, Anchor: p, Collide: b == r.ground},
			physics.PulleyJoint{A: a, B: b, AnchorA: p, AnchorB: point(), WheelA: point(), WheelB: point(), Collide: true},
			physics.WheelJoint{A: a, B: b, Anchor: p, Limit: &physics.Limit{Upper: 1}, Motor: physics.Motor{MaxForce: 1}, Collide: true},
			physics.MotorJoint{A: a, B: b, MaxForce: 1, Turn: physics.Motor{MaxForce: 1}, Collide: true},
			physics.DragJoint{A: b, B: a, Anchor: p, MaxForce: 20},
		}[random.IntN(8)])
	}
}

// tick edits busily and then leaves a lull, in which things fall asleep, and then edits now and then.
func (c *chaos) tick(r rig, number int) {
	if phase := number % 400; phase < 80 || phase > 300 && phase%10 == 0 {
		c.edit(r)
	}
}
