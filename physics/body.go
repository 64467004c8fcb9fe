package physics

import (
	"iter"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// BodyID names a body. It goes stale when the body is removed, and never names another.
// The zero BodyID names nothing. Any value is safe to pass, so an id can travel in a player's input.
type BodyID struct {
	Index      uint32 // small and dense, so it can index a side table
	Generation uint32
}

// BodyType says what moves a body.
type BodyType uint32

// The types of body.
const (
	Static    BodyType = iota // nothing
	Kinematic                 // only the velocity that it is given
	Dynamic                   // gravity, forces, contacts and joints
)

// BodyDef describes a new body.
type BodyDef struct {
	Type            BodyType
	Position        Vec2
	Angle           float32
	Velocity        Vec2 // of the center of mass
	AngularVelocity float32
	LinearDamping   float32  // the rate at which velocity decays, per second
	AngularDamping  float32  // the same for angular velocity
	GravityScale    *float32 // nil means 1
	FixedRotation   bool     // nothing but SetVelocity and SetTransform turns it
	NoSleep         bool
	Bullet          bool   `lockstep:"added"` // it is swept against dynamic and kinematic bodies too, and so passes through none
	Tag             uint64 // for the game's own use
}

// Body is a copy of a body's state.
type Body struct {
	Type            BodyType
	Position        Vec2 // of the origin of its frame
	Rotation        f32.Rot
	Center          Vec2 // of mass
	Velocity        Vec2 // of the center of mass
	AngularVelocity float32
	Mass            float32 // zero unless it is dynamic
	Inertia         float32 // about the center of mass; zero if it cannot be turned
	Awake           bool
	Bullet          bool `lockstep:"added"`
	Tag             uint64
}

// WorldPoint returns where a point of the body's frame is in the world.
func (b Body) WorldPoint(local Vec2) Vec2 { return b.Position.Add(b.Rotation.Apply(local)) }

// LocalPoint returns where a point of the world is in the body's frame.
func (b Body) LocalPoint(world Vec2) Vec2 { return b.Rotation.Unapply(world.Sub(b.Position)) }

// bodyRecord is all zero in a vacant slot.
type bodyRecord struct {
	Generation          uint32
	Type                BodyType
	Flags               uint32
	Center              Vec2
	Rotation            f32.Rot
	LocalCenter         Vec2
	Position            Vec2
	Velocity            Vec2
	AngularVelocity     float32
	Force               Vec2
	Torque              float32
	Mass                float32
	InvMass, InvInertia float32
	LinearDamping       float32
	AngularDamping      float32
	GravityScale        float32
	Thickness           float32 // of its thinnest solid shape
	Reach               float32 // from the center to the furthest corner; zero for a wheel
	RestTime            float32
	Tag                 uint64
}

// The bits of bodyRecord.Flags.
const (
	awake = 1 << iota // for a body that is not dynamic: it has moved since contacts were last found
	fixedRotation
	noSleep
	bullet
	allBodyFlags = awake | fixedRotation | noSleep | bullet
)

func flag(set bool, bit uint32) uint32 {
	if set {
		return bit
	}
	return 0
}

func valueOr(p *float32, otherwise float32) float32 {
	if p == nil {
		return otherwise
	}
	return *p
}

func (t BodyType) check(c *checker) {
	c.require(t <= Dynamic, "Type must be Static, Kinematic or Dynamic")
}

func checkTransform(c *checker, position Vec2, angle float32) {
	c.vector("Position", position, maxLength)
	c.within("Angle", angle, maxFactor)
}

func checkVelocity(c *checker, t BodyType, linear Vec2, angular float32) {
	c.vector("Velocity", linear, maxFactor)
	c.within("AngularVelocity", angular, maxFactor)
	c.require(t != Static || linear == Vec2{} && angular == 0, "a Static body cannot have a velocity; make it Kinematic or Dynamic")
}

func checkDamping(c *checker, linear, angular float32) {
	c.between("LinearDamping", linear, 0, maxFactor)
	c.between("AngularDamping", angular, 0, maxFactor)
}

// AddBody adds a body with no shapes. Until it gets a solid one, a dynamic body is a point of 1 kg.
func (w *World) AddBody(def BodyDef) (BodyID, error) {
	gravityScale := valueOr(def.GravityScale, 1)
	var c checker
	def.Type.check(&c)
	checkTransform(&c, def.Position, def.Angle)
	checkVelocity(&c, def.Type, def.Velocity, def.AngularVelocity)
	checkDamping(&c, def.LinearDamping, def.AngularDamping)
	c.within("GravityScale", gravityScale, maxFactor)
	c.room(w.stored.BodiesMade, 1, "bodies")
	if c.err != nil {
		return BodyID{}, c.err
	}
	w.stored.BodiesMade++
	slot := occupy(&w.stored.Bodies, &w.freeBodies, bodyRecord{
		Generation: w.stored.BodiesMade, Type: def.Type, Tag: def.Tag,
		Flags:    flag(def.Type != Static, awake) | flag(def.FixedRotation, fixedRotation) | flag(def.NoSleep, noSleep) | flag(def.Bullet, bullet),
		Position: def.Position, Rotation: f32.NewRot(def.Angle),
		Velocity: def.Velocity, AngularVelocity: def.AngularVelocity,
		LinearDamping: def.LinearDamping, AngularDamping: def.AngularDamping, GravityScale: gravityScale,
	})
	w.attachBody(slot)
	w.updateMass(slot)
	return w.bodyID(slot), nil
}

func (w *World) attachBody(slot uint32) {
	if int(slot) == len(w.links) {
		w.links = append(w.links, bodyLinks{firstShape: none, firstEnd: none})
		w.active.cover(slot)
		w.bullets.cover(slot)
	}
	if w.listBullet(slot); w.stored.Bodies[slot].isAwake() {
		w.activate(slot)
	}
}

// RemoveBody removes a body with its shapes and joints, and wakes what they touched.
func (w *World) RemoveBody(id BodyID) error {
	b, err := w.body(id)
	if err != nil {
		return err
	}
	for w.links[id.Index].firstEnd != none {
		w.removeJoint(w.links[id.Index].firstEnd / 2)
	}
	w.dropContactsOf(id.Index)
	for slot := w.links[id.Index].firstShape; slot != none; slot = w.links[id.Index].firstShape {
		w.removeShape(slot)
	}
	*b = bodyRecord{}
	w.active.remove(id.Index)
	w.bullets.remove(id.Index)
	w.freeBodies.release(id.Index)
	return nil
}

// Body returns a body's state.
func (w *World) Body(id BodyID) (Body, error) {
	b, err := w.body(id)
	if err != nil {
		return Body{}, err
	}
	return b.public(), nil
}

// Bodies ranges over the bodies by Index. The loop may add and remove bodies.
func (w *World) Bodies() iter.Seq2[BodyID, Body] {
	return func(yield func(BodyID, Body) bool) {
		newest := w.stored.BodiesMade
		for slot := 0; slot < len(w.stored.Bodies); slot++ {
			b := &w.stored.Bodies[slot]
			if b.Generation != 0 && b.Generation <= newest && !yield(w.bodyID(uint32(slot)), b.public()) {
				return
			}
		}
	}
}

func (b *bodyRecord) public() Body {
	body := Body{
		Type: b.Type, Position: b.Position, Rotation: b.Rotation, Center: b.Center, Velocity: b.Velocity,
		AngularVelocity: b.AngularVelocity, Mass: b.Mass, Awake: b.Type != Static && b.isAwake(), Tag: b.Tag,
		Bullet: b.Flags&bullet != 0,
	}
	if b.InvInertia > 0 {
		body.Inertia = 1 / b.InvInertia
	}
	return body
}

func (w *World) bodyID(slot uint32) BodyID { return BodyID{slot, w.stored.Bodies[slot].Generation} }

func (w *World) body(id BodyID) (*bodyRecord, error) {
	if id.Generation == 0 || id.Index >= uint32(len(w.stored.Bodies)) || w.bodyID(id.Index) != id {
		return nil, stale("body", id.Index, id.Generation)
	}
	return &w.stored.Bodies[id.Index], nil
}

// updateMass keeps the body's frame and the velocity of its center as they are.
func (w *World) updateMass(slot uint32) {
	b := &w.stored.Bodies[slot]
	b.Mass, b.InvMass, b.InvInertia, b.LocalCenter, b.Thickness, b.Reach = 0, 0, 0, Vec2{}, maxLength, 0
	b.Center = b.Position
	if b.Type != Dynamic {
		return
	}
	var hull geom.Hull
	var mass geom.Mass
	for _, s := range w.solidShapes(slot) {
		hull.Place(&s.Outline, Vec2{}, f32.Rot{Cos: 1})
		mass = mass.Add(hull.Mass(s.Density))
	}
	for _, s := range w.solidShapes(slot) {
		hull.Place(&s.Outline, mass.Center, f32.Rot{Cos: 1})
		b.Thickness, b.Reach = min(b.Thickness, hull.Thickness()), max(b.Reach, hull.Reach())
	}
	b.Mass = 1
	if mass.Total > 0 {
		b.Mass, b.LocalCenter = mass.Total, mass.Center
		b.Center = b.Position.Add(b.Rotation.Apply(b.LocalCenter))
	}
	b.InvMass = 1 / b.Mass
	if mass.Inertia > 0 && b.Flags&fixedRotation == 0 {
		b.InvInertia = 1 / mass.Inertia
	}
	w.wake(slot)
}

func (b *bodyRecord) velocityAt(point Vec2) Vec2 {
	return b.Velocity.AddScaled(point.Sub(b.Center).Perp(), b.AngularVelocity)
}

func (b *bodyRecord) motion() solver.Motion {
	return solver.Motion{X: b.Velocity.X, Y: b.Velocity.Y, Angle: b.AngularVelocity}
}
