package ledges

import "github.com/lockstep/lockstep/physics"

// The size of the arena, in metres. The middle of its floor is the origin, and Y is up.
const (
	Width  = 32
	Height = 16
)

const gravity = 25

// What a shape is, in its Tag.
const (
	RockTag = iota
	LedgeTag
	BeltTag
	CrateTag
	BuggyTag
	ShotTag
	PlayerTag
)

// Filter categories. All else has the default, which is 1.
const (
	shotCategory  = 2
	buggyCategory = 4
)

const liftLow, liftHigh, liftSpeed = 2.6, 11, 2.5

func slab(left, right, bottom, top float32) physics.Box {
	return physics.Box{HalfWidth: (right - left) / 2, HalfHeight: (top - bottom) / 2, Center: at(left, bottom).Lerp(at(right, top), 0.5)}
}

func (w *World) buildArena() {
	p := &w.Physics
	check(p.Configure(physics.Config{Gravity: at(0, -gravity)}))
	rock := must(p.AddBody(physics.BodyDef{}))
	for _, g := range []physics.Geometry{
		slab(-Width/2-1, Width/2+1, -1, 0), slab(-Width/2-1, Width/2+1, Height, Height+1),
		slab(-Width/2-1, -Width/2, 0, Height), slab(Width/2, Width/2+1, 0, Height),
		physics.Polygon{Points: []physics.Vec2{at(-9, 0), at(-6.5, 0.7), at(-4, 0)}},
		physics.Polygon{Points: []physics.Vec2{at(4, 0), at(6.5, 0.7), at(9, 0)}},
	} {
		must(p.AddShape(rock, g, physics.ShapeDef{Tag: RockTag}))
	}
	ledge := physics.ShapeDef{OneWay: at(0, 1), Tag: LedgeTag}
	for _, side := range []float32{-1, 1} {
		for _, center := range []physics.Vec2{at(13, 2.8), at(7, 5.4), at(13, 8), at(5, 10.6)} {
			g, def := physics.Box{HalfWidth: 2.5, HalfHeight: 0.12, Center: at(center.X*side, center.Y)}, ledge
			if center.X == 7 {
				def.SurfaceSpeed, def.Tag = -1.5*side, BeltTag
			}
			must(p.AddShape(rock, g, def))
		}
		for _, position := range []physics.Vec2{at(11.5, 3.4), at(11.5, 8.6), at(11.5, 9.5), at(4, 11.2)} {
			crate := must(p.AddBody(physics.BodyDef{Type: physics.Dynamic, Position: at(position.X*side, position.Y)}))
			must(p.AddShape(crate, physics.Box{HalfWidth: 0.45, HalfHeight: 0.45}, physics.ShapeDef{Density: 4, Tag: CrateTag}))
		}
	}
	w.Lift = must(p.AddBody(physics.BodyDef{Type: physics.Kinematic, Position: at(0, liftLow)}))
	must(p.AddShape(w.Lift, physics.Box{HalfWidth: 1.5, HalfHeight: 0.12}, ledge))
}

func (w *World) runLift() {
	switch y := must(w.Physics.Body(w.Lift)).Position.Y; {
	case y <= liftLow:
		check(w.Physics.SetVelocity(w.Lift, at(0, liftSpeed), 0))
	case y >= liftHigh:
		check(w.Physics.SetVelocity(w.Lift, at(0, -liftSpeed), 0))
	}
}
