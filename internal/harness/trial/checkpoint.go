package trial

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
	"github.com/lockstep/lockstep/state"
)

// Experiments on a late fault start from a save that is at least a lead before it, and may play a lead past it.
const (
	saveEvery      = 256
	checkpointLead = 128
	saveBudget     = 128 << 20
)

// saves holds a match's states at intervals, which widen as it goes on so that they stay within the budget.
type saves struct {
	list   []job.Checkpoint
	size   int
	failed bool
}

func (s *saves) offer(tick int64, marshal func() ([]byte, error)) {
	if s == nil || s.failed || tick == 0 || tick%saveEvery != 0 {
		return
	}
	data, err := marshal()
	if s.failed = err != nil; s.failed {
		return
	}
	s.list, s.size = append(s.list, job.Checkpoint{Tick: tick, Save: data}), s.size+len(data)
	if s.size <= saveBudget {
		return
	}
	// The last two stay, for a fault that ends the match.
	for i := len(s.list) - 3; i >= 0; i -= 2 {
		s.size -= len(s.list[i].Save)
		s.list = slices.Delete(s.list, i, i+1)
	}
}

// checkpoint returns the last save that is well before all the findings, or nil.
func (ref *reference[S, I]) checkpoint(findings []report.Finding) *job.Checkpoint {
	if len(findings) == 0 {
		return nil
	}
	earliest := slices.MinFunc(findings, func(a, b report.Finding) int { return cmp.Compare(a.Tick, b.Tick) }).Tick
	for _, c := range slices.Backward(ref.saves.list) {
		if c.LastTick = min(int64(len(ref.frames)), earliest+checkpointLead); c.Tick > earliest-checkpointLead || c.LastTick < earliest {
			continue
		}
		var err error
		if c.Frames, err = encodeFrames(ref.schema, ref.frames[c.Tick:c.LastTick]); err == nil {
			c.Joins = joinProfiles(ref.frames[c.Tick:c.LastTick])
			return &c
		}
	}
	return nil
}

// resume makes the reference start where its first run does.
func (t *trial[S, I]) resume(ref *reference[S, I], first *run[S, I]) error {
	if ref.schema = first.Schema(); t.From == nil {
		return nil
	}
	frames, err := t.receive(first, t.From.Frames, t.From.Joins, int(t.Ticks-first.Tick()))
	if err != nil {
		return err
	}
	ref.first, ref.captures = first.Tick(), make([]*state.Capture, first.Tick())
	ref.startAt(ref.first)
	t.recording = &recording[S, I]{setup: first.Setup(), frames: append(make([]lockstep.Frame[I], ref.first), frames...)}
	if int64(len(t.recording.frames)) < t.Ticks {
		return errors.New("the checkpoint's inputs end too soon")
	}
	return nil
}
