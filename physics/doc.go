// Package physics simulates 2D rigid bodies with the same bits on every CPU.
//
// A [World] is a plain value. Keep it in the game's state, and it is checksummed, rolled back and saved with the rest.
//
// Results are local: moving, adding or removing a body leaves every other body's bits alone until the change
// reaches it through a contact or a joint.
//
// Units are metres, kilograms, seconds and radians, and positive angles turn from +X towards +Y. The tolerances
// suit moving bodies of about 0.1 to 10 metres, so scale to pixels when drawing.
//
// A method that returns an error has left the world as it was. Methods that only read can run concurrently.
package physics

import "github.com/lockstep/lockstep/dmath/f32"

// Revision changes whenever the same calls can give different bits. Make it a part of the game's version.
const Revision = 1

// Vec2 is a point or a direction.
type Vec2 = f32.Vec2
