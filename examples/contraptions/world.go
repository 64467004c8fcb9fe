package contraptions

import (
	"fmt"
	"math"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/physics"
)

// World is the whole state of a match. A front end reads it, and must not change it.
type World struct {
	Tick     int64
	LastTick int64 // on which the goal can still be met
	SolvedAt int64 // 0 until it is
	Goal     Goal
	Pieces   []Piece // the level's parts, and then the player's

	physics physics.World
	room    physics.BodyID
	held    int64 // ticks for which the goal has been met without a break
}

// Piece is a part in play.
type Piece struct {
	Part
	Placed bool  // by the player
	GoneAt int64 // the tick on which it popped, or its balloon did; else 0

	last  Pose // on that tick, so that it can be drawn all the way there
	body  physics.BodyID
	joint physics.JointID
}

// A body's tag is its piece's index, or this.
const roomTag = math.MaxUint64

func newWorld(setup lockstep.Setup) (*World, error) {
	if len(setup.Level) == 0 {
		return Levels()[len(Levels())-1].build()
	}
	level, err := ParseLevel(setup.Level)
	if err != nil {
		return nil, err
	}
	return level.build()
}

func (l Level) build() (*World, error) {
	w := &World{LastTick: int64(l.Seconds) * TickRate, Goal: l.Goal}
	must(w.physics.Configure(physics.Config{Gravity: physics.Vec2{Y: -gravity}}))
	w.room = w.addBody(physics.BodyDef{Tag: roomTag})
	for _, wall := range []physics.Box{
		{HalfWidth: Width / 100, HalfHeight: 1, Center: physics.Vec2{X: Width / 200, Y: -1}},
		{HalfWidth: Width / 100, HalfHeight: 1, Center: physics.Vec2{X: Width / 200, Y: Height/100 + 1}},
		{HalfWidth: 1, HalfHeight: Height / 100, Center: physics.Vec2{X: -1, Y: Height / 200}},
		{HalfWidth: 1, HalfHeight: Height / 100, Center: physics.Vec2{X: Width/100 + 1, Y: Height / 200}},
	} {
		w.addShape(w.room, wall, physics.ShapeDef{})
	}
	for i, part := range slices.Concat(l.Parts, l.Placed) {
		if w.Pieces = append(w.Pieces, Piece{Part: part, Placed: i >= len(l.Parts)}); part.Kind == Rope {
			continue
		}
		if w.overlaps(part) {
			return nil, &LevelError{Field: l.fieldOf(i), Problem: fmt.Sprintf("the %s overlaps a wall or another part; move it", part.Kind)}
		}
		w.addPiece(i)
	}
	for i := range w.Pieces {
		if w.Pieces[i].Kind == Rope {
			w.tie(&w.Pieces[i])
		}
	}
	return w, nil
}

func (w *World) addBody(def physics.BodyDef) physics.BodyID {
	id, err := w.physics.AddBody(def)
	must(err)
	return id
}

func (w *World) addShape(body physics.BodyID, g physics.Geometry, def physics.ShapeDef) {
	_, err := w.physics.AddShape(body, g, def)
	must(err)
}

func (w *World) under(g physics.Geometry, pose Pose) (bodies []physics.Body, ids []physics.BodyID) {
	found, err := w.physics.AppendOverlaps(nil, g, pose.At, pose.Angle, physics.Query{})
	must(err)
	for _, overlap := range found {
		body, _ := w.physics.Body(overlap.Body) // it has just been found
		bodies, ids = append(bodies, body), append(ids, overlap.Body)
	}
	return bodies, ids
}

// overlaps lets fixed parts cross each other, and anything touch.
func (w *World) overlaps(part Part) bool {
	bodies, _ := w.under(part.geometry(-0.03), part.Rest())
	return slices.ContainsFunc(bodies, func(b physics.Body) bool { return part.moves() || b.Type == physics.Dynamic })
}

func (w *World) addPiece(i int) {
	p := &w.Pieces[i]
	pose := p.Rest()
	body, shape := physics.BodyDef{Position: pose.At, Angle: pose.Angle, Tag: uint64(i)}, physics.ShapeDef{}
	if p.moves() {
		body.Type = physics.Dynamic
	}
	switch p.Kind {
	case Ball:
		shape.Density, shape.Restitution, body.AngularDamping = 2.5, 0.25, 0.25
	case Domino:
		shape.Density, shape.Friction = 1.5, new(float32(0.4))
	case Seesaw:
		shape.Density = 0.25
	case Balloon:
		shape.Density, shape.Restitution, shape.Friction, shape.Events = 1.5, 0.3, new(float32(0.02)), true
		body.GravityScale, body.LinearDamping, body.FixedRotation = new(float32(0)), 4, true
	}
	p.body = w.addBody(body)
	if w.addShape(p.body, p.geometry(0), shape); p.Kind == Seesaw {
		limit := &physics.Limit{Lower: -seesawTilt - pose.Angle, Upper: seesawTilt - pose.Angle}
		if limit.Lower > 0 || limit.Upper < 0 { // one that is laid out steeper spins freely
			limit = nil
		}
		_, err := w.physics.AddJoint(physics.RevoluteJoint{A: w.room, B: p.body, Anchor: pose.At, Limit: limit})
		must(err)
	}
}

func (w *World) tie(rope *Piece) {
	joint := physics.DistanceJoint{Length: 2 * rope.half(), Slack: true, Collide: true}
	joint.AnchorA, joint.AnchorB = rope.Rest().world(-rope.half(), 0), rope.Rest().world(rope.half(), 0)
	joint.A, joint.B = w.holder(joint.AnchorA), w.holder(joint.AnchorB)
	if joint.A != joint.B { // else it is only decoration
		var err error
		rope.joint, err = w.physics.AddJoint(joint)
		must(err)
	}
}

func (w *World) holder(at physics.Vec2) physics.BodyID {
	bodies, ids := w.under(physics.Circle{Radius: 0.12}, Pose{At: at})
	if i := slices.IndexFunc(bodies, func(b physics.Body) bool { return b.Type == physics.Dynamic }); i >= 0 {
		return ids[i]
	}
	return w.room
}

// Pose returns where a piece is now.
func (w *World) Pose(p *Piece) Pose {
	if p.GoneAt > 0 {
		return p.last
	}
	if joint, err := w.physics.Joint(p.joint); err == nil {
		along := joint.AnchorB.Sub(joint.AnchorA)
		return Pose{joint.AnchorA.Lerp(joint.AnchorB, 0.5), along.Angle(), along.Len()}
	}
	if body, err := w.physics.Body(p.body); err == nil {
		return Pose{At: body.Position, Angle: body.Rotation.Angle()}
	}
	return p.Rest()
}
