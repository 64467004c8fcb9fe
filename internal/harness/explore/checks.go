package explore

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

const (
	// A fault such as map order shows only in some runs.
	rerunsOfNewCode = 4
	loadEvery       = 12 // runs
	// maxDivergences is how many suspects of that kind a round may have. One fault shows in very many runs.
	maxDivergences = 4
)

// check plays the last run again from its snapshot, and sometimes from a save. It reports whether all were the same.
func (s *searcher[S, I]) check() (isSound bool) {
	r, reruns := &s.run, s.dice.IntN(2)
	if r.newCode {
		reruns = rerunsOfNewCode
	} else if s.archive.Kept { // or the search could go on from a moment that no replay leads to
		reruns = 1
	}
	loads := !s.cannotSave && (r.newCode || s.dice.IntN(loadEvery) == 0)
	if r.observed == 0 {
		return true
	} else if s.stopping.Load() { // a costly game must not overrun its time by much
		reruns, loads = min(reruns, 1), false
	}
	isSound = true
	f := s.try(func() {
		for ; isSound && reruns > 0; reruns-- {
			s.restore(s.root.sim, s.origin)
			isSound = s.agrees(s.root.sim, 0, r.observed, true)
		}
		if isSound && loads {
			s.checkLoad()
		}
	})
	if f != nil {
		s.suspectDivergence(r.now(), "a second run with the same inputs "+f.message, nil)
	}
	return isSound && f == nil
}

// agrees plays some ticks of the run again. A run that differs after a restore spoils the moments from there on.
func (s *searcher[S, I]) agrees(sim *lockstep.Sim[S, I], from, to int, spoils bool) bool {
	r, ticks, agreed := &s.run, from, from
	first, _ := slices.BinarySearchFunc(r.digests, from+1, func(d digest, ticks int) int { return d.ticks - ticks })
	digests, same := r.digests[first:], true
	var ran []int32
	s.part = s.part[:0].AppendPart(r.runs, from, to)
	s.play(sim, s.part, func() bool {
		if ticks++; len(digests) > 0 && digests[0].ticks == ticks {
			if same, digests = s.walk(sim) == digests[0].sum, digests[1:]; same {
				agreed = ticks
			}
		}
		ran, _ = s.tally.Blocks()
		return same
	})
	if !same {
		if spoils {
			r.segment.Sound = agreed
		}
		s.suspectDivergence(r.now(), "two runs with the same inputs differ", ran)
	}
	return same
}

// checkLoad moves the run into another Sim at some tick, and plays the rest there.
func (s *searcher[S, I]) checkLoad() {
	root, at := s.root, s.dice.IntN(s.run.observed)
	s.restore(root.sim, s.origin)
	if !s.agrees(root.sim, 0, at, true) {
		return
	}
	was := s.watch.begin(checking)
	data, err := root.sim.Marshal()
	if err == nil && root.twin == nil {
		root.twin, err = s.newSim(s.run.segment.Root)
	}
	if err == nil {
		s.enter(report.Loaded)
		err = root.twin.Unmarshal(data)
		s.leave()
	}
	s.watch.begin(was)
	switch {
	case errors.Is(err, state.ErrNotEncodable):
		s.refusals++
		s.cannotSave = s.refusals > 64 && s.loads == 0
		if s.refusals == 1 {
			s.yield.Skipped = append(s.yield.Skipped, report.Skip{Check: report.SaveLoad, Why: err.Error()})
		}
	case err != nil:
		s.suspectDivergence(s.run.now(), "a save does not load: "+err.Error(), nil)
	default:
		s.loads++
		s.agrees(root.twin, at, s.run.observed, false)
	}
}

// suspectDivergence passes on a match if its last tick ran code that no earlier suspect's did, and otherwise ever more seldom.
func (s *searcher[S, I]) suspectDivergence(at track.Moment, message string, ran []int32) {
	s.divergences++
	isNew := slices.ContainsFunc(ran, func(block int32) bool { return !s.suspected[block] })
	if !isNew && bits.OnesCount(uint(s.divergences)) > 1 || len(s.yield.Suspects) >= maxDivergences {
		return
	}
	for _, block := range ran {
		s.suspected[block] = true
	}
	s.yield.Suspects = append(s.yield.Suspects, job.Suspect{Path: pathTo(at), Message: message})
}
