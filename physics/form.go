package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
)

const formName = "physics.World/1"

// StateForm gives package state the world's logical contents, which share its storage. Games do not call it.
func (w *World) StateForm() (name string, form any) {
	s := w.stored
	s.Revision = Revision
	s.Bodies, s.Shapes, s.Joints = nilIfEmpty(s.Bodies), nilIfEmpty(s.Shapes), nilIfEmpty(s.Joints)
	s.Contacts, s.Events, s.Pending = nilIfEmpty(w.contacts.stored()), nilIfEmpty(s.Events), nilIfEmpty(w.appendSurfaces(s.Pending))
	return formName, &s
}

// nilIfEmpty hides how much a slice has ever held.
func nilIfEmpty[T any](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	return slices.Clip(s)
}

// LoadStateForm replaces the world with a form of the type that StateForm returns, and keeps the form's storage.
// After an error the world is unchanged. Games do not call it.
func (w *World) LoadStateForm(form any) error {
	s, ok := form.(*stored)
	if !ok || s == nil {
		return fmt.Errorf("%w: a %T is not the form of a World", ErrInvalid, form)
	}
	loaded := World{stored: *s}
	if err := loaded.validate(); err != nil {
		return err
	}
	// A decoder can make two slices share an array, and a step appends one of these to the other.
	loaded.stored.Events, loaded.stored.Pending = slices.Clone(s.Events), slices.Clone(loaded.stored.Pending)
	loaded.rebuild()
	*w = loaded
	return nil
}

// rebuild works out everything that is not stored.
func (w *World) rebuild() {
	s := &w.stored
	_, w.freeBodies = byAge(s.Bodies, (*bodyRecord).generation)
	for slot := range uint32(len(s.Bodies)) {
		w.attachBody(slot)
	}
	w.contacts.load(s.Contacts, w.rank)
	s.Contacts = nil

	var shapes []uint32
	shapes, w.freeShapes = byAge(s.Shapes, (*shapeRecord).generation)
	for _, slot := range shapes {
		w.attachShape(slot)
	}

	var joints []uint32
	joints, w.freeJoints = byAge(s.Joints, jointGeneration)
	for _, slot := range joints {
		w.linkJoint(slot)
	}
}

func (b *bodyRecord) generation() uint32     { return b.Generation }
func (s *shapeRecord) generation() uint32    { return s.Generation }
func jointGeneration(j *solver.Joint) uint32 { return j.Generation }

// byAge returns the occupied slots from oldest to newest, and the vacant ones.
func byAge[T any](records []T, generation func(*T) uint32) (occupied []uint32, vacant freeSlots) {
	for i := len(records) - 1; i >= 0; i-- {
		if generation(&records[i]) == 0 {
			vacant = append(vacant, uint32(i))
		} else {
			occupied = append(occupied, uint32(i))
		}
	}
	slices.SortFunc(occupied, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(generation(&records[a]), generation(&records[b])), cmp.Compare(a, b))
	})
	return occupied, vacant
}
