package physics

import (
	"cmp"
	"iter"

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
// They are as the last step found them, before it moved the bodies. It looks through all of the world's contacts.
func (w *World) AppendContacts(contacts []Contact, body BodyID) ([]Contact, error) {
	if _, err := w.body(body); err != nil {
		return contacts, err
	}
	for i := range w.stored.Contacts {
		if c := &w.stored.Contacts[i]; (c.BodyA == body.Index || c.BodyB == body.Index) && c.Touching != 0 {
			contacts = append(contacts, w.describe(c))
		}
	}
	return contacts, nil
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

// reportTouches comes after the solver, because only a push shows that shapes which began the step apart have met.
func (w *World) reportTouches() {
	hitSpeed := cmp.Or(w.stored.Settings.HitSpeed, 1)
	for k, ref := range w.scratch.problem.ContactOrder {
		c := &w.stored.Contacts[ref.Contact]
		// It takes a wider gap to part than to meet, so that a resting contact does not flicker.
		near := c.Manifold.Gap() < geom.Slop/2 || c.Touching != 0 && c.Manifold.Gap() < 2*geom.Slop
		if near && !w.isReported(c) {
			c.Touching = 1
			continue
		}
		outcome := w.scratch.solver.Outcome(k, c)
		switch touching := near || outcome.Impulse > 0; {
		case touching && c.Touching == 0:
			c.Touching = 1
			w.report(&w.stored.Events, Begin, c, outcome)
		case !touching && c.Touching != 0:
			c.Touching = 0
			w.report(&w.stored.Events, End, c, solver.Outcome{})
		}
		if outcome.Speed > hitSpeed {
			w.report(&w.stored.Events, Hit, c, outcome)
		}
	}
}
