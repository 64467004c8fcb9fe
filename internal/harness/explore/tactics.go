package explore

import (
	"github.com/lockstep/lockstep/internal/harness/explore/fields"
	"github.com/lockstep/lockstep/internal/harness/explore/inputs"
	"github.com/lockstep/lockstep/internal/harness/explore/places"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
	"github.com/lockstep/lockstep/internal/harness/report"
)

const (
	longestRun  = 240
	runsPerPick = 3
)

// explore picks a moment, and tries a few things from it.
func (s *searcher[S, I]) explore() {
	from, ok := s.archive.Pick(s.dice)
	if !ok {
		from = s.roots[0].start
	}
	// The moment may be just after the mistake, or just after the event that is worth seeing again.
	if s.dice.IntN(3) == 0 {
		from = from.Back(1 + s.dice.IntN(1<<s.dice.IntN(8)))
	}
	if room := s.room(from); room < longestRun/4 {
		from = from.Back(longestRun/4 - room)
	}
	if f := s.try(func() { s.goTo(from) }); f != nil {
		from.Segment.Sound = min(from.Segment.Sound, from.Ticks-1)
		s.suspectDivergence(from, "a second run with the same inputs "+f.message, nil)
		return
	}
	switch luck := s.dice.IntN(24); {
	case s.archive.Admitted >= s.nextWait:
		s.wait()
	case luck == 0 || luck < 8 && s.model.IsPuzzled():
		s.experiment()
	case luck >= 22:
		s.solve()
	default:
		last := lastInputs(from.Segment.Runs, from.Ticks)
		for range runsPerPick {
			s.branch(func() { s.improvise(last) })
		}
	}
}

// room returns how many more ticks a match may have.
func (s *searcher[S, I]) room(m track.Moment) int {
	return s.MaxTicks + s.roots[m.Segment.Root].longest - m.Tick()
}

func (s *searcher[S, I]) players() int { return s.Setups[s.from.Segment.Root].Players }

func (s *searcher[S, I]) somebody() int {
	if s.dice.IntN(2) == 0 {
		return 0
	}
	return s.dice.IntN(s.players())
}

func (s *searcher[S, I]) improvise(last []string) {
	longest, before := [...]int{6, 16, 32, 64, 120, longestRun}[s.length.pick(s.dice, 6)], s.archive.Gain
	ticks := longest - s.dice.IntN(longest/2)
	s.chooseStride(ticks)
	switch luck := s.dice.IntN(32); {
	case luck < 6 && s.game.Bot != nil && !s.distrustsBot:
		s.followBots(ticks)
	case luck == 8:
		s.advance(s.planner.reseat(s.players(), s.root.sim.Present()))
	case luck == 6 || luck == 7 && len(s.planner.tricks) > 0:
		s.advance(s.shortTrick(luck == 7))
	default:
		s.advance(s.planner.plan(ticks, s.players(), s.root.sim.Present(), last))
		// Capped, so that a walk into a new level does not outweigh all else.
		gain := min(s.archive.Gain-before, 8)
		s.planner.reward(gain, ticks)
		s.length.reward(gain, ticks)
	}
	s.overhear()
	s.tickEffort += (s.effort() - s.tickEffort) / 8
}

// shortTrick repeats what has worked elsewhere, or else types a word from the game's source.
func (s *searcher[S, I]) shortTrick(repeats bool) track.Runs {
	if repeats {
		return s.planner.trick()
	}
	base, _ := s.maker.Decode(s.planner.someInput()) // the search has made it
	if s.dice.IntN(2) == 0 {
		base = inputs.Input[I]{}
	}
	var typed []string
	for _, in := range s.maker.Spell(base) {
		typed = append(typed, in.Data)
	}
	return s.planner.solo(s.somebody(), s.dice.IntN(2), append(typed, s.planner.someInput())...)
}

// botChecks is how many of a Bot's first calls are watched for a change to the state.
const botChecks = 64

func (s *searcher[S, I]) followBots(ticks int) {
	sim, given := s.root.sim, make([]string, s.players())
	for range ticks {
		var before uint64
		if s.botCalls++; s.botCalls <= botChecks {
			before = s.walk(sim)
		}
		was := s.watch.begin(stepping)
		s.enter(report.Bot)
		for slot := range sim.Present().All() {
			in, _ := s.maker.Of(sim.Bot(slot, s.dice)) // or else the zero input; lockstep check says why
			given[slot] = in.Data
		}
		s.leave()
		s.watch.begin(was)
		if s.botCalls <= botChecks && s.walk(sim) != before {
			s.distrustsBot = true
			s.warn("Bot", "Bot changes the state, so the search did not use it; lockstep why names the line")
			return
		}
		s.advanceUnseen(s.planner.each(1, given...))
	}
	s.observe()
	s.planner.stock = keep(s.dice, s.planner.stock, stockSize, given[s.somebody()])
}

// overhear lets later inputs hold some of the numbers and texts that the game compares.
func (s *searcher[S, I]) overhear() {
	if made, all := s.tally.Comparisons(); len(made) > 0 {
		c, side := &all[made[s.dice.IntN(len(made))]], s.dice.IntN(2)
		if !c.WasFalse || !c.WasTrue { // or it stopped taking notes, at a point that a map's order may decide
			s.maker.Overhear(c.Numbers[side])
			s.maker.OverhearText(c.Texts[side])
		}
	}
}

const (
	solvingSteps = 10
	maxOperands  = 256
)

// solve gives one input again and again, each time changed to what the game has just compared it with.
func (s *searcher[S, I]) solve() {
	in, slot := s.maker.Filled(), s.somebody()
	if luck := s.dice.IntN(4); luck > 0 {
		in, _ = s.maker.Decode(s.planner.usefulInput()) // the search has made it
		if luck == 1 {
			in = s.maker.Mutate(in)
		}
	}
	var compared []places.Comparison
	first := map[int32]places.Comparison{}
	for range solvingSteps {
		s.branch(func() {
			s.advance(s.planner.solo(slot, 0, in.Data))
			compared = s.unsolved(compared[:0], first)
		})
		var isChanged bool
		if in, isChanged = s.maker.Solve(in, compared); !isChanged {
			in = s.maker.Mutate(in)
		}
	}
}

// unsolved appends the last tick's comparisons that had only one result. Mostly it keeps to those that the input has a say in,
// which it knows by their operands not being the first that were seen.
func (s *searcher[S, I]) unsolved(list []places.Comparison, first map[int32]places.Comparison) []places.Comparison {
	made, all := s.tally.Comparisons()
	isLater, isChoosy := len(first) > 0, s.dice.IntN(4) > 0
	for _, site := range made[:min(len(made), maxOperands)] {
		c := all[site]
		before, isKnown := first[site]
		if !isKnown {
			first[site] = c
		}
		if c.WasFalse != c.WasTrue && (!isLater || !isChoosy || (!isKnown || c != before) && s.archive.IsOpen(site)) {
			list = append(list, c)
		}
	}
	return list
}

// A long wait shows which slow fields change by themselves, such as the weather. Each would multiply the situations.
const (
	waitTicks  = 1200
	leastWaits = 12 // new situations from one wait to the next
)

func (s *searcher[S, I]) wait() {
	before := s.model.Demotions
	s.chooseStride(waitTicks)
	s.model.Idle = true
	s.branch(func() { s.advance(s.planner.each(waitTicks)) })
	s.model.Idle = false
	if s.waits += s.waits/4 + 1; s.model.Demotions > before {
		s.waits = 0
	}
	s.nextWait = s.archive.Admitted + leastWaits + s.waits
}

// After its inputs, a run of an experiment waits for this long, and then this much longer.
const (
	settlingTicks = 24
	settledTicks  = 8
)

// stagesOf returns what is played up to each stage of an experiment, given its inputs.
func stagesOf(runs track.Runs, ticks int) []track.Runs {
	idle := track.AppendFrame(nil, track.Frame{})
	return []track.Runs{
		fields.AlmostSteered: track.Runs(nil).AppendPart(runs, 0, ticks-1),
		fields.Steered:       track.Runs(nil).AppendPart(runs, ticks-1, ticks),
		fields.Settling:      track.Runs(nil).Append(idle, settlingTicks),
		fields.Settled:       track.Runs(nil).Append(idle, settledTicks),
	}
}

// experiment plays two runs with different inputs, to learn which fields they steer.
func (s *searcher[S, I]) experiment() {
	ticks, isWhole := 2+s.dice.IntN(4<<s.dice.IntN(4)), true
	for run := range 2 {
		isWhole = s.branch(func() {
			if run == 0 {
				s.model.Start(&s.trial)
			}
			runs := s.planner.each(ticks)
			if run == 0 || s.dice.IntN(2) == 0 {
				runs = s.planner.plan(ticks, s.players(), s.root.sim.Present(), nil)
			}
			for stage, part := range stagesOf(runs, ticks) {
				s.advance(part)
				s.model.Record(&s.trial, run, fields.Stage(stage))
			}
		}) && isWhole
	}
	if isWhole && !s.stopping.Load() {
		s.model.Learn(&s.trial)
	}
}
