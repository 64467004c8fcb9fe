package solver

import (
	"github.com/lockstep/lockstep/physics/internal/crew"
	"github.com/lockstep/lockstep/physics/internal/geom"
)

// ContactRef picks a contact to solve, and gives its mixed material.
type ContactRef struct {
	Contact               uint32
	A, B                  uint32 // the solver's numbers for the bodies
	Offset                Vec2   // from A's center to B's
	Friction, Restitution float32
	Points                uint8
	Watched               bool // for the caller's own use

	Surfaced     bool    // the next two are set, and one is not zero
	SurfaceSpeed float32 // the sum of the two shapes'
	RollingArm   float32 // the most torque against rolling, for each unit of normal force
}

// scheduleContacts sorts the contacts into batches by colour.
func (s *Solver) scheduleContacts() {
	colours, masses, order := s.palette.reset(len(s.Masses)), s.Masses, s.ContactOrder
	buckets := Resize(s.contacts.seats, len(order))
	var limit uint32
	s.bouncy = s.bouncy[:0]
	for k := range order {
		ref := &order[k]
		bucket := uint32(ref.Points-1) | geom.Bit(ref.Surfaced)*uint32(surfaced)
		switch {
		case masses[ref.A].InvMass == 0:
			bucket |= anchoredBucket | colours.against(ref.B)<<colourShift
		case masses[ref.B].InvMass == 0:
			bucket |= anchoredBucket | colours.against(ref.A)<<colourShift
		default:
			bucket |= colours.between(ref.A, ref.B) << colourShift
		}
		buckets[k], limit = bucket, max(limit, bucket+1)
		if ref.Restitution > 0 {
			s.bouncy = append(s.bouncy, uint32(k))
		}
	}
	s.contacts.seats = buckets
	s.contacts.layOut(limit, contactVariants[:])
	s.batches = Resize(s.batches, s.contacts.batches)
	for _, r := range s.contacts.runs {
		if last := r.end - 1; r.count%width != 0 {
			s.batches[last] = batch{}
			s.batches[last].idle(s.Rest(), s.sink(uint32(last)))
		}
	}
}

func (s *Solver) packContacts(span crew.Span) {
	order, batches := s.ContactOrder[span.Start:span.End], s.batches
	for k, seat := range s.contacts.seats[span.Start:span.End] {
		ref, c := &order[k], &batches[seat/width]
		c.seat(seat, s.Masses, ref.A, ref.B, s.sink(seat/width))
		c.pack(seat, ref, &s.Contacts[ref.Contact])
	}
}

// pack is a function of its own because the compiler folds offsets into addresses only if the pointer is an argument.
func (c *batch) pack(seat uint32, ref *ContactRef, from *Contact) {
	i := seat % width
	c.normalX[i], c.normalY[i], c.friction[i] = from.Manifold.Normal.X, from.Manifold.Normal.Y, ref.Friction
	c.offsetX[i], c.offsetY[i], c.tangentImpulse[i] = ref.Offset.X, ref.Offset.Y, from.Impulses.Tangent
	c.first.pack(i, &from.Manifold.Points[0], from.Impulses.Normal[0])
	if ref.Points == 2 {
		c.second.pack(i, &from.Manifold.Points[1], from.Impulses.Normal[1])
	}
	if ref.Surfaced {
		c.surfaceSpeed[i], c.rollingArm[i], c.rollingImpulse[i] = ref.SurfaceSpeed, ref.RollingArm, from.Impulses.Normal[1]
	}
}

func (p *batchPoint) pack(i uint32, from *geom.ManifoldPoint, impulse float32) {
	p.anchorX[i], p.anchorY[i], p.startGap[i], p.impulse[i] = from.Anchor.X, from.Anchor.Y, from.Gap, impulse
}

// passContacts runs a kernel over all the contacts, a colour at a time.
func (s *Solver) passContacts(k *kernel[batch]) {
	s.contactKernel = k
	for i := range s.contacts.stages {
		s.stage = &s.contacts.stages[i]
		s.share(s.stage.end-s.stage.start, batchGrain, (*Solver).runContacts)
	}
}

func (s *Solver) runContacts(span crew.Span) {
	f := &s.loose
	if s.stage.anchored {
		f = &s.anchored
	}
	for _, r := range s.contacts.runs[s.stage.firstRun:s.stage.endRun] {
		if r = r.share(span, s.stage); r.count > 0 {
			s.contactKernel.run(s.batches[r.start:r.end], r.count, f, r.variant)
		}
	}
}

// storeContacts comes before the bounce, whose impulse would be a poor guess at the next step's.
func (s *Solver) storeContacts(span crew.Span) {
	order, batches := s.ContactOrder[span.Start:span.End], s.batches
	for k, seat := range s.contacts.seats[span.Start:span.End] {
		batches[seat/width].store(seat, &order[k], &s.Contacts[order[k].Contact].Impulses)
	}
}

func (c *batch) store(seat uint32, ref *ContactRef, to *Impulses) {
	i, second := seat%width, float32(0)
	if ref.Points == 2 {
		second = c.second.impulse[i]
	} else if ref.Surfaced && ref.RollingArm != 0 {
		second = c.rollingImpulse[i]
	}
	to.Normal[0], to.Normal[1] = bounded(c.first.impulse[i], MaxImpulse), bounded(second, MaxImpulse)
	to.Tangent = bounded(c.tangentImpulse[i], MaxImpulse)
}

// Outcome is what a contact did in a step.
type Outcome struct {
	Impulse float32 // along the normal
	Speed   float32 // at which the fastest point that pushed was closing beforehand
}

// Outcome reports on the contact at index k of ContactOrder.
func (s *Solver) Outcome(k int) Outcome {
	var o Outcome
	b, i := &s.batches[s.contacts.seats[k]/width], s.contacts.seats[k]%width
	points := [...]*batchPoint{&b.first, &b.second}
	for _, p := range points[:s.ContactOrder[k].Points] {
		if p.totalImpulse[i] > 0 {
			o.Impulse = bounded(o.Impulse+p.totalImpulse[i], MaxImpulse)
			o.Speed = greater(bounded(-p.startSpeed[i], MaxImpulse), o.Speed)
		}
	}
	return o
}
