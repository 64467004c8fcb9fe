package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lockstep/lockstep/physics"
)

const skin = 0.01

// standing returns a mover of 0.6 by 1.8 m with its feet at a point.
func standing(x, y float32) *physics.Mover {
	return &physics.Mover{HalfWidth: 0.3, HalfHeight: 0.9, StepHeight: 0.3, Position: at(x, y+0.9+skin)}
}

func feet(m *physics.Mover) float32 { return m.Position.Y - m.HalfHeight - skin }

// walk returns the number of ticks that the mover ended off the ground.
func (r rig) walk(m *physics.Mover, speed float32, ticks int) (airborne int) {
	for range ticks {
		r.run(1)
		m.Velocity = at(speed, m.Velocity.Y-gravity*dt)
		if check(r.Move(m, dt)); !m.Ground.Hit {
			airborne++
		}
	}
	return airborne
}

func (r rig) block(left, right, bottom, top float32) physics.ShapeID {
	return r.fix(physics.Box{HalfWidth: (right - left) / 2, HalfHeight: (top - bottom) / 2, Center: at((left+right)/2, (bottom+top)/2)})
}

func TestMoverReportsGroundWallAndCeiling(t *testing.T) {
	r, m := onEarth(), standing(0, 0)
	floor, wall, roof := r.block(-9, 9, -1, 0), r.block(2, 3, 0, 9), r.block(-9, 2, 2.5, 3)
	r.walk(m, 5, 60)
	near(t, "its place at the wall", m.Position.X, 2-0.3-skin, 0.001)
	if m.Ground.Shape != floor || m.Wall.Shape != wall || m.Wall.Normal != at(-1, 0) || m.Ceiling.Hit || m.Velocity != at(0, 0) {
		t.Errorf("at the wall it is %+v", m)
	}
	m.Velocity.Y = 20
	r.walk(m, 5, 3)
	near(t, "its height after sliding up the wall", m.Position.Y, 2.5-0.9-skin, 0.001)
	if m.Ground.Hit || m.Wall.Shape != wall || m.Ceiling.Shape != roof || m.Velocity.Y > 0 {
		t.Errorf("at the roof it is %+v", m)
	}
}

func TestMoverCrossesSeamsAtFullSpeed(t *testing.T) {
	r, m := onEarth(), standing(0, 0)
	for i := range 40 {
		r.block(float32(i)/2-1, float32(i)/2-0.5, -1, 0)
		r.block(12, 13, float32(i)/2, float32(i)/2+0.5)
	}
	for range 200 {
		if r.walk(m, 3, 1) > 0 || m.Wall.Hit {
			t.Fatalf("it caught on a seam: %+v", m)
		}
	}
	near(t, "the distance walked", m.Position.X, 10, 0.001)
	m = standing(11.6, 15)
	if r.walk(m, 3, 60) != 60 || !m.Wall.Hit {
		t.Errorf("it caught on the wall: %+v", m)
	}
	near(t, "its speed of falling along a wall", m.Velocity.Y, -gravity, 0.001)
}

func TestMoverClimbsStepsUpToItsLimit(t *testing.T) {
	for _, speed := range []float32{0.2, 3, 12} {
		for height, want := range map[float32]float64{0.1: 0.4, 0.3: 1.2, 0.32: 0} {
			r, m := onEarth().withFloor(), standing(0, 0)
			for i := range 4 {
				r.block(1+float32(i)/2, 20, 0, float32(i+1)*height)
			}
			ticks := int(4 / speed * 60)
			airborne := r.walk(m, speed, ticks)
			near(t, "the height climbed", feet(m), want, 0.001)
			airborne += r.walk(m, -speed, ticks)
			if near(t, "the height after going back", feet(m), 0, 0.001); airborne > 0 {
				t.Errorf("at %v m/s on steps of %v, it was in the air for %d ticks", speed, height, airborne)
			}
		}
	}
}

func TestMoverClimbsSlopesUpToItsLimit(t *testing.T) {
	for _, degrees := range []float64{10, 30, 40, 41, 70} {
		r, m := onEarth(), standing(-1.3, 0)
		m.MaxSlope = 40 * math.Pi / 180
		rise := math.Tan(degrees * math.Pi / 180)
		must(r.AddChain(r.ground, physics.Chain{Points: []physics.Vec2{at(-20, 0), at(0, 0), at(20, float32(20*rise))}}, physics.ShapeDef{}))
		airborne := r.walk(m, 6, 60)
		if degrees > 40 {
			near(t, "the height on too steep a slope", feet(m), 0, 0.001)
			m.Velocity.Y = 4
			r.walk(m, 6, 180)
			near(t, "the height after jumping at it", feet(m), 0, 0.001)
			continue
		}
		near(t, "the height climbed", feet(m), 5*rise, 0.005)
		m.StepHeight = 0
		if airborne += r.walk(m, 0, 60); airborne > 0 {
			t.Errorf("at %v° it was in the air for %d ticks", degrees, airborne)
		}
		near(t, "its place after standing there", m.Position.X, 4.7, 0.001)
		if airborne = r.walk(m, -20, 30); airborne > 0 {
			t.Errorf("running down %v°, it was in the air for %d ticks", degrees, airborne)
		}
	}
}

func TestMoverStandsBetweenTwoSteepSlopes(t *testing.T) {
	r, m := onEarth(), standing(0.5, 4)
	must(r.AddChain(r.ground, physics.Chain{Points: []physics.Vec2{at(-3, 9), at(0, 0), at(3, 9)}}, physics.ShapeDef{}))
	if r.walk(m, 0, 90); r.walk(m, 0, 30) > 0 {
		t.Errorf("it cannot jump out: %+v", m)
	}
	near(t, "its height", feet(m), 0.3*3, 0.03)
}

func TestMoverRidesPlatformsAndConveyors(t *testing.T) {
	for _, velocity := range []physics.Vec2{at(3, 0), at(-2, 8), at(1, -15)} {
		for _, def := range []physics.ShapeDef{{}, oneWay(), {SurfaceSpeed: 1.5}} {
			r, m := onEarth(), standing(0, 0)
			platform := r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(0, -0.1)}, box(4, 0.1), def)
			r.walk(m, 0, 1)
			check(r.SetVelocity(platform, velocity, 0))
			if r.walk(m, 1, 60) > 0 {
				t.Errorf("it left a platform that moves at %v", velocity)
			}
			near(t, "its X", m.Position.X, float64(velocity.X+1+def.SurfaceSpeed), 0.002)
			near(t, "its Y", feet(m), float64(velocity.Y), 0.002)
		}
	}
}

func TestMoverFollowsAnimatedGroundButNoTeleport(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	r.walk(m, 0, 1)
	for i := range 10 {
		check(r.SetTransform(r.ground, at(float32(i+1)/10, 0), 0))
		r.walk(m, 0, 1)
	}
	near(t, "its place after ten small moves", m.Position.X, 1, 1e-4)
	check(r.SetTransform(r.ground, at(6, 0), 0))
	if r.walk(m, 0, 1) > 0 {
		t.Error("it has lost the floor, which is still under it")
	}
	near(t, "its place after a teleport", m.Position.X, 1, 1e-4)
	check(r.SetTransform(r.ground, at(200, 50), 0))
	if r.walk(m, 0, 1) != 1 || m.Position.Dist(at(1, 0.9+skin)) > 0.01 {
		t.Errorf("it does not start to fall where it stood: %+v", m)
	}
}

func TestMoverRidesGroundThatIsFasterThanATeleport(t *testing.T) {
	r, m := onEarth(), standing(0, 0)
	platform := r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(0, -0.1)}, box(1, 0.1), physics.ShapeDef{})
	r.walk(m, 0, 1)
	check(r.SetVelocity(platform, at(120, 0), 0))
	r.walk(m, 0, 30)
	near(t, "its place", m.Position.X, 60, 0.002)
}

func TestMoverLandsOnARisingOneWayPlatform(t *testing.T) {
	r, m := onEarth(), standing(0, 3)
	platform := r.add(physics.BodyDef{Type: physics.Kinematic, Velocity: at(0, 9)}, physics.Segment{A: at(-2, 0), B: at(2, 0)}, oneWay())
	r.walk(m, 0, 60)
	near(t, "its height", feet(m), float64(r.get(platform).Position.Y), 0.002)
}

func TestMoverJumpsAndDropsThroughOneWayPlatforms(t *testing.T) {
	for _, ledge := range ledges(3) {
		r, m := onEarth().withFloor(), standing(0, 0)
		must(r.AddShape(r.ground, ledge, oneWay()))
		for _, jump := range [][2]float64{{2.45, 0}, {2.95, 0}, {3.3, 3}} {
			m.Velocity.Y = float32(math.Sqrt(2*gravity*jump[0]) + gravity*dt/2)
			r.walk(m, 0, 120)
			near(t, "where a jump ends", feet(m), jump[1], 0.001)
		}
		m.Drop = true
		r.walk(m, 0, 1)
		m.Drop = false
		r.walk(m, 0, 60)
		near(t, "where a drop ends", feet(m), 0, 0.001)
	}
}

// A crate moves if the push is more than its friction, μmg = 6 N for each kilogram. It lags by the tick in which
// the mover meets it, and by v²/2a.
func TestMoverPushesWhatItIsStrongEnoughFor(t *testing.T) {
	for density, want := range map[float32]float64{1: 2*(3-dt) - 2*2/(2*44.0), 10: 0} {
		r, m := onEarth().withFloor(), standing(-0.82, 0)
		m.PushForce = 50
		m.Body = r.add(physics.BodyDef{Type: physics.Kinematic, Position: m.Position}, box(0.3, 0.9), physics.ShapeDef{})
		crate := r.add(moving(at(0, 0.5), at(0, 0)), box(0.5, 0.5), physics.ShapeDef{Density: density})
		r.walk(m, 2, 180)
		near(t, "how far the crate went", r.get(crate).Position.X, want, 0.001+want/500)
		if r.get(m.Body).Position != m.Position {
			t.Error("the mover's body has not followed it")
		}
	}
}

func TestAWallWinsAgainstACrusher(t *testing.T) {
	r, m := onEarth().withFloor(), standing(0, 0)
	r.block(2, 3, 0, 9)
	r.add(physics.BodyDef{Type: physics.Kinematic, Position: at(-2, 2), Velocity: at(2, 0)}, box(1, 2), physics.ShapeDef{})
	r.walk(m, 0, 60)
	if near(t, "its place when pushed", m.Position.X, 1.3+skin, 0.001); m.Crushed {
		t.Error("it is crushed too soon")
	}
	r.walk(m, 0, 18)
	if near(t, "its place when crushed", m.Position.X, 1.7-skin, skin); !m.Crushed {
		t.Error("it is not crushed")
	}
}

func TestMoverWithYDown(t *testing.T) {
	r := onEarth()
	r.block(-9, 9, 5, 6)
	r.block(1, 9, 4.8, 5)
	m := physics.Mover{HalfWidth: 0.3, HalfHeight: 0.9, Up: at(0, -1), StepHeight: 0.3}
	for tick := range 120 {
		m.Velocity = at(float32(tick/60*3), m.Velocity.Y+gravity*dt)
		check(r.Move(&m, dt))
	}
	if m.Position.Dist(at(3, 4.8-0.9-skin)) > 2*skin || m.Ground.Normal != at(0, -1) {
		t.Errorf("it is %+v", m)
	}
}

// cave returns the points of a jagged loop around the origin.
func cave(random *rand.Rand) (points []physics.Vec2) {
	for i := range 40 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 20)
		points = append(points, at(float32(cos), float32(sin)).Scale(between(random, 6, 10)))
	}
	return points
}

// encloses counts the edges that a ray from p crosses.
func encloses(loop []physics.Vec2, p physics.Vec2) (inside bool) {
	for i, a := range loop {
		if b := loop[(i+1)%len(loop)]; (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

func TestMoverNeverEndsInsideAWall(t *testing.T) {
	const moves = 2 // the category of all but the walls
	var touches, crushes int
	for seed := range uint64(100) {
		random, r := rand.New(rand.NewPCG(seed, 6)), onEarth()
		loop := cave(random)
		must(r.AddChain(r.ground, physics.Chain{Points: loop, Loop: true}, physics.ShapeDef{}))
		for i := range 30 {
			def := physics.BodyDef{Position: at(between(random, -8, 8), between(random, -8, 8)), Angle: float32(random.IntN(2)) * between(random, -3, 3)}
			shape := physics.ShapeDef{SurfaceSpeed: float32(random.IntN(2) * 5)}
			if i%3 == 0 {
				def.Type, def.Velocity, def.AngularVelocity = physics.BodyType(1+i%2), def.Position.Scale(-0.2), between(random, -2, 2)
				shape.Filter.Category = moves
			}
			if def.Position.Len() > 2.5 {
				r.add(def, anyGeometry(random, 1.2), shape)
			}
		}
		m := physics.Mover{
			HalfWidth: between(random, 0.1, 0.5), HalfHeight: between(random, 0.1, 0.9), StepHeight: between(random, 0, 0.6),
			MaxSlope: between(random, 0.2, 1.3), PushForce: 50,
		}
		var speed float32
		for tick := range 600 {
			if random.IntN(20) == 0 {
				most := []float32{1, 8, 300}[random.IntN(3)]
				speed, m.Velocity.Y = between(random, -most, most), float32(random.IntN(2))*between(random, -most, most)
			}
			r.walk(&m, speed, 1)
			inside := must(r.AppendOverlaps(nil, box(m.HalfWidth, m.HalfHeight), m.Position, 0, physics.Query{Filter: physics.Filter{Ignore: moves}}))
			if len(inside) > 0 || !encloses(loop, m.Position) {
				t.Fatalf("seed %d, tick %d: the mover is outside the cave, or in %v: %+v", seed, tick, inside, m)
			}
			if m.Wall.Hit {
				touches++
			}
			if m.Crushed {
				crushes++
			}
		}
	}
	if t.Logf("%d ticks at a wall, and %d crushed", touches, crushes); touches < 5000 || crushes == 0 {
		t.Error("the caves are too easy")
	}
}
