package explore

import (
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// run is the stretch of play that is under way.
type run struct {
	segment  *track.Segment
	runs     track.Runs
	ticks    int
	observed int // the last tick that was
	digests  []digest
	newCode  bool
}

// digest is that of the state after some ticks of a run.
type digest struct {
	ticks int
	sum   uint64
}

func (r *run) now() track.Moment { return track.Moment{Segment: r.segment, Ticks: r.ticks} }

// branch plays one run from the moment that goTo was given, and checks it. script calls advance. It reports whether all went well.
func (s *searcher[S, I]) branch(script func()) bool {
	s.run = run{segment: s.from.Branch(), runs: s.run.runs[:0], digests: s.run.digests[:0]}
	f := s.try(func() {
		if !s.isAtOrigin {
			s.restore(s.root.sim, s.origin)
		}
		s.isAtOrigin = false
		s.archive.Jump()
		s.run.digests = append(s.run.digests, digest{0, s.walk(s.root.sim)})
		s.archive.NoteState(s.from, s.model.Observe(0))
		s.archive.Notable = false
		s.maker.Overhear(s.model.Value(s.dice.Uint64()))
		script()
	})
	s.run.segment.Runs, s.run.segment.Sound = slices.Clone(s.run.runs), s.run.ticks
	if f != nil {
		s.noteFault(f, track.Moment{Segment: s.run.segment, Ticks: s.run.ticks + 1})
	}
	isSound := s.check()
	s.archive.Kept = false
	return f == nil && isSound
}

// advance plays on in the run, and ends with an observation.
func (s *searcher[S, I]) advance(runs track.Runs) {
	s.advanceUnseen(runs)
	s.observe()
}

func (s *searcher[S, I]) advanceUnseen(runs track.Runs) {
	if s.stopping.Load() {
		return
	}
	before := len(s.run.runs)
	if room := s.room(s.run.now()); room > waitTicks {
		s.run.runs = append(s.run.runs, runs...)
	} else {
		s.run.runs = s.run.runs.AppendPart(runs, 0, room)
	}
	s.journal.write(s.run.runs)
	s.play(s.root.sim, s.run.runs[before:], s.afterTick)
}

func (s *searcher[S, I]) afterTick() bool {
	r := &s.run
	r.ticks++
	ran, hits := s.tally.Blocks()
	made, all := s.tally.Comparisons()
	if s.Unordered {
		slices.Sort(ran)
		slices.Sort(made)
	}
	isNew := s.archive.NoteCode(r.now(), ran, hits)
	s.archive.NoteComparisons(r.now(), made, all)
	if r.newCode = r.newCode || isNew; s.archive.Notable || r.ticks-r.observed >= s.stride {
		s.observe()
	}
	return !s.stopping.Load()
}

func (s *searcher[S, I]) observe() {
	r := &s.run
	if r.observed == r.ticks {
		return
	}
	r.digests = append(r.digests, digest{r.ticks, s.walk(s.root.sim)})
	s.archive.NoteState(r.now(), s.model.Observe(r.ticks-r.observed))
	if r.observed = r.ticks; s.archive.Notable {
		s.archive.Notable = false
		s.planner.noteUseful(r.runs, r.ticks)
	}
	if s.game.Progress != nil {
		s.enterAside(report.Progress)
		s.root.sim.With(func(v *S) { s.game.Progress(v, s.hint) })
		s.leave()
	}
}

func (s *searcher[S, I]) hint(name string, value int) { s.archive.NoteHint(s.run.now(), name, value) }

// chooseStride sets how many ticks lie between two observations in a run of some length. A small state is observed after every tick,
// and a larger one seldom enough to leave most of the time to the game. A short run is often a few moves, each of which counts.
func (s *searcher[S, I]) chooseStride(ticks int) {
	const cheap, affordable = 1000, 8000 // nanoseconds
	cost, most := 200+s.size/6+20*s.reader.Effort(), 8
	if s.size > 1<<18 {
		most = 32
	}
	if s.stride = 1; cost > affordable || cost > cheap && ticks > 32 {
		s.stride = min(most, 1+3*cost/max(1, s.tickEffort))
	}
}

func (s *searcher[S, I]) noteFault(f *fault, at track.Moment) {
	switch {
	case f.hook == report.Bot || f.hook == report.Progress:
		s.warn(string(f.hook)+" "+f.signature, "%s %s; the search went on without it there", f.hook, f.message)
	case f.hook != report.Step:
		s.suspectDivergence(at.Back(1), string(f.hook)+" "+f.message, nil)
	case f.signature != "" && !s.known[f.signature]:
		s.known[f.signature] = true
		s.yield.Suspects = append(s.yield.Suspects, job.Suspect{Path: pathTo(at), Symptom: f.symptom, Signature: f.signature, Blocks: f.blocks, Message: "Step " + f.message})
	}
}

func pathTo(m track.Moment) track.Path {
	return track.Path{Setup: m.Segment.Root, Runs: track.Runs(nil).AppendWay(m.Way(nil))}
}
