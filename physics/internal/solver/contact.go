package solver

import "github.com/lockstep/lockstep/physics/internal/geom"

// Contact is a pair of shapes that touch or nearly do. It is part of the world's stored form.
type Contact struct {
	ShapeA, ShapeB uint32 // A is the older
	BodyA, BodyB   uint32
	Touching       uint32        // 1 from its Begin event to its End event
	Manifold       geom.Manifold // empty for a sensor
	Impulses       Impulses
}

// Impulses is what a contact needed in the last substep.
type Impulses struct {
	Normal  [2]float32
	Tangent float32
}

// ContactRef picks a contact to solve, and gives its mixed material.
type ContactRef struct {
	Contact               uint32
	Friction, Restitution float32
}

// seatIndex is a contact's batch and lane, as batch*width + lane.
type seatIndex = uint32

// A bucket holds the contacts of one colour, series and number of points.
const (
	twoPointBucket   = 1
	anchoredBucket   = 2
	bucketsPerColour = 4
)

// packContacts sorts the contacts into batches by colour.
func (s *Solver) packContacts(p *Problem) {
	s.palette.reset(len(s.Bodies), len(p.ContactOrder))
	var buckets uint32
	for k, ref := range p.ContactOrder {
		c := &p.Contacts[ref.Contact]
		bucket := c.Manifold.Count - 1
		switch {
		case s.Bodies[c.BodyA].InvMass == 0:
			bucket += anchoredBucket + bucketsPerColour*s.palette.against(c.BodyB)
		case s.Bodies[c.BodyB].InvMass == 0:
			bucket += anchoredBucket + bucketsPerColour*s.palette.against(c.BodyA)
		default:
			bucket += bucketsPerColour * s.palette.between(c.BodyA, c.BodyB)
		}
		s.palette.buckets[k], buckets = bucket, max(buckets, bucket+1)
	}
	s.palette.count(buckets)
	s.layOutRuns()

	s.seats = Resize(s.seats, len(p.ContactOrder))
	next := s.palette.counts
	for k, ref := range p.ContactOrder {
		bucket := s.palette.buckets[k]
		s.seats[k] = next[bucket]
		next[bucket]++
		s.pack(s.seats[k], &p.Contacts[ref.Contact], ref.Friction)
	}
}

// layOutRuns replaces each bucket's count with its first seat.
func (s *Solver) layOutRuns() {
	s.runs = s.runs[:0]
	var end uint32
	for _, anchored := range [...]bool{false, true} {
		for bucket, count := range s.palette.counts {
			if count > 0 && (bucket&anchoredBucket != 0) == anchored {
				start := end
				end += (count + width - 1) / width
				s.runs = append(s.runs, run{start, end, bucket&twoPointBucket != 0, anchored})
				s.palette.counts[bucket] = start * width
			}
		}
	}
	s.batches = Resize(s.batches, int(end))
	// A run's last batch can have idle lanes, which work on zeros and throw their results away.
	sink := uint32(len(s.Bodies))
	for _, r := range s.runs {
		last := &s.batches[r.end-1]
		*last = batch{}
		for i := range width {
			last.writeA[i], last.writeB[i], last.invMassA[i] = sink, sink, 1
		}
	}
}

func (s *Solver) pack(seat seatIndex, from *Contact, friction float32) {
	c, i := &s.batches[seat/width], seat%width
	a, b := &s.Bodies[from.BodyA], &s.Bodies[from.BodyB]
	c.count = i + 1
	c.readA[i], c.readB[i], c.writeA[i], c.writeB[i] = from.BodyA, from.BodyB, from.BodyA, from.BodyB
	if a.InvMass == 0 {
		c.writeA[i] = uint32(len(s.Bodies))
	}
	if b.InvMass == 0 {
		c.writeB[i] = uint32(len(s.Bodies))
	}
	c.invMassA[i], c.invInertiaA[i], c.invMassB[i], c.invInertiaB[i] = a.InvMass, a.InvInertia, b.InvMass, b.InvInertia
	c.normalX[i], c.normalY[i], c.friction[i] = from.Manifold.Normal.X, from.Manifold.Normal.Y, friction
	c.offsetX[i], c.offsetY[i], c.tangentImpulse[i] = b.Center.X-a.Center.X, b.Center.Y-a.Center.Y, from.Impulses.Tangent
	c.first.pack(i, &from.Manifold.Points[0], from.Impulses.Normal[0])
	if from.Manifold.Count == 2 {
		c.second.pack(i, &from.Manifold.Points[1], from.Impulses.Normal[1])
	}
}

func (p *batchPoint) pack(i uint32, from *geom.ManifoldPoint, impulse float32) {
	p.anchorX[i], p.anchorY[i], p.startGap[i], p.impulse[i] = from.Anchor.X, from.Anchor.Y, from.Gap, impulse
}

// storeContacts comes before the bounce, whose impulse would be a poor guess at the next step's.
func (s *Solver) storeContacts(p *Problem) {
	s.bouncy = s.bouncy[:0]
	for k, ref := range p.ContactOrder {
		to, seat := &p.Contacts[ref.Contact], s.seats[k]
		c, i := &s.batches[seat/width], seat%width
		to.Impulses.Normal[0], to.Impulses.Tangent = bounded(c.first.impulse[i], MaxImpulse), bounded(c.tangentImpulse[i], MaxImpulse)
		if to.Manifold.Count == 2 {
			to.Impulses.Normal[1] = bounded(c.second.impulse[i], MaxImpulse)
		}
		if ref.Restitution > 0 && s.Outcome(k, to).Speed > p.BounceSpeed {
			s.bouncy = append(s.bouncy, bouncyContact{seat, to.Manifold.Count == 2, ref.Restitution})
		}
	}
}

// Outcome is what a contact did in a step.
type Outcome struct {
	Impulse float32 // along the normal
	Speed   float32 // at which the fastest point that pushed was closing beforehand
}

// Outcome reports on contact c, which was at index k of ContactOrder.
func (s *Solver) Outcome(k int, c *Contact) Outcome {
	var o Outcome
	b, i := &s.batches[s.seats[k]/width], s.seats[k]%width
	points := [...]*batchPoint{&b.first, &b.second}
	for _, p := range points[:c.Manifold.Count] {
		if p.totalImpulse[i] > 0 {
			o.Impulse = bounded(o.Impulse+p.totalImpulse[i], MaxImpulse)
			o.Speed = greater(bounded(-p.startSpeed[i], MaxImpulse), o.Speed)
		}
	}
	return o
}

// Inherit carries over what the same shapes' contact had in the last step.
func (c *Contact) Inherit(previous *Contact) {
	c.Touching = previous.Touching
	for i := range c.Manifold.Count {
		switch feature := c.Manifold.Points[i].Feature; {
		case feature == previous.Manifold.Points[0].Feature || c.Manifold.Count|previous.Manifold.Count == 1:
			c.Impulses.Normal[i], c.Impulses.Tangent = previous.Impulses.Normal[0], previous.Impulses.Tangent
		case feature == previous.Manifold.Points[1].Feature:
			c.Impulses.Normal[i], c.Impulses.Tangent = previous.Impulses.Normal[1], previous.Impulses.Tangent
		}
	}
}
