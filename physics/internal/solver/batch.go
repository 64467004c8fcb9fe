package solver

// width is the number of contacts in a batch. No result depends on it.
const width = 8

type lanes = [width]float32

// batch holds contacts that share no dynamic body, a lane each, so that they can be solved at once.
type batch struct {
	// A body that contacts cannot move is read from its own place and written to one that nobody reads.
	// Writing it back would be a race between threads, and could carry a changed sign of zero across the world.
	readA, readB, writeA, writeB [width]uint32

	invMassA, invInertiaA, invMassB, invInertiaB lanes
	normalX, normalY                             lanes

	// Two points lie on one line along the tangent, so one friction impulse serves both.
	friction, tangentArmA, tangentArmB, tangentMass, tangentImpulse lanes

	first, second    batchPoint
	coupling         lanes // how an impulse at one point moves the other, along the normal
	offsetX, offsetY lanes // from A's center to B's

	count uint32
	_     [width - 1]uint32 // keeps the next batch's lanes aligned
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

// frame is what a kernel needs beside its batch.
type frame struct {
	velocities []Motion
	shifts     []Motion // since the start of the step
	rate       float32  // substeps a second
	pushLimit  float32  // the least that a bias can be: minus the top speed of pushing out of an overlap

	biasRate, massScale, impulseScale float32 // a softness
}

// run is a range of batches that have the same colour and number of points.
type run struct {
	start, end uint32
	twoPoints  bool
	anchored   bool // against bodies that contacts cannot move
}

// kernel names a pass over the contacts.
type kernel uint8

const (
	prepareKernel kernel = iota
	warmStartKernel
	pushKernel
	relaxKernel
)

// runPortable does a pass lane by lane. It defines the bits that the vector code must give.
func (k kernel) runPortable(batches []batch, f *frame, twoPoints bool) {
	for n := range batches {
		c := &batches[n]
		for i := range min(c.count, width) {
			switch k {
			case prepareKernel:
				prepare(c, i, f, twoPoints)
			case warmStartKernel:
				warmStart(c, i, f, twoPoints)
			case pushKernel:
				push(c, i, f, twoPoints)
			case relaxKernel:
				relax(c, i, f, twoPoints)
			}
		}
	}
}
