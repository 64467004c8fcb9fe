// Package shrink makes a match shorter and its inputs simpler, while it still shows a fault.
package shrink

import (
	"slices"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// Game is what shrinking needs to know.
type Game struct {
	Setup lockstep.Setup
	// Test returns how many of the frames it takes to show the fault, or 0 if they do not.
	Test func([]track.Frame) int
	// Spent reports that no more tests can be afforded.
	Spent func() bool
	// Keys returns some lists with a number for the state before each frame. Where two in a list are equal, the frames between them may be a detour.
	Keys func([]track.Frame) [][]uint64
	// Simpler lists inputs to try in place of one.
	Simpler func(input string) []string
}

type shrinker struct {
	Game
	frames []track.Frame
	gains  int
	// simplified is set after the first pass over the inputs, which may let more be cut.
	simplified bool
}

// Match shrinks frames that are known to show the fault.
func Match(game Game, frames []track.Frame) []track.Frame {
	s := &shrinker{Game: game, frames: frames}
	s.quieten()
	for before := -1; s.gains > before && !s.Spent(); {
		before = s.gains
		s.cutDetours()
		s.cutStretches()
		s.quieten()
		if s.gains == before {
			s.joinRuns()
		}
		if s.gains == before {
			s.simplifyInputs()
		}
		if s.gains == before {
			s.cutPairs()
		}
	}
	return s.frames
}

// try takes a candidate if it shows the fault.
func (s *shrinker) try(candidate []track.Frame) bool {
	if len(candidate) == 0 || s.Spent() {
		return false
	}
	present := track.Present(s.Setup)
	for i := range candidate {
		present = track.Seat(&candidate[i], s.Setup.Players, present)
	}
	length := s.Test(candidate)
	if length > 0 {
		s.frames = candidate[:length]
		s.gains++
	}
	return length > 0
}

func (s *shrinker) cut(from, to int) bool {
	return from < to && to <= len(s.frames) && !s.Spent() && s.try(slices.Concat(s.frames[:from], s.frames[to:]))
}

// cutDetours goes from the end, as every pass does, so that the start of each candidate is that of the last.
func (s *shrinker) cutDetours() {
	for list := 0; !s.Spent(); list++ {
		lists := s.Keys(s.frames)
		if list >= len(lists) {
			return
		}
		failures := 0
		s.cutLoops(lists[list], 0, len(lists[list]), &failures)
	}
}

// maxFailures gives up on a list of keys that says little about the game.
const maxFailures = 64

func (s *shrinker) cutLoops(keys []uint64, from, to int, failures *int) {
	last := map[uint64]int{}
	for i := from; i < to; i++ {
		last[keys[i]] = i
	}
	var loops [][2]int
	kept := slices.Clone(s.frames[:min(from, len(s.frames))])
	for i := from; i < to && to <= len(s.frames); i++ {
		if end := last[keys[i]]; end > i {
			loops, i = append(loops, [2]int{i, end}), end
		}
		kept = append(kept, s.frames[i])
	}
	if len(loops) > 1 && s.try(append(kept, s.frames[to:]...)) {
		return
	}
	for _, loop := range slices.Backward(loops) {
		if *failures >= maxFailures {
			return
		}
		if s.cut(loop[0], loop[1]) {
			*failures = 0
			continue
		}
		*failures++
		// Something that matters happens on the way round. Either half may still hold loops that do not.
		if middle := (loop[0] + loop[1]) / 2; loop[1]-loop[0] > 3 {
			s.cutLoops(keys, middle, loop[1]+1, failures)
			s.cutLoops(keys, loop[0], middle+1, failures)
		}
	}
}

// eachStretch calls try on stretches of halving length.
func (s *shrinker) eachStretch(try func(from, to int)) {
	for length := len(s.frames); length > 0; length /= 2 {
		for to := len(s.frames); to > 0 && !s.Spent(); to = min(to-length, len(s.frames)) {
			try(max(0, to-length), to)
		}
	}
}

func (s *shrinker) cutStretches() {
	s.eachStretch(func(from, to int) { s.cut(from, min(to, len(s.frames)-1)) })
}

// Cutting every two ticks takes tests by the square of the length.
const maxForPairs = 320

// cutPairs removes a step together with the one that undoes it, and short stretches wherever they start.
func (s *shrinker) cutPairs() {
	for i := len(s.frames) - 2; i >= 0 && !s.Spent(); i = min(i-1, len(s.frames)-2) {
		for length := 2; length <= 12 && i+length < len(s.frames) && len(s.frames) <= 4*maxForPairs; length++ {
			s.cut(i, i+length)
		}
		for j := i + 2; j < len(s.frames)-1 && len(s.frames) <= maxForPairs; j++ {
			s.try(slices.Concat(s.frames[:i], s.frames[i+1:j], s.frames[j+1:]))
		}
	}
}
