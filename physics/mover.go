package physics

import (
	"cmp"
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// Mover is a character: an upright box that goes where the game says, as far as the world lets it.
// It is a plain value, and no part of the world. Keep it in the game's state, and pass it to [World.Move] each tick.
type Mover struct {
	HalfWidth, HalfHeight float32
	Up                    Vec2    // zero means +Y
	MaxSlope              float32 // the steepest ground, in radians; 0 means 50°
	StepHeight            float32 // of the steps that it walks up and down
	PushForce             float32 // the most that it puts on a dynamic body, to push it or to resist it
	Filter                Filter  // as if it were a shape
	// Body is an optional kinematic body that Move keeps at Position, so that sensors, queries and other bodies
	// can meet the character. The mover passes through it.
	Body BodyID

	Position Vec2 // of the middle of the box
	// Velocity is relative to the ground that it stands on. The game adds gravity, and Move takes away what is blocked.
	Velocity Vec2
	// Drop lets it fall through one-way shapes. Setting it for one Move is enough to leave the one that it stands on.
	Drop bool

	Ground, Wall, Ceiling Touch // what it ended the last Move against
	Crushed               bool  // a heavy or kinematic body has pressed it against something, and there is no room for it
	Dropping              bool  // it is on its way through a one-way surface, after a Drop
}

// Touch is where a mover is against a shape. The zero Touch is none.
type Touch struct {
	Hit           bool
	Body          BodyID
	Shape         ShapeID
	Point, Normal Vec2 // on the shape
	Local         Vec2 // Point in the body's frame, by which the mover follows its ground
}

const (
	// skin is the gap that a mover keeps. It may come to half of that, so that it slides over seams.
	skin            = 2 * geom.Slop
	defaultMaxSlope = 50 * math.Pi / 180
	maxSlides       = 6
	// Ground that has gone this much further than its speed explains was teleported. A shorter way may be an animation.
	teleport = 0.5
)

func (m *Mover) check(c *checker, dt float32) {
	c.between("HalfWidth", m.HalfWidth, 2*skin, maxLength)
	c.between("HalfHeight", m.HalfHeight, 2*skin, maxLength)
	c.vector("Up", m.Up, maxLength)
	c.require(m.Up == Vec2{} || m.Up.Len() >= minLength, "Up is too short to be a direction")
	c.between("MaxSlope, in radians,", m.MaxSlope, 0, 1.5)
	c.between("StepHeight", m.StepHeight, 0, maxLength)
	c.between("PushForce", m.PushForce, 0, maxForce)
	c.vector("Position", m.Position, maxLength)
	c.vector("Velocity", m.Velocity, maxFactor)
	c.vector("Ground.Point", m.Ground.Point, 2*maxDrift)
	c.vector("Ground.Local", m.Ground.Local, 2*maxDrift)
	c.vector("Ground.Normal", m.Ground.Normal, 2)
	c.between("the time step", dt, minStep, maxStep)
}

// Move takes a mover along its Velocity for dt seconds. Call it once a tick, after Step.
//
// The mover rides on its ground, slides along walls, climbs steps and slopes up to its limits, and stays on the
// ground going down, unless its Velocity is upwards. It never enters a shape by its own motion.
// Light bodies stop at it, ride on its head and are lifted by its jump. Heavier ones shove it, against its PushForce.
//
// It follows ground that SetTransform moves by up to half a metre between two Moves. A longer jump leaves it behind.
func (w *World) Move(m *Mover, dt float32) error {
	var c checker
	if c.require(m != nil, "the Mover is nil"); c.err != nil {
		return c.err
	}
	m.check(&c, dt)
	own := none
	if m.Body != (BodyID{}) {
		b, err := w.body(m.Body)
		if err != nil {
			return err
		}
		c.require(b.Type == Kinematic, "a Mover's Body must be Kinematic")
		own = m.Body.Index
	}
	if c.err != nil {
		return c.err
	}
	k := walk{w: w, m: m, dt: dt, own: own, carrier: none, start: m.Position, strength: m.PushForce, up: cmp.Or(m.Up, Vec2{Y: 1}).Normalize()}
	// The allowance keeps a slope of exactly the limit from depending on rounding.
	k.right, k.groundCos = k.up.Perp().Neg(), f32.Cos(cmp.Or(m.MaxSlope, defaultMaxSlope))-1e-4
	k.outline = Box{HalfWidth: m.HalfWidth, HalfHeight: m.HalfHeight}.outline(&c)
	k.run()
	if own != none && w.stored.Bodies[own].Position != m.Position {
		w.setTransform(own, m.Position, w.stored.Bodies[own].Rotation)
	}
	return nil
}

// walk is one Move.
type walk struct {
	w         *World
	m         *Mover
	dt        float32
	up, right Vec2
	groundCos float32
	outline   geom.Outline
	own       uint32 // its body, or none
	carrier   uint32 // the body that it is riding with just now, or none

	start          Vec2
	groundVelocity Vec2     // of what it rides, a conveyor's speed included
	strength       float32  // what is left of PushForce
	passive        bool     // it is being carried or shoved, which no light body hinders
	settling       bool     // it has walked, and is finding the ground again
	dropped        []uint32 // the one-way shapes that it is dropping through
}

// walkScratch is a Move's working memory.
type walkScratch struct {
	dynamic, group, carried, pieces []uint32
	touches                         []bodyTouch
	sweeper                         worker
}

func (k *walk) run() {
	m := k.m
	k.passive = true
	k.ride()
	k.resistHeavyBodies()
	m.Dropping = m.Dropping && m.Velocity.Dot(k.up) <= 0 && k.continueDrop()
	m.Crushed = !k.escape()
	k.passive = false
	grounded := m.Ground.Hit && m.Velocity.Dot(k.up) <= 0
	if grounded && m.Drop && k.sinkIntoOneWay() {
		grounded, m.Dropping = false, k.continueDrop()
	}
	if grounded {
		m.Velocity = k.right.Scale(m.Velocity.Dot(k.right))
	}
	across := geom.Abs(float32(m.Velocity.Dot(k.right) * k.dt))
	wanted := m.Velocity
	k.slide(grounded)

	m.Ground = Touch{}
	if m.Velocity.Dot(k.up) <= 0 {
		reach := float32(2 * skin)
		if grounded {
			// The steepest ground falls away by this much over the distance walked.
			reach += max(m.StepHeight, float32(across*geom.Sqrt(1-float32(k.groundCos*k.groundCos)))/k.groundCos)
		}
		k.settling = grounded
		m.Ground = k.land(reach)
		k.settling = false
	}
	if m.Ground.Hit {
		m.Velocity, m.Dropping = k.right.Scale(m.Velocity.Dot(k.right)), false
	}
	walked := grounded && m.Ground.Hit
	k.carry(wanted.Add(k.groundVelocity).Dot(k.up), walked)
	k.stopLightBodies(walked)
	ahead := k.right.Scale(sign(wanted.Dot(k.right)))
	m.Wall, m.Ceiling = k.feel(ahead, wall), k.feel(k.up, ceiling)
	k.push(m.Wall, ahead, wanted)
	k.push(m.Ceiling, k.up, wanted)
	if !m.Wall.Hit {
		m.Wall = k.feel(ahead.Neg(), wall)
	}
}

// ride takes the mover as far as its ground has gone since the last Move.
func (k *walk) ride() {
	under := k.m.Ground
	if !under.Hit {
		return
	}
	s, err := k.w.shape(under.Shape)
	if err != nil {
		k.m.Ground = Touch{}
		return
	}
	b := k.w.stored.Bodies[s.Body].public()
	var shift Vec2
	if b.LocalPoint(under.Point) != under.Local { // or rounding alone would make it creep
		shift = b.WorldPoint(under.Local).Sub(under.Point)
	}
	velocity := k.w.stored.Bodies[s.Body].velocityAt(b.WorldPoint(under.Local))
	if shift.Len() > float32(velocity.Len()*k.dt)+teleport {
		k.m.Ground = Touch{}
		return
	}
	k.carrier = s.Body
	k.glide(shift)
	k.carrier = none
	belt := under.Normal.Perp().Scale(-k.w.surfaceOf(under.Shape.Index).speed)
	k.glide(belt.Scale(k.dt))
	k.groundVelocity = velocity.Add(belt)
}
