package physics

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep/physics/internal/solver"
	"github.com/lockstep/lockstep/physics/internal/splice"
)

// contactTable holds the contacts in the order of the stored form, so that a checksum need not copy them.
//
// A contact's index changes as others come and go, which rules out linked lists for each body. But the contacts in
// which a shape is the older are side by side, and a second sorted list has those in which it is the newer.
type contactTable struct {
	list    splice.List[solver.Contact]
	ranks   splice.List[uint64] // of each contact
	swapped splice.List[uint64] // the ranks with their halves swapped, sorted
	dropped []uint32            // the indexes of contacts that edits have ended; the next step takes them out
}

// tableEdits is the changes to make to a contactTable, in order of rank.
type tableEdits struct {
	edits   []splice.Edit
	added   []addedContact
	swapped []uint64 // of all that come or go
	growth  int32
}

type addedContact struct {
	contact *solver.Contact
	rank    uint64
	index   uint32
}

func swapHalves(rank uint64) uint64 { return bits.RotateLeft64(rank, 32) }

func isDropped(c solver.Contact) bool { return c.BodyA == none }

func (t *contactTable) at(index uint32) *solver.Contact { return &t.list.Items()[index] }

// find returns where the contact of a rank is, or would go.
func (t *contactTable) find(rank uint64) (index uint32, exists bool) {
	at, exists := slices.BinarySearch(t.ranks.Items(), rank)
	return uint32(at), exists
}

// of ranges over the indexes of a shape's contacts, in order. It takes the shape's generation.
func (t *contactTable) of(shape uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		contacts, ranks, swapped, first := t.list.Items(), t.ranks.Items(), t.swapped.Items(), uint64(shape)<<32
		k, _ := slices.BinarySearch(swapped, first)
		for ; k < len(swapped) && uint32(swapped[k]>>32) == shape; k++ {
			if at, _ := t.find(swapHalves(swapped[k])); contacts[at].BodyA != none && !yield(at) {
				return
			}
		}
		for at, _ := t.find(first); int(at) < len(ranks) && uint32(ranks[at]>>32) == shape; at++ {
			if contacts[at].BodyA != none && !yield(at) {
				return
			}
		}
	}
}

// drop ends a contact between steps, and leaves a gap.
func (t *contactTable) drop(index uint32) {
	t.at(index).BodyA = none
	t.dropped = append(t.dropped, index)
}

func (t *contactTable) closeGaps(e *tableEdits) {
	slices.Sort(t.dropped)
	e.reset()
	for _, index := range t.dropped {
		e.remove(index, t.ranks.Items()[index])
	}
	t.apply(e)
	t.dropped = t.dropped[:0]
}

// stored returns the contacts without gaps.
func (t *contactTable) stored() []solver.Contact {
	if len(t.dropped) == 0 {
		return t.list.Items()
	}
	return slices.DeleteFunc(slices.Clone(t.list.Items()), isDropped)
}

func (t *contactTable) load(contacts []solver.Contact, rank func(a, b uint32) uint64) {
	ranks, swapped := make([]uint64, len(contacts)), make([]uint64, len(contacts))
	for i := range contacts {
		ranks[i] = rank(contacts[i].ShapeA, contacts[i].ShapeB)
		swapped[i] = swapHalves(ranks[i])
	}
	slices.Sort(swapped)
	*t = contactTable{list: splice.Of(contacts), ranks: splice.Of(ranks), swapped: splice.Of(swapped)}
}

func (e *tableEdits) reset() {
	e.edits, e.added, e.swapped, e.growth = e.edits[:0], e.added[:0], e.swapped[:0], 0
}

// moved returns the index that a contact will have, given the edits so far.
func (e *tableEdits) moved(index uint32) uint32 { return index + uint32(e.growth) }

func (e *tableEdits) remove(index uint32, rank uint64) { e.note(index, rank, -1) }

func (e *tableEdits) insert(before uint32, rank uint64, c *solver.Contact) {
	e.added = append(e.added, addedContact{c, rank, e.moved(before)})
	e.note(before, rank, 1)
}

func (e *tableEdits) note(index uint32, rank uint64, delta int32) {
	e.edits, e.swapped = append(e.edits, splice.Edit{At: int32(index), Delta: delta}), append(e.swapped, swapHalves(rank))
	e.growth += delta
}

func (t *contactTable) apply(e *tableEdits) {
	t.list.Apply(e.edits)
	t.ranks.Apply(e.edits)
	for _, a := range e.added {
		t.list.Items()[a.index], t.ranks.Items()[a.index] = *a.contact, a.rank
	}

	// A key that is in the second list is one that goes, and any other is one that comes.
	slices.Sort(e.swapped)
	keys, at := t.swapped.Items(), 0
	for k, key := range e.swapped {
		at = splice.Seek(keys, at, key)
		e.edits[k] = splice.Edit{At: int32(at), Delta: 1}
		if at < len(keys) && keys[at] == key {
			e.edits[k].Delta = -1
		}
	}
	t.swapped.Apply(e.edits)
	var growth int32
	for k, edit := range e.edits {
		if edit.Delta > 0 {
			t.swapped.Items()[edit.At+growth] = e.swapped[k]
		}
		growth += edit.Delta
	}
}
