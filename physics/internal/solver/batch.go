package solver

import "github.com/lockstep/lockstep/physics/internal/cpu"

// width is the number of constraints in a batch. No result depends on it.
const width = 8

type lanes = [width]float32

// ends is the bodies of a batch's constraints, a lane each. No dynamic body appears twice, so the lanes can be
// solved at once.
type ends struct {
	// A body that constraints cannot move is read from its own place and written to one that nobody reads.
	// Writing it back would be a race between threads, and could carry a changed sign of zero across the world.
	readA, readB, writeA, writeB [width]uint32

	invMassA, invInertiaA, invMassB, invInertiaB lanes
}

// seat fills in a lane. sink takes the writes that are thrown away.
func (e *ends) seat(i uint32, masses []Mass, a, b, sink uint32) {
	i %= width
	massA, massB := masses[a], masses[b]
	e.readA[i], e.readB[i] = a, b
	if !(massA.InvMass > 0) {
		a = sink
	}
	if !(massB.InvMass > 0) {
		b = sink
	}
	e.writeA[i], e.writeB[i] = a, b
	e.invMassA[i], e.invInertiaA[i], e.invMassB[i], e.invInertiaB[i] = massA.InvMass, massA.InvInertia, massB.InvMass, massB.InvInertia
}

// idle makes every lane work on zeros and throw its result away.
func (e *ends) idle(rest, sink uint32) {
	for i := range width {
		e.readA[i], e.readB[i], e.writeA[i], e.writeB[i], e.invMassA[i] = rest, rest, sink, sink, 1
	}
}

// batch holds contacts.
type batch struct {
	ends
	normalX, normalY lanes

	// Two points lie on one line along the tangent, so one friction impulse serves both.
	friction, tangentArmA, tangentArmB, tangentMass, tangentImpulse lanes

	coupling         lanes // how an impulse at one point moves the other, along the normal
	offsetX, offsetY lanes // from A's center to B's
	first, second    batchPoint

	surfaceSpeed, rollingArm, rollingMass, rollingImpulse lanes
}

// batchPoint is one point of each contact in a batch. All of it is along the normal, but for the anchor.
type batchPoint struct {
	armA, armB       lanes // the turning effect of a unit impulse
	mass, impulse    lanes
	gap, startGap    lanes
	totalImpulse     lanes // over all substeps
	startSpeed       lanes // negative when closing
	anchorX, anchorY lanes // from A's center
}

// jointBatch holds joints. What a plain hinge needs comes first, so that it spans few cache lines.
type jointBatch struct {
	ends
	anchorAX, anchorAY, anchorBX, anchorBY lanes // from the centers, in the bodies' frames
	offsetX, offsetY                       lanes // from A's center to B's, at the start of the step

	first, second, third, axis rowLanes

	referenceCos, referenceSin lanes // B's rotation relative to A's at angle zero
	cos, sin                   lanes // of the present angle

	// Each of these options is on where its first field is positive.
	spring, springBias, springMass, springYield, springImpulse lanes
	slack                                                      lanes
	maxForce, motorSpeed, motorImpulse                         lanes
	hasLower, lower, lowerImpulse                              lanes
	hasUpper, upper, upperImpulse                              lanes
}

// rowLanes is one row of each joint's Jacobian, with its row of the factors L·D·Lᵀ.
type rowLanes struct {
	turnA, turnB, position lanes
	impulse                lanes // of a lock
	mass                   lanes // the inverse of D; zero for a row that moves nothing
	onFirst, onSecond      lanes // L, below its diagonal
	ax, ay, bx, by         lanes
}

// frame is what a kernel needs beside its batch.
type frame struct {
	velocities []Motion
	shifts     []Motion // since the start of the step
	rotations  []Motion // X is the cosine and Y the sine
	substep    float32
	rate       float32 // substeps a second
	pushLimit  float32 // the least that a bias can be: minus the top speed of pushing out of an overlap

	softness
}

// A variant says which parts of a kernel a batch needs. Each one that is listed below gets its own code.
type variant uint8

// The parts of a contact.
const (
	twoPoints variant = 1 << iota
	surfaced          // it is a conveyor, or resists rolling
)

// The parts of a joint.
const (
	firstLock variant = 1 << iota
	secondLock
	thirdLock
	driven // its axis has a spring, a motor or a limit
	pinned // its rows are X, Y and the angle, which the kernel works out itself
	towed  // its two locks are a spring of bounded force

	twoLocks = firstLock | secondLock
)

var (
	contactVariants = [...]variant{0, twoPoints, surfaced, twoPoints | surfaced}
	jointVariants   = [...]variant{
		twoLocks | pinned, twoLocks | pinned | driven, twoLocks | thirdLock | pinned,
		driven, firstLock, firstLock | driven, twoLocks, twoLocks | driven, twoLocks | towed,
	}
)

// A kernel is a pass over batches that hold count constraints. Its two forms give the same bits.
type kernel[B any] struct {
	portable func(batches []B, count int, f *frame, v variant)
	vector   func(batches []B, f *frame, v variant) // it checks no bounds, and needs at least one batch
}

func (k *kernel[B]) run(batches []B, count int, f *frame, v variant) {
	if cpu.HasVectors {
		k.vector(batches, f, v)
	} else {
		k.portable(batches, count, f, v)
	}
}
