package physics_test

import (
	"fmt"
	"testing"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

// walkway is a one-way surface through the origin, made of pieces.
type walkway struct {
	tiles        bool // rather than a chain
	piece, angle float32
}

func walkways() (all []walkway) {
	for _, piece := range []float32{0.125, 1, 64} {
		for _, angle := range []float32{0, 0.2, 0.6} {
			all = append(all, walkway{false, piece, angle}, walkway{true, piece, angle})
		}
	}
	return all
}

// build puts it at a depth below the origin, measured along its normal.
func (way walkway) build(r rig, depth float32) {
	body := must(r.AddBody(physics.BodyDef{Angle: way.angle}))
	def := oneWay()
	def.Friction = new(float32(0))
	points := []physics.Vec2{at(-32, -depth)}
	for x := float32(-32); x < 32; x += way.piece {
		points = append(points, at(x+way.piece, -depth))
		if way.tiles {
			must(r.AddShape(body, physics.Box{HalfWidth: way.piece / 2, HalfHeight: 0.1, Center: at(x+way.piece/2, -depth-0.1)}, def))
		}
	}
	if !way.tiles {
		must(r.AddChain(body, physics.Chain{Points: points}, def))
	}
}

func TestDropThroughLeavesASurfaceOfManyPieces(t *testing.T) {
	for _, way := range walkways() {
		for _, g := range []physics.Geometry{ball(0.4), box(0.4, 0.4)} {
			for _, speed := range []float32{-14, -6, 0, 2, 6} {
				r, rot := onEarth(), f32.NewRot(way.angle)
				way.build(r, 0)
				walkway{piece: 64, angle: way.angle}.build(r, 1.5)
				// An upright box stands on one corner, and overhangs the pieces downhill.
				height := float32(0.4)
				if _, isBox := g.(physics.Box); isBox {
					height *= rot.Cos + rot.Sin
				}
				def := moving(rot.Apply(at(0.3, height)), rot.Apply(at(speed, 0)))
				def.FixedRotation = true
				id := r.add(def, g, physics.ShapeDef{})
				if way.tiles { // at speed their seams would bump it into the air, where nothing holds it
					check(r.SetVelocity(id, at(0, 0), 0))
				}
				r.run(3)
				check(r.SetVelocity(id, def.Velocity, 0))
				check(r.DropThrough(id))
				r.run(60)
				near(t, fmt.Sprint("the height over ", way, g, speed), rot.Unapply(r.get(id).Position).Y, float64(height)-1.5, 0.02)
			}
		}
	}
}

func TestDropThroughWorksAtEveryPointOfASlideOverTiles(t *testing.T) {
	for ticks := range 20 {
		r := onEarth()
		walkway{tiles: true, piece: 1}.build(r, 0)
		walkway{piece: 64}.build(r, 3)
		id := jumper(r, 0)
		check(r.SetVelocity(id, at(6, 0), 0))
		r.run(1 + ticks)
		check(r.DropThrough(id))
		for range 70 {
			r = r.reloaded()
			r.run(1)
		}
		near(t, "where its feet end", r.get(id).Position.Y-0.9, -3, 0.005)
	}
}

func TestABodyThatJumpsBackDuringADropLands(t *testing.T) {
	r := onEarth().withFloor()
	walkway{piece: 1}.build(r, -0.5)
	id := r.add(moving(at(0, 1.4), at(1, 0)), box(0.3, 0.9), slippery())
	r.run(3)
	check(r.DropThrough(id))
	r.run(40)
	near(t, "its feet after the drop", r.get(id).Position.Y-0.9, 0, 0.005)
	check(r.SetVelocity(id, at(1, 4), 0))
	r.run(60)
	near(t, "its feet after the jump", r.get(id).Position.Y-0.9, 0.5, 0.005)
}

func TestOneTickOfDropLeavesASurfaceAtAnySpeed(t *testing.T) {
	for _, way := range walkways() {
		for _, speeds := range [][2]float32{{-14, -14}, {-6, -6}, {0, 0}, {0, -6}, {6, 6}, {6, -6}} {
			r, m, rot := onEarth(), standing(0, 0.3), f32.NewRot(way.angle)
			way.build(r, 0)
			walkway{piece: 64, angle: way.angle}.build(r, 1)
			r.walk(m, 0, 30)
			r.walk(m, speeds[0], 5)
			before := rot.Unapply(m.Position).Y
			m.Drop = true
			r.walk(m, speeds[0], 1)
			m.Drop = false
			r.walk(m, speeds[1], 60)
			near(t, fmt.Sprint("the drop from ", way, speeds), before-rot.Unapply(m.Position).Y, 1, 0.01)
		}
	}
}

func TestAMoverDropsThroughASinkingPlatform(t *testing.T) {
	r, m := onEarth(), standing(0, 0)
	lift := r.add(physics.BodyDef{Type: physics.Kinematic}, ledges(0)[0], oneWay())
	r.walk(m, 0, 1)
	check(r.SetVelocity(lift, at(0, -8), 0))
	m.Drop = true
	r.walk(m, 0, 1)
	m.Drop = false
	if r.walk(m, 0, 120) != 120 || feet(m) > r.get(lift).Position.Y-2 {
		t.Errorf("the lift is at %v, and the mover is %+v", r.get(lift).Position, m)
	}
}

// Workers look up a drop in contacts that other workers are updating.
func TestACrowdDropsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	var rigs [2]rig
	for i := range rigs {
		r, rot := onEarth(), f32.NewRot(0.6)
		walkway{piece: 1, angle: 0.6}.build(r, 0)
		var ids []physics.BodyID
		for k := range 300 {
			def := moving(rot.Apply(at(float32(k)/10, 0.4*(rot.Cos+rot.Sin))), rot.Apply(at(-14, 0)))
			def.FixedRotation = true
			ids = append(ids, r.add(def, box(0.4, 0.4), physics.ShapeDef{Filter: physics.Filter{Group: -1}}))
		}
		r.run(3)
		for _, id := range ids {
			check(r.DropThrough(id))
		}
		for range 40 {
			check(r.StepParallel(dt, 1+i))
		}
		for _, id := range ids {
			if height := rot.Unapply(r.get(id).Position).Y; height > -1 {
				t.Fatalf("a box is still at a height of %v", height)
			}
		}
		rigs[i] = r
	}
	wantSame(t, 0, 43, rigs[0], rigs[1])
}
