package places

import "github.com/lockstep/lockstep/internal/harness/explore/fields"

// landmark is a value of a slow field that looks like progress, such as level 3.
type landmark struct {
	fields.Atom
	parent      *landmark // the deepest one in the situation from which it was first reached
	gain, depth float64
}

func (l *landmark) height() float64 {
	if l == nil {
		return 0
	}
	return l.depth
}

// landmarks lists each after its parent.
type landmarks struct {
	list   []*landmark
	byHash map[uint64]*landmark
}

const maxLandmarks = 1 << 17

// add reports whether the atom is new.
func (ls *landmarks) add(atom fields.Atom, parent *landmark, gain float64) bool {
	if ls.byHash[atom.Hash] != nil || len(ls.list) >= maxLandmarks {
		return false
	}
	l := &landmark{atom, parent, gain, parent.height() + gain}
	ls.list, ls.byHash[atom.Hash] = append(ls.list, l), l
	return true
}

// recount takes out the gains of fields that have turned out to be fast.
func (ls *landmarks) recount(m *fields.Model) {
	for _, l := range ls.list {
		if !m.IsSlow(l.Atom) {
			l.gain = 0
		}
		l.depth = l.parent.height() + l.gain
	}
}

// place sets a situation's depth from its atoms.
func (ls *landmarks) place(s *situation) {
	s.landmark = nil
	for _, atom := range s.atoms {
		if l := ls.byHash[atom.Hash]; l.height() > s.landmark.height() {
			s.landmark = l
		}
	}
	s.depth = s.landmark.height() + s.gain
}
