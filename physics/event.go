package physics

import (
	"cmp"
	"iter"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/geom"
	"github.com/lockstep/lockstep/physics/internal/solver"
)

// EventKind says what happened between two shapes.
type EventKind uint32

// The kinds of event. For any two shapes, Begin and End alternate.
const (
	Begin EventKind = iota + 1 // they came to touch, or one entered a sensor
	End                        // they parted, or one was removed
	Hit                        // they struck each other faster than Config.HitSpeed
)

// Contact is two shapes that touch. A is the sensor if there is one, and otherwise the older shape.
type Contact struct {
	BodyA, BodyB   BodyID
	ShapeA, ShapeB ShapeID
	Point          Vec2 // zero for a sensor
	Normal         Vec2 // from A to B; zero for a sensor
	Sensor         bool
}

// Event is something that happened in a step. Its ids are stale if what they name has since been removed.
type Event struct {
	Kind EventKind
	Contact
	Speed   float32 // at which the shapes were closing, for Begin and Hit
	Impulse float32 // that pushed them apart during the step, for Begin and Hit
}

// Events ranges over the last step's events, for sensors and for shapes that asked for them.
// The loop may edit the world; the End events that this causes come with the next step.
func (w *World) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, e := range w.stored.Events {
			if !yield(e) {
				return
			}
		}
	}
}

// AppendContacts appends the contacts of a body that have begun and not ended, whether or not they make events.
// They are as the last step found them, before it moved the bodies.
func (w *World) AppendContacts(contacts []Contact, body BodyID) ([]Contact, error) {
	if _, err := w.body(body); err != nil {
		return contacts, err
	}
	start := len(contacts)
	for _, s := range w.shapesOf(body.Index) {
		for index := range w.contacts.of(s.Generation) {
			if c := w.contacts.at(index); c.Touching == solver.Touching {
				contacts = append(contacts, w.describe(c))
			}
		}
	}
	slices.SortFunc(contacts[start:], func(a, b Contact) int { return cmp.Compare(a.rank(), b.rank()) })
	return contacts, nil
}

func (c *Contact) rank() uint64 {
	a, b := c.ShapeA.Generation, c.ShapeB.Generation
	return uint64(min(a, b))<<32 | uint64(max(a, b))
}

func (w *World) describe(c *solver.Contact) Contact {
	d := Contact{BodyA: w.bodyID(c.BodyA), BodyB: w.bodyID(c.BodyB), ShapeA: w.shapeID(c.ShapeA), ShapeB: w.shapeID(c.ShapeB)}
	if d.Sensor = c.Manifold.Count == 0; !d.Sensor {
		d.Point, d.Normal = w.stored.Bodies[c.BodyA].Center.Add(c.Manifold.Nearest().Anchor), c.Manifold.Normal
	} else if w.stored.Shapes[c.ShapeB].Flags&sensor != 0 {
		d.BodyA, d.BodyB, d.ShapeA, d.ShapeB = d.BodyB, d.BodyA, d.ShapeB, d.ShapeA
	}
	return d
}

func (w *World) isReported(c *solver.Contact) bool {
	return (w.stored.Shapes[c.ShapeA].Flags|w.stored.Shapes[c.ShapeB].Flags)&(sensor|reported) != 0
}

func (w *World) report(events *[]Event, kind EventKind, c *solver.Contact, o solver.Outcome) {
	if w.isReported(c) {
		*events = append(*events, Event{kind, w.describe(c), o.Speed, o.Impulse})
	}
}

// isNear takes a wider gap to part than to meet, so that a resting contact does not flicker.
func isNear(c *solver.Contact) bool {
	return c.Manifold.Gap() < nearGaps[c.Touching&1]
}

var nearGaps = [...]float32{solver.Apart: geom.Slop / 2, solver.Touching: 2 * geom.Slop}

// reportTouches comes after the solver, because only a push shows that shapes which began the step apart have met.
func (w *World) reportTouches() {
	s, hitSpeed := &w.scratch, cmp.Or(w.stored.Settings.HitSpeed, 1)
	s.sunk = solver.Resize(s.sunk, len(s.movers))
	clear(s.sunk)
	for k := range s.solver.ContactOrder {
		ref := &s.solver.ContactOrder[k]
		if !ref.Watched {
			continue
		}
		c, outcome := w.contacts.at(ref.Contact), s.solver.Outcome(k)
		if body := w.sunkBody(c); body != none {
			s.sunk[s.numbers[body]] = true
		}
		switch touching := isNear(c) || outcome.Impulse > 0; {
		case touching && c.Touching == solver.Apart:
			c.Touching = solver.Touching
			w.report(&w.stored.Events, Begin, c, outcome)
		case !touching && c.Touching != solver.Apart:
			c.Touching = solver.Apart
			w.report(&w.stored.Events, End, c, solver.Outcome{})
		}
		if outcome.Speed > hitSpeed {
			w.report(&w.stored.Events, Hit, c, outcome)
		}
	}
}
