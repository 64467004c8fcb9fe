// Package solver advances bodies under contacts and joints.
//
// It follows the published "soft step" method. Each substep adds gravity, applies the last impulses again, solves
// every constraint once as a stiff damped spring, moves the bodies, and solves once more without the springs.
//
// The files named for kernels define the arithmetic, and package gen turns them into the code that runs.
//
// The order of constraints decides the bits, and is: joints, contacts between dynamic bodies, then contacts with
// other bodies, each by colour. Within a colour no dynamic body appears twice, so there the order is free.
package solver

import (
	"slices"

	"github.com/lockstep/lockstep/dmath/f32"
	"github.com/lockstep/lockstep/physics/internal/crew"
)

// Vec2 is a point or a direction.
type Vec2 = f32.Vec2

const (
	// MaxSpeed is the top speed of a body.
	MaxSpeed = 500
	// MaxImpulse bounds the impulses that are kept from step to step.
	MaxImpulse = 1e30

	maxPushSpeed = 3
)

// The fewest of each that are worth passing to another core.
const (
	batchGrain = 16
	bodyGrain  = 256
	packGrain  = 128
)

// Mass is zero unless constraints can move the body.
type Mass struct{ InvMass, InvInertia float32 }

// Frame is where a body is at the start of the step.
type Frame struct {
	Center, LocalCenter Vec2
	Rot                 f32.Rot
}

// Solver is working memory. Nothing in it lasts from one Reset to the next.
//
// It numbers bodies densely: first those that move, then Rest, then those that AddAnchor adds.
type Solver struct {
	Crew        *crew.Crew
	Substep     float32 // in seconds
	Substeps    int
	BounceSpeed float32 // slower impacts do not bounce

	// The caller fills these in for each mover after Reset, and finds the results in Velocities and Shifts.
	Masses     []Mass
	Drifts     []Drift
	Velocities []Motion // the caller has yet to Cap the last ones
	Shifts     []Motion

	Contacts     []Contact
	ContactOrder []ContactRef // those to solve, in an order that far-away bodies cannot change
	Joints       []Joint
	JointOrder   []JointRef // likewise

	palette          palette
	contacts, joints schedule
	frames           []Frame
	batches          []batch
	jointBatches     []jointBatch
	jointSeats       []JointRef // for each lane of those
	rotations        []Motion
	bouncy           []uint32 // indexes into ContactOrder

	loose, anchored, stiff, rigid frame

	// The loop that is running. Every worker reads the fields above, so these are kept out of their cache lines.
	_             [128]byte
	loop          crew.Loop[Solver]
	stage         *stage
	contactKernel *kernel[batch]
	jointPass     jointPass
}

// Reset makes room for a number of moving bodies.
func (s *Solver) Reset(movers int) {
	s.Drifts, s.Masses, s.frames = Resize(s.Drifts, movers), Resize(s.Masses, movers+1), Resize(s.frames, movers+1)
	s.Velocities, s.Shifts = Resize(s.Velocities, movers), Resize(s.Shifts, movers)
	s.rotations, s.Masses[movers] = Resize(s.rotations, movers+1), Mass{}
}

// Rest stands for any body of a contact that does not move.
func (s *Solver) Rest() uint32 { return uint32(len(s.Drifts)) }

// AddAnchor numbers a body of a joint that does not move.
func (s *Solver) AddAnchor(f Frame) uint32 {
	body := uint32(len(s.frames))
	s.Masses, s.frames, s.rotations = append(s.Masses, Mass{}), append(s.frames, f), append(s.rotations, Motion{})
	s.SetFrame(body, f)
	return body
}

// SetFrame is needed for each mover that has a joint.
func (s *Solver) SetFrame(body uint32, f Frame) {
	to := &s.frames[body]
	to.Center, to.LocalCenter, to.Rot = f.Center, f.LocalCenter, f.Rot
	s.rotations[body].X, s.rotations[body].Y = f.Rot.Cos, f.Rot.Sin
}

// sink is where a batch throws writes away. Each has its own, since threads share them out.
func (s *Solver) sink(batch uint32) uint32 { return uint32(len(s.Masses)) + batch }

// Resize returns a slice of length n whose contents are left over from any earlier use.
func Resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// extend keeps the first elements of s, and adds zeros up to length n.
func extend(s []Motion, n int) []Motion {
	kept := len(s)
	s = slices.Grow(s, n-kept)[:n]
	clear(s[kept:])
	return s
}

func (s *Solver) share(items, grain int, method func(*Solver, crew.Span)) {
	s.loop.Run(s.Crew, items, grain, s, method)
}

// Solve runs the substeps, and leaves the impulses to start from next time in the contacts and joints.
func (s *Solver) Solve() {
	s.scheduleJoints()
	s.scheduleContacts()
	s.makeFrames()
	s.share(len(s.JointOrder), packGrain, (*Solver).packJoints)
	s.passJoints(measuring)
	s.share(len(s.ContactOrder), packGrain, (*Solver).packContacts)
	s.passContacts(&prepareKernel)
	for range s.Substeps {
		s.share(len(s.Drifts), bodyGrain, (*Solver).accelerate)
		s.passJoints(warming)
		s.passContacts(&warmStartKernel)
		s.passJoints(pushing)
		s.passContacts(&pushKernel)
		s.share(len(s.Drifts), bodyGrain, (*Solver).move)
		s.passJoints(relaxing)
		s.passContacts(&relaxKernel)
	}
	s.share(len(s.ContactOrder), packGrain, (*Solver).storeContacts)
	s.share(len(s.JointOrder), packGrain, (*Solver).storeJoints)
	s.bounce()
}

func (s *Solver) makeFrames() {
	s.Velocities = extend(s.Velocities, len(s.Masses)+max(s.contacts.batches, s.joints.batches))
	s.Shifts = extend(s.Shifts, len(s.Masses))
	h, rate := s.Substep, 1/s.Substep
	f := frame{velocities: s.Velocities, shifts: s.Shifts, rotations: s.rotations, substep: h, rate: rate, pushLimit: -maxPushSpeed}
	s.loose, s.anchored, s.stiff, s.rigid = f, f, f, f
	// The springs are as stiff as the substep can carry. The ground is stiffer, so that a load cannot force a body in.
	s.loose.softness = newSoftness(float32(rate/8), 10, h)
	s.anchored.softness = newSoftness(float32(rate/4), 10, h)
	s.stiff.softness = newSoftness(float32(rate/4), 2, h)
	s.rigid.softness = softness{massScale: 1}
}
