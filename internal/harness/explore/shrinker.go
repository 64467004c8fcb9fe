package explore

import (
	"context"
	"slices"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/fields"
	"github.com/lockstep/lockstep/internal/harness/explore/shrink"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// Shrinking is bounded by its guessed effort, so that it gives the same result each time. The clock only stops a guess that is far out.
const (
	quickEffort  = 4_000_000_000
	judgeEffort  = 12_000_000_000
	polishEffort = 2_500_000_000 // of the judge, after a guess that it has accepted
	// A judge starts a process, and plays the match about this many times.
	judgeStart = 25_000_000
	judgeRuns  = 16

	checkpoints = 24
)

// shrinker plays the candidates for a smaller match.
type shrinker[S, I any] struct {
	*player[S, I]
	job.Shrink
	sim      *lockstep.Sim[S, I]
	model    *fields.Model
	deadline time.Time
	budget   int64
	perTick  int64

	// saved has the states after every stride of the frames that were last played.
	played []track.Frame
	saved  []*lockstep.Snapshot
	valid  int
	stride int

	keyed       [][]uint64 // the last answer of keys
	keyedFrames []track.Frame
}

func (p *player[S, I]) shrink(request job.Shrink) (track.Runs, error) {
	frames, err := request.Runs.Frames()
	if err != nil {
		return nil, err
	}
	s := &shrinker[S, I]{player: p, Shrink: request, deadline: time.Now().Add(request.Limit), valid: 1, stride: max(16, len(frames)/checkpoints)}
	if s.sim, err = p.newSim(request.Setup); err != nil {
		return nil, err
	}
	s.learn(request.Known)
	s.saved = []*lockstep.Snapshot{new(lockstep.Snapshot)}
	s.save(s.sim, s.saved[0])
	s.study(frames)
	game := shrink.Game{Setup: p.Setups[request.Setup], Keys: s.keys, Simpler: s.maker.Simpler}
	game.Spent = func() bool { return s.budget < 0 || time.Now().After(s.deadline) }

	left := int64(judgeEffort)
	// Playing here is hundreds of times quicker than asking the judge, so it goes first even where it can only guess.
	if game.Test = s.quickTest(frames); game.Test != nil {
		s.budget = quickEffort
		if length := game.Test(frames); length > 0 && request.Judge == nil {
			frames = frames[:length]
		}
		if shrunk := shrink.Match(game, frames); request.Judge == nil || s.askJudge(shrunk) > 0 {
			frames, left = shrunk, polishEffort
		}
	}
	if request.Judge != nil && !request.Finding.IsHang() {
		s.budget, game.Test = left, s.askJudge
		frames = shrink.Match(game, frames)
	}
	return track.RunsOf(frames), nil
}

// playUntil plays frames until stop says so or something goes wrong, and returns how many it has begun. It may skip a start that it has played before.
func (s *shrinker[S, I]) playUntil(frames []track.Frame, skips bool, stop func() bool) (ticks int, f *fault) {
	same := 0
	for skips && same < min(len(frames)-1, len(s.played)) && track.Same(frames[same], s.played[same]) {
		same++
	}
	s.valid, s.played = min(s.valid, same/s.stride+1), frames
	ticks = (s.valid - 1) * s.stride
	s.budget -= int64(len(frames)) * 20
	f = s.try(func() {
		for s.restore(s.sim, s.saved[s.valid-1]); ticks < len(frames); {
			frame := frames[ticks]
			s.frame = lockstep.Frame[I]{Inputs: s.frame.Inputs[:0], Joined: frame.Joined, Left: frame.Left, Missed: frame.Missed, Profiles: frame.Profiles}
			for _, in := range frame.Inputs {
				s.frame.Inputs = append(s.frame.Inputs, s.decode([]byte(in)))
			}
			ticks++
			s.budget -= s.perTick
			if s.step(s.sim, s.frame); stop() {
				return
			}
			if ticks%s.stride == 0 {
				if s.valid == len(s.saved) {
					s.saved = append(s.saved, new(lockstep.Snapshot))
				}
				s.save(s.sim, s.saved[s.valid])
				s.valid++
			}
		}
		ticks = 0
	})
	return ticks, f
}

// quickTest returns a test that needs no other process, or nil if there is none.
func (s *shrinker[S, I]) quickTest(frames []track.Frame) func([]track.Frame) int {
	wanted := s.Suspect.Blocks
	if s.Symptom == job.Diverges {
		wanted = s.rarestBlocks(frames[:max(1, min(len(frames), int(s.Finding.Tick)))])
	}
	if len(wanted) == 0 && s.Symptom != job.Stops {
		return nil
	}
	runsWanted := func() bool {
		_, hits := s.tally.Blocks()
		return (s.Symptom == job.Diverges || s.Symptom == job.Reaches) && !slices.ContainsFunc(wanted, func(block int) bool { return hits[block] == 0 })
	}
	return func(frames []track.Frame) int {
		ticks, f := s.playUntil(frames, true, runsWanted)
		if f != nil && f.symptom == job.Hangs {
			s.budget -= 1_000_000 * int64(1+2*s.mostLongRuns)
		}
		isSame := f == nil || f.symptom == s.Symptom && (f.symptom == job.Hangs && f.signature == "" || f.signature == s.Signature && f.symptom == job.Stops ||
			f.symptom == job.Crashes && f.blocks[0] == wanted[0])
		if !isSame {
			return 0
		}
		return ticks
	}
}

// rarestBlocks returns those of the last tick that ran in the fewest ticks. A fault that shows so late is likely to lie in one.
func (s *shrinker[S, I]) rarestBlocks(frames []track.Frame) (rarest []int) {
	counts := make([]int, s.Explore.Blocks)
	var last []int32
	if _, f := s.playUntil(frames, false, func() bool {
		ran, _ := s.tally.Blocks()
		for _, block := range ran {
			counts[block]++
		}
		last = append(last[:0], ran...)
		return false
	}); f != nil {
		return nil
	}
	for _, block := range last {
		if len(rarest) == 0 || counts[block] < counts[rarest[0]] {
			rarest = []int{int(block)}
		} else if counts[block] == counts[rarest[0]] {
			rarest = append(rarest, int(block))
		}
	}
	return rarest
}

func (s *shrinker[S, I]) askJudge(frames []track.Frame) int {
	runs := judgeRuns
	for _, peer := range s.Judge.Peers {
		runs += 4 * max(1, peer.Slowdown)
		s.budget -= judgeStart * int64(max(1, peer.Slowdown/2))
	}
	s.budget -= judgeStart + int64(len(frames)*runs)*s.perTick
	r, err := Judge{*s.Judge, s.Game, s.timeout}.Try(context.Background(), s.Setups[s.Setup], track.RunsOf(frames))
	if err != nil {
		return 0
	}
	for _, f := range r.Findings {
		if !SameFault(f, s.Finding) {
			continue
		} else if f.Check == report.Rollback { // what the run went ahead into may come after the tick that differs
			return len(frames)
		}
		return max(1, min(len(frames), int(f.Tick)))
	}
	return 0
}
