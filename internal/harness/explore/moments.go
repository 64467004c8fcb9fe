package explore

import (
	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// root is one setup, with the Sim that plays all of its matches.
type root[S, I any] struct {
	sim     *lockstep.Sim[S, I]
	twin    *lockstep.Sim[S, I] // for loading into
	start   track.Moment
	first   lockstep.Snapshot
	longest int // of the matches that the search was given
}

// snapshots is a cache. Any moment can be played again from an earlier one.
type snapshots struct {
	of    map[track.Moment]*lockstep.Snapshot
	order []track.Moment
	limit int
}

const (
	maxSnapshots = 2048
	// On a long way to a moment, one is saved after about this many ticks.
	snapshotEvery = 256
)

// fitSnapshots sets how many are kept, from the size of the present state.
func (s *searcher[S, I]) fitSnapshots(sim *lockstep.Sim[S, I]) {
	history := sim.NewHistory()
	history.Save()
	size, _ := history.Size()
	// A snapshot also keeps alive the objects that it is a copy of.
	c := &s.snapshots
	c.limit = min(c.limit, max(2, s.Memory/3/(2*size+1024)))
	for ; len(c.order) > c.limit; c.order = c.order[1:] {
		delete(c.of, c.order[0])
	}
}

func (s *searcher[S, I]) remember(sim *lockstep.Sim[S, I], m track.Moment) *lockstep.Snapshot {
	c, snapshot := &s.snapshots, (*lockstep.Snapshot)(nil)
	if len(c.order) < c.limit {
		c.order, snapshot = append(c.order, m), new(lockstep.Snapshot)
	} else {
		old := &c.order[s.dice.IntN(len(c.order))]
		snapshot = c.of[*old]
		delete(c.of, *old)
		*old = m
	}
	c.of[m] = snapshot
	s.save(sim, snapshot)
	return snapshot
}

// goTo takes a moment's Sim there, and makes it the one that runs start from.
func (s *searcher[S, I]) goTo(m track.Moment) {
	s.root, s.from, s.way = s.roots[m.Segment.Root], m, m.Way(s.way[:0])
	s.journal.goTo(m.Segment.Root, s.way)
	s.origin, s.isAtOrigin = &s.root.first, true
	next := 1
	for i := len(s.way) - 1; i > 0; i-- {
		if snapshot := s.snapshots.of[s.way[i]]; snapshot != nil {
			s.origin, next = snapshot, i+1
			break
		}
	}
	s.restore(s.root.sim, s.origin)
	for saved := s.way[next-1].Tick(); next < len(s.way); next++ {
		at := s.way[next]
		s.part = s.part[:0].AppendPart(at.Segment.Runs, 0, at.Ticks)
		s.play(s.root.sim, s.part, nil)
		if at == m || at.Tick()-saved >= snapshotEvery {
			s.origin, saved = s.remember(s.root.sim, at), at.Tick()
		}
	}
}
