package trial

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/harness/report"
)

// The ticks at which the last player misses an input, leaves and comes back. They are late, in case leaving ends the match.
const (
	usualMiss  = 540
	usualLeave = 550
	// UsualJoin is also the length below which all three come earlier.
	UsualJoin = 570
)

// seatTicks returns those three ticks for a match of some length, where 0 means the default.
func seatTicks(length int64) (miss, leave, join int64) {
	if length = cmp.Or(length, DefaultTicks); length >= UsualJoin {
		return usualMiss, usualLeave, UsualJoin
	}
	join = max(3, length*UsualJoin/DefaultTicks)
	leave = max(2, min(join-1, length*usualLeave/DefaultTicks))
	return max(1, min(leave-1, length*usualMiss/DefaultTicks)), leave, join
}

// nextFrame returns the bots' inputs, with the last player's miss, leave and join.
func nextFrame[S, I any](r *run[S, I], bots *rand.Rand) lockstep.Frame[I] {
	frame := lockstep.Frame[I]{Inputs: r.botInputs(bots)}
	if len(frame.Inputs) > 1 {
		miss, leave, join := seatTicks(r.length)
		switch last := lockstep.SlotsOf(len(frame.Inputs) - 1); r.Tick() + 1 {
		case miss:
			frame.Missed = last
		case leave:
			frame.Left = last
		case join:
			frame.Joined = last
		}
	}
	return frame
}

// skipUnplayedSeats lists as skipped whichever of a miss, a leave and a join the match did not have.
func (t *trial[S, I]) skipUnplayedSeats(ref *reference[S, I]) {
	if t.Only != nil || t.entry != "" || t.report.WasSkipped(report.Seats) {
		return
	}
	var missed, left, joined lockstep.Slots
	for _, frame := range ref.frames {
		missed, left, joined = missed|frame.Missed, left|frame.Left, joined|frame.Joined
	}
	var lacks []string
	for i, slots := range []lockstep.Slots{missed, left, joined} {
		if slots == 0 {
			lacks = append(lacks, []string{"no missed input", "no leave", "no join"}[i])
		}
	}
	if lacks == nil {
		return
	}
	skip, cure := report.Skip{Check: report.Seats, Inapplicable: ref.setup.Players <= 1}, "play at least 3 ticks"
	if skip.Inapplicable {
		cure = "it has one player, so if the game takes more, check it with two"
	} else if t.recording != nil {
		cure = "a replay is played as it was recorded, so also check a match of bots"
	}
	skip.Why = fmt.Sprintf("the match had %s; %s", strings.Join(lacks, ", "), cure)
	t.report.Skipped = append(t.report.Skipped, skip)
}
