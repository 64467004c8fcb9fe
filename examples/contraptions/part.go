package contraptions

import (
	"math"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics"
)

// The room's size in centimetres. Y grows upwards from the floor.
const (
	Width  = 2000
	Height = 1100
)

// Kind is a sort of part.
type Kind string

// The kinds of part.
const (
	Plank   Kind = "plank"
	Ball    Kind = "ball"
	Domino  Kind = "domino"
	Seesaw  Kind = "seesaw"
	Rope    Kind = "rope" // each end is tied to the moving part under it, or else to the wall behind
	Fan     Kind = "fan"
	Spike   Kind = "spike"
	Balloon Kind = "balloon"
)

// Kinds lists them in the order of the toolbar.
var Kinds = []Kind{Plank, Ball, Domino, Seesaw, Rope, Fan, Spike, Balloon}

// Sizes returns a kind's usual size in centimetres, and the range that a player may choose from.
func (k Kind) Sizes() (usual, least, most int32) {
	switch k {
	case Plank:
		return 300, 60, 400
	case Rope:
		return 200, 40, 800
	case Seesaw:
		return 400, 400, 400
	case Ball:
		return 60, 60, 60
	case Domino:
		return 120, 120, 120
	}
	return 90, 90, 90
}

// Part is a part as it is laid out. It holds integers, so that a layout is the same on every machine.
type Part struct {
	Kind  Kind  `json:"kind"`
	X     int32 `json:"x"` // of its middle, in centimetres
	Y     int32 `json:"y"`
	Angle int32 `json:"angle,omitempty"` // in degrees, counter-clockwise
	Size  int32 `json:"size,omitempty"`  // its length or diameter in centimetres; 0 for the usual
	Star  bool  `json:"star,omitempty"`  // the goal is about this part
}

// In metres, kilograms and newtons.
const (
	thickness   = 0.2
	gravity     = 10
	balloonLift = 10.5
	fanReach    = 6
	fanWidth    = 1.8
	fanPush     = 9
	seesawTilt  = 0.35
	seesawStand = 0.8
)

func metres(centimetres int32) float32 { return float32(float32(centimetres) / 100) }

// half returns half of the part's size, in metres.
func (p Part) half() float32 {
	if p.Size == 0 {
		p.Size, _, _ = p.Kind.Sizes()
	}
	return float32(float32(p.Size) / 200)
}

func (p Part) moves() bool {
	return p.Kind == Ball || p.Kind == Domino || p.Kind == Seesaw || p.Kind == Balloon
}

// geometry returns the part's shape in its own frame, grown by a margin.
func (p Part) geometry(margin float32) physics.Geometry {
	switch half := p.half() + margin; p.Kind {
	case Ball, Balloon:
		return physics.Circle{Radius: half}
	case Domino:
		return physics.Box{HalfWidth: thickness/2 + margin, HalfHeight: half}
	case Fan:
		return physics.Box{HalfWidth: thickness + margin, HalfHeight: half}
	case Spike:
		return physics.Polygon{Points: spikePoints(half)}
	default:
		return physics.Box{HalfWidth: half, HalfHeight: thickness/2 + margin}
	}
}

func spikePoints(half float32) []physics.Vec2 {
	return []physics.Vec2{{X: -half / 2, Y: -half}, {X: half / 2, Y: -half}, {Y: half}}
}

// Pose is where a part is at some moment, in metres and radians.
type Pose struct {
	At    physics.Vec2
	Angle float32
	Span  float32 // of a rope: how far apart its ends are
}

// Rest returns the part's pose before play.
func (p Part) Rest() Pose {
	return Pose{physics.Vec2{X: metres(p.X), Y: metres(p.Y)}, float32(float32(p.Angle) * (math.Pi / 180)), 2 * p.half()}
}

func (p Pose) rotation() f32.Rot { return f32.NewRot(p.Angle) }

func (p Pose) world(x, y float32) physics.Vec2 {
	return p.At.Add(p.rotation().Apply(physics.Vec2{X: x, Y: y}))
}

func (p Pose) local(at physics.Vec2) physics.Vec2 { return p.rotation().Unapply(at.Sub(p.At)) }

// Covers reports whether a point, in metres, is on the part at rest or close to it.
func (p Part) Covers(at physics.Vec2) bool {
	const reach = 0.25
	local, half := p.Rest().local(at), physics.Vec2{X: p.half(), Y: p.half()}
	switch p.Kind {
	case Plank, Seesaw, Rope:
		half.Y = reach
	case Domino, Fan, Spike:
		half.X = reach
	}
	return max(local.X, -local.X) <= half.X && max(local.Y, -local.Y) <= half.Y
}
