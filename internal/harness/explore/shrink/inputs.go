package shrink

import (
	"slices"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

func inputAt(f track.Frame, slot int) string {
	if slot < len(f.Inputs) {
		return f.Inputs[slot]
	}
	return ""
}

// change tries what edit makes of some frames, unless that is no change.
func (s *shrinker) change(from, to int, edit func(track.Frame) track.Frame) bool {
	var candidate []track.Frame
	for i := from; i < min(to, len(s.frames)) && !s.Spent(); i++ {
		if edited := edit(s.frames[i]); !track.Same(edited, s.frames[i]) {
			if candidate == nil {
				candidate = slices.Clone(s.frames)
			}
			candidate[i] = edited
		}
	}
	return s.try(candidate)
}

// set tries another input in place of some, or of any if old is nil.
func (s *shrinker) set(from, to, slot int, old *string, input string) bool {
	return s.change(from, to, func(f track.Frame) track.Frame {
		if was := inputAt(f, slot); was != input && (old == nil || was == *old) {
			inputs := make([]string, s.Setup.Players)
			copy(inputs, f.Inputs)
			inputs[slot], f.Inputs = input, inputs
		}
		return f
	})
}

func withoutEvents(f track.Frame) track.Frame { return track.Frame{Inputs: f.Inputs} }

// quieten takes away joins, leaves and misses, and all that a player does.
func (s *shrinker) quieten() {
	if !s.change(0, len(s.frames), withoutEvents) {
		for i := len(s.frames) - 1; i >= 0; i-- {
			s.change(i, i+1, withoutEvents)
		}
	}
	for slot := s.Setup.Players - 1; slot >= 0; slot-- {
		s.set(0, len(s.frames), slot, nil, "")
	}
}

// eachRun calls try with each stretch in which a player's input stays the same, from the end.
func (s *shrinker) eachRun(try func(from, to, slot int)) {
	for slot := s.Setup.Players - 1; slot >= 0; slot-- {
		for to := len(s.frames); to > 0 && !s.Spent(); {
			from := to - 1
			for from > 0 && inputAt(s.frames[from-1], slot) == inputAt(s.frames[from], slot) {
				from--
			}
			try(from, to, slot)
			to = min(from, len(s.frames))
		}
	}
}

// joinRuns makes the inputs change less often. It counts as a gain only if that shortens the match, or it would never end.
func (s *shrinker) joinRuns() {
	gains, length := s.gains, len(s.frames)
	for slot := range s.Setup.Players {
		s.eachStretch(func(from, to int) {
			if to-from >= 4 {
				s.set(from, to, slot, nil, "")
			}
		})
	}
	s.eachRun(func(from, to, slot int) {
		if inputAt(s.frames[from], slot) == "" && to-from > 1 { // a pause is as simple as can be
			return
		}
		for _, neighbour := range []int{to, from - 1} {
			if neighbour >= 0 && neighbour < len(s.frames) && s.set(from, to, slot, nil, inputAt(s.frames[neighbour], slot)) {
				return
			}
		}
		s.set(from, to, slot, nil, "")
	})
	if len(s.frames) == length {
		s.gains = gains
	}
}

// simplifyInputs tries each simpler input everywhere at once, and then in one run.
func (s *shrinker) simplifyInputs() {
	gains, length := s.gains, len(s.frames)
	tried := map[string]bool{}
	s.eachRun(func(from, to, slot int) {
		for improved := true; improved && from < len(s.frames); {
			old := inputAt(s.frames[from], slot)
			improved = slices.ContainsFunc(s.Simpler(old), func(simpler string) bool {
				return !tried[old] && s.set(0, len(s.frames), slot, &old, simpler) || s.set(from, to, slot, &old, simpler)
			})
			tried[old] = true
		}
	})
	if len(s.frames) == length && s.simplified {
		s.gains = gains
	}
	s.simplified = true
}
