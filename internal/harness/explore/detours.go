package explore

import (
	"slices"

	"github.com/lockstep/lockstep/internal/harness/job"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/fields"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

const studies = 96

// study learns which fields the inputs steer along a match, from experiments that play its own inputs at the wrong time.
// It leaves out the last frame, which may end the process.
func (s *shrinker[S, I]) study(frames []track.Frame) {
	s.model, frames = fields.New(s.reader), frames[:len(frames)-1]
	s.walk(s.sim)
	s.model.Observe(0)
	var effort int64
	s.playUntil(frames, false, func() bool {
		s.walk(s.sim)
		s.model.Observe(1)
		effort += int64(s.effort())
		return false
	})
	s.perTick = 100 + effort/int64(max(1, len(frames)))
	if s.Symptom == job.Crashes && len(s.Suspect.Blocks) == 0 || len(frames) < 2 {
		return
	}
	var e fields.Experiment
	var start lockstep.Snapshot
	for range min(studies, 1+quickEffort/8/(200*s.perTick)) {
		from, length := s.dice.IntN(len(frames)), 2+s.dice.IntN(12)
		s.playUntil(frames[:from], true, func() bool { return false })
		if s.try(func() {
			s.save(s.sim, &start)
			s.walk(s.sim)
			s.model.Start(&e)
			for run := range 2 {
				s.restore(s.sim, &start)
				steering := make([]track.Frame, length)
				for i, first := 0, s.dice.IntN(len(frames)); i < length; i++ {
					steering[i].Inputs = frames[(first+i)%len(frames)].Inputs
				}
				for stage, part := range stagesOf(track.RunsOf(steering), length) {
					s.play(s.sim, part, nil)
					s.walk(s.sim)
					s.model.Record(&e, run, fields.Stage(stage))
				}
			}
		}) == nil {
			s.model.Learn(&e)
		}
	}
	s.model.Replan()
}

const maxKeyedViews = 3

// keys describes the state before each frame in several ways, from the most exact to the least.
func (s *shrinker[S, I]) keys(frames []track.Frame) [][]uint64 {
	if s.keyed != nil && slices.EqualFunc(frames, s.keyedFrames, track.Same) {
		return s.keyed
	}
	var views []*fields.View
	for i := range s.model.Views {
		if v := &s.model.Views[i]; len(views) < maxKeyedViews && (v.Size() > 1 || len(views) == 0) {
			views = append(views, v)
		}
	}
	lists := make([][]uint64, 1+2*len(views))
	note := func() bool {
		s.budget -= s.perTick + int64(s.size)
		s.walk(s.sim)
		s.model.Observe(0)
		whole := s.model.Situation
		for i := range s.model.Views {
			if v := &s.model.Views[i]; v.Size() > 1 || len(views) > 0 && v == views[0] {
				whole = fields.Mix(whole, s.model.Exact(v))
			}
		}
		lists[0] = append(lists[0], whole)
		for i, v := range views {
			lists[1+i] = append(lists[1+i], fields.Mix(s.model.Situation, s.model.Exact(v)))
			lists[1+len(views)+i] = append(lists[1+len(views)+i], s.model.Exact(v))
		}
		return false
	}
	s.playUntil(nil, false, nil)
	note()
	s.playUntil(frames[:len(frames)-1], false, note)
	s.keyed, s.keyedFrames = lists, frames
	return lists
}
