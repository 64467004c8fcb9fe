// Package places keeps the moments at which a search reached something new, and chooses the one to go on from.
package places

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/fields"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// Comparison is the nearest that a comparison came to flipping in one tick. Package tally declares the same struct.
type Comparison = struct {
	WasFalse, WasTrue bool
	Distance          float64
	Numbers           [2]float64
	Integers          [2]int64
	Texts             [2]string
}

const (
	maxSituations = 768
	leastGain     = 0.1 // of a landmark
	maxGain       = 1   // in depth, for the new code that one situation leads to
)

// Archive is all that one process has found.
type Archive struct {
	model       *fields.Model
	comparisons int

	code   list     // by block, and by how often it ran in a tick
	counts []uint16 // for each block, a bit for each magnitude that has been seen
	near   list     // comparisons that have never flipped
	bounds []float32
	hints  []*ladder

	situations []*situation
	byKey      map[uint64]*situation
	landmarks  landmarks
	demotions  int
	floor      float64 // the depth that a situation needs to displace another

	// What is known of the present run.
	here  *situation // nil if there was no room for it
	last  *situation // the latest that there was room for
	cells []uint64
	plan  int

	favourites [kindsOfFavourite]*situation
	picks      int
	passes     int // of measuring

	// Kept is set whenever a moment is kept, and Notable when that is for new code, a first result of a comparison, or a new value of a slow field.
	Kept, Notable bool
	// Found counts the places that have been found.
	Found int
	// Admitted counts the situations among them.
	Admitted int
	// Gain is Found with each place weighed by how much it is likely to mean.
	Gain float64
}

// New returns an empty Archive for a game with so many blocks and comparisons.
func New(model *fields.Model, blocks, comparisons int) *Archive {
	return &Archive{
		model: model, comparisons: comparisons, counts: make([]uint16, blocks), bounds: slices.Repeat([]float32{unseen}, 2*comparisons),
		byKey: map[uint64]*situation{}, landmarks: landmarks{byHash: map[uint64]*landmark{}},
	}
}

const magnitudes = 16

// NoteCode takes in the blocks that a tick ran, and reports whether one ran for the first time.
func (a *Archive) NoteCode(at track.Moment, blocks []int32, hits []uint32) (isFirst bool) {
	for _, block := range blocks {
		magnitude := min(bits.Len32(hits[block]), magnitudes-1)
		if a.counts[block]>>magnitude&1 != 0 {
			continue
		}
		isFirst = isFirst || a.counts[block] == 0
		a.counts[block] |= 1 << magnitude
		a.code.visit(uint64(int(block)*magnitudes+magnitude), at, math.MaxInt)
		a.Kept, a.Found, a.Gain = true, a.Found+1, a.Gain+2
	}
	if isFirst {
		a.Notable = true
		if s := a.here; s != nil {
			s.picks, s.stale = s.picks/2, 0
			if s.gain < maxGain {
				s.gain, s.depth = s.gain+0.5, s.depth+0.5
			}
		}
	}
	return isFirst
}

// NoteComparisons takes in those of a tick.
func (a *Archive) NoteComparisons(at track.Moment, made []int32, all []Comparison) {
	s := a.here
	if s == nil || !s.isAwake() {
		s = nil
	}
	for _, site := range made {
		c, key := &all[site], uint64(site)
		if s != nil {
			if s.bounds[2*site] == flipped {
				continue
			}
			if compare(s.bounds[2*site:], c.WasFalse, c.WasTrue, c.Distance) != noNearer {
				a.gain(s, true, s.near.improve(key, at), 0.25)
			}
		}
		// In a chain of conditions, a new link runs no new block.
		if a.bounds[2*site] == unseen && a.bounds[2*site+1] == unseen {
			a.Notable = true
		}
		switch compare(a.bounds[2*site:], c.WasFalse, c.WasTrue, c.Distance) {
		case nearer:
			a.near.improve(key, at)
			a.Kept = true
		case hasFlipped:
			a.near.remove(key)
			a.Notable = true
		default:
		}
	}
}

// IsOpen reports whether a comparison has yet to flip in the present situation.
func (a *Archive) IsOpen(site int32) bool {
	if a.here != nil && a.here.isAwake() {
		return a.here.bounds[2*site] != flipped
	}
	return true
}

func (a *Archive) gain(s *situation, kept, isNew bool, worth float64) {
	if a.Kept = a.Kept || kept; isNew {
		a.Found, a.Gain = a.Found+1, a.Gain+worth
	}
	if isNew && worth >= 0.1 { // a minor view may never run out of new places
		s.size, s.stale = s.size+1, 0
	}
}

// NoteState takes in the state that the model has just observed. moved is what the model said.
func (a *Archive) NoteState(at track.Moment, moved bool) {
	key := a.model.Situation + uint64(at.Segment.Root)
	if a.here == nil || a.here.key != key {
		a.enter(key, at)
	}
	s := a.here
	if s == nil || !s.isAwake() {
		return
	}
	if a.plan != a.model.Plans {
		a.cells, a.plan = a.cells[:0], a.model.Plans
	}
	isFirst := len(a.cells) == 0
	if isFirst {
		s.follow(a.model)
		a.cells = append(a.cells, make([]uint64, len(s.views))...)
	} else if !moved {
		return
	}
	for i := range a.cells {
		view := &a.model.Views[i]
		if cell := a.model.Cell(view); isFirst || cell != a.cells[i] {
			a.cells[i] = cell
			worth := view.Weight / a.model.Views[0].Weight
			kept, isNew := s.views[i].visit(cell, at, int(maxListLength*min(1, 2*worth*worth))+2048)
			a.gain(s, kept, isNew, worth*worth)
		}
	}
}

// Jump says that the next state does not follow from the last.
func (a *Archive) Jump() { a.here, a.last, a.cells = nil, nil, a.cells[:0] }

func (a *Archive) enter(key uint64, at track.Moment) {
	a.forgetFastFields()
	a.here, a.cells = a.byKey[key], a.cells[:0]
	if a.here == nil {
		a.here = a.admit(key)
	}
	if a.here != nil {
		kept, isNew := a.here.entry.visit(0, at, 1)
		a.gain(a.here, kept, isNew, 0.1+a.here.gain)
		a.last = a.here
	}
}

// admit returns nil if there is no room.
func (a *Archive) admit(key uint64) *situation {
	s, from := &situation{key: key, plan: -1}, cmp.Or(a.last, new(situation))
	for _, atom := range a.model.Fresh {
		rarity := a.model.Rarity(atom)
		if a.model.IsLandmark(atom) && a.landmarks.add(atom, from.landmark, leastGain+rarity) {
			s.witness = atom.Hash
		}
		s.gain = max(s.gain, rarity)
	}
	// Or a stream of new ones that differ only in trifles would have all the picks.
	if !slices.ContainsFunc(a.model.Fresh, a.model.IsDeliberate) {
		s.picks = int(float64(from.picks) * (1 - s.gain))
	}
	s.atoms, s.gain = a.model.Atoms(), s.gain/2
	a.landmarks.place(s)
	if s.witness != 0 || len(a.situations) == 0 {
		a.Notable = true
		s.wake(a.comparisons)
	} else if len(a.situations) >= maxSituations && s.depth <= a.floor {
		return nil
	}
	if len(a.situations) >= maxSituations {
		a.evict(maxSituations / 8)
	}
	a.situations, a.byKey[key], a.Admitted = append(a.situations, s), s, a.Admitted+1
	return s
}

// forgetFastFields takes out of each situation the fields that have turned out to be fast, and merges those that then are one.
func (a *Archive) forgetFastFields() {
	if a.demotions == a.model.Demotions {
		return
	}
	a.demotions = a.model.Demotions
	clear(a.byKey)
	a.situations = slices.DeleteFunc(a.situations, func(s *situation) bool {
		s.atoms = slices.DeleteFunc(s.atoms, func(atom fields.Atom) bool {
			if a.model.IsSlow(atom) {
				return false
			}
			if s.key -= atom.Hash; s.witness == atom.Hash {
				s.witness = 0
			}
			return true
		})
		older := a.byKey[s.key]
		if older != nil {
			older.merge(s)
		} else {
			a.byKey[s.key] = s
		}
		return older != nil
	})
	a.landmarks.recount(a.model)
	for _, s := range a.situations {
		a.landmarks.place(s)
	}
	a.floor, a.favourites, a.here = 0, [kindsOfFavourite]*situation{}, nil
}
