package explore

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/places"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/input"
)

// A match from elsewhere is cut into segments of this many ticks, so that no moment in it is far from a snapshot.
const adoptedTicks = 96

// adopt plays a match from elsewhere as if the search had made it up. It returns its end, or where it went wrong.
func (s *searcher[S, I]) adopt(path track.Path, learns bool) (segments []*track.Segment, end track.Moment, isWhole bool) {
	end, length := s.roots[path.Setup].start, path.Runs.Ticks()
	for piece := range path.Runs.Pieces(adoptedTicks) {
		if s.stopping.Load() || s.try(func() { s.goTo(end) }) != nil {
			return segments, end, false
		}
		if learns && s.model.IsPuzzled() {
			s.experiment()
			s.experiment()
		}
		if !s.branch(func() { s.advance(piece) }) {
			return segments, end, false
		}
		segments, end = append(segments, s.run.segment), s.run.now()
	}
	return segments, end, end.Tick() == length
}

// start adopts a match that the user has given, unless it no longer applies to the game.
func (s *searcher[S, I]) start(start job.Start) {
	if start.Game != s.game.Name {
		s.yield.Refused[start.Name] = fmt.Sprintf("it is a replay of the game %q", start.Game)
		return
	}
	root, err := s.rootFor(start.Setup)
	if err == nil {
		start.Runs, err = s.convert(root.sim, start)
	}
	if err != nil {
		s.yield.Refused[start.Name] = err.Error()
		return
	}
	root.longest = max(root.longest, start.Runs.Ticks())
	// The first time through may only teach the search what to look at.
	if s.model.IsPuzzled() {
		s.adopt(start.Path, true)
	}
	segments, end, isWhole := s.adopt(start.Path, false)
	if s.stopping.Load() && !isWhole {
		return
	}
	s.yield.Played = append(s.yield.Played, start.Name)
	for i := 0; i < len(segments) && isWhole && start.Whole; i++ {
		segments[i].End, s.starts[end] = end, start.Name
	}
}

// convert reads the inputs that a version of the game has recorded, and encodes them as this one does.
func (s *searcher[S, I]) convert(sim *lockstep.Sim[S, I], start job.Start) (track.Runs, error) {
	decode, err := input.Decoder(sim.Schema(), s.game.OldInputs, start.Version, s.game.Version)
	if err != nil {
		return nil, err
	}
	frames, err := start.Runs.Frames()
	for tick := 0; tick < len(frames) && err == nil; tick++ {
		f := &frames[tick]
		f.Inputs = slices.Clone(f.Inputs)
		for slot, data := range f.Inputs {
			value, problem := decode([]byte(data))
			in, also := s.maker.Of(value)
			if f.Inputs[slot] = in.Data; cmp.Or(problem, also) != nil {
				err = fmt.Errorf("the inputs of tick %d cannot be read: %w", tick+1, cmp.Or(problem, also))
			}
		}
	}
	return track.RunsOf(frames), err
}

// offer lists the matches that have marks which this worker has not yet sent, as few as hold them all.
func (s *searcher[S, I]) offer(round int) (keepers []job.Keeper) {
	marks := s.archive.Marks(fmt.Sprint(s.Worker, " "), round)
	slices.SortStableFunc(marks, func(a, b places.Marked) int { return b.At.Tick() - a.At.Tick() })
	type reach struct{ ticks, keeper int }
	covered := map[*track.Segment]reach{}
	for _, m := range marks {
		if score, wasSent := s.sent[m.Key]; wasSent && score >= m.Score {
			continue
		}
		s.sent[m.Key] = m.Score
		known, isCovered := covered[m.At.Segment]
		if !isCovered || known.ticks < m.At.Ticks {
			// What new code has written may matter only some ticks later, so the whole run is kept.
			end := cmp.Or(m.At.Segment.End, track.Moment{Segment: m.At.Segment, Ticks: m.At.Segment.Sound})
			if end.Tick() == 0 {
				continue
			}
			known.keeper, keepers = len(keepers), append(keepers, job.Keeper{Path: pathTo(end), Start: s.starts[end]})
			for _, at := range end.Way(nil) {
				if at.Ticks >= covered[at.Segment].ticks {
					covered[at.Segment] = reach{at.Ticks, known.keeper}
				}
			}
		}
		keepers[known.keeper].Marks = append(keepers[known.keeper].Marks, m.Mark)
	}
	return keepers
}
