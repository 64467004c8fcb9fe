package motes

import (
	"math"

	"github.com/lockstep/lockstep/dmath"
)

// Input is what a player does on one tick. It is four bytes, any value is legal, and the zero Input coasts.
// It holds integers, so whatever arithmetic a front end used to make it cannot cause a desync.
type Input struct {
	Heading uint16 // where to go, in 65,536ths of a turn from +X towards +Y
	Thrust  uint8  // how hard, up to 255
	Brake   uint8  // how hard to slow down instead, if it is more than Thrust
}

const headingsPerTurn = 1 << 16

// Steer returns the input that pushes along a vector, such as the one from the player's mote to the mouse.
// A vector with no direction coasts.
func Steer(along dmath.Vec2, thrust uint8) Input {
	angle := along.Angle()
	if along == (dmath.Vec2{}) || math.IsNaN(angle) {
		return Input{}
	}
	// By way of int32, because CPUs disagree on what a negative float is as an unsigned integer.
	return Input{Heading: uint16(int32(math.Round(angle * (headingsPerTurn / (2 * math.Pi))))), Thrust: thrust}
}

// push returns the unit vector and the effort that the input asks of a mote with this velocity.
func (in Input) push(vel dmath.Vec2) (along dmath.Vec2, effort uint8) {
	if in.Brake <= in.Thrust {
		return direction(float64(in.Heading) * (2 * math.Pi / headingsPerTurn)), in.Thrust
	}
	speed := vel.Len()
	if speed < 1 {
		return dmath.Vec2{}, 0
	}
	// Eases off near rest, so that braking never reverses.
	return vel.Div(-speed), uint8(min(float64(in.Brake), speed/fullKick*math.MaxUint8))
}
