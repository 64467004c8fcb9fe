package host

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

func hundredBytes(int64) int { return 100 }

// planUpTo returns a plan that has sent each tick as it came, with no budget and no acknowledgement.
func planUpTo(last int64) *partPlan {
	p := new(partPlan)
	for tick := int64(1); tick <= last; tick++ {
		p.choose(0, tick-1, tick, 0, hundredBytes, 0)
	}
	return p
}

func TestAFrameGoesTwiceAndMoreAsTheBudgetAllows(t *testing.T) {
	for budget, want := range map[int]uint64{0: 0b110000, 450: 0b111100, 1000: 0b111111} {
		if got := planUpTo(5).choose(0, 5, 6, budget, hundredBytes, 0); got != want {
			t.Errorf("a budget of %d sends %06b, want %06b", budget, got, want)
		}
	}
}

func TestWhatHasArrivedIsNotSentAgain(t *testing.T) {
	p := planUpTo(5)
	p.ahead = 0b01110
	if got := p.choose(0, 5, 6, 1000, hundredBytes, time.Second); got != 0b110001 {
		t.Errorf("it sends %06b", got)
	}
}

func TestALostFrameIsRepeatedAtIntervals(t *testing.T) {
	p := planUpTo(5)
	p.ahead = 0b10
	for i, step := range []struct {
		now  time.Duration
		want uint64
	}{{resendAfter, 1}, {resendAfter * 3 / 2, 0}, {2 * resendAfter, 1}} {
		// Tick 3 may still be on its way.
		if got := p.choose(0, int64(5+i), int64(6+i), 0, hundredBytes, step.now); got&0b111 != step.want {
			t.Errorf("at %v it sends %b", step.now, got)
		}
	}
}

func TestAStalledMatchRepeatsItsOldestFramesWithinALimit(t *testing.T) {
	got := planUpTo(protocol.PartWindow).choose(0, protocol.PartWindow, protocol.PartWindow, 0, hundredBytes, time.Second)
	if got == 0 || got&(got+1) != 0 || 100*(bits.OnesCount64(got)-1) > resendSize {
		t.Errorf("it sends %b", got)
	}
}

func TestThePlanGetsEveryFrameThroughALossyLink(t *testing.T) {
	const ticks, trip = 400, 8
	type report struct {
		ack   int64
		ahead uint64
	}
	for seed := range uint64(20) {
		r, p, reports := rand.New(rand.NewPCG(seed, 0)), new(partPlan), make([]report, trip)
		var has report
		for round, last := 0, int64(0); has.ack < ticks; round++ {
			if round > ticks+10*trip {
				t.Fatalf("seed %d: it has only reached tick %d", seed, has.ack)
			}
			p.ack, p.ahead = reports[0].ack, reports[0].ahead
			announced := last
			last = min(last+1, ticks, p.ack+protocol.PartWindow)
			if chosen := p.choose(p.ack, announced, last, 0, hundredBytes, time.Duration(round)*testTick); r.IntN(5) > 0 {
				has.ahead |= chosen >> (has.ack - p.ack)
			}
			whole := bits.TrailingZeros64(^has.ahead)
			has = report{has.ack + int64(whole), has.ahead >> whole}
			reports = append(reports[1:], has)
		}
	}
}

func TestPackedFramesAreRightHoweverRarelyTheyAreAskedFor(t *testing.T) {
	seq, r := startedSequencer(0, 0), rand.New(rand.NewPCG(1, 0))
	var packed packedFrames
	for _, ticks := range []int{1, 3, protocol.PartWindow, 3 * protocol.PartWindow, 1} {
		for range ticks {
			seq.log.Add(&lockstep.Frame[[]byte]{Inputs: [][]byte{{byte(r.Uint32())}, {byte(seq.log.Last())}}})
		}
		packer := protocol.NewPacker(seq.log, 0)
		for tick := max(1, seq.log.Last()-protocol.PartWindow+1); tick <= seq.log.Last(); tick++ {
			if got, want := packed.at(tick, seq), packer.Pack(nil, tick); !bytes.Equal(got, want) {
				t.Fatalf("tick %d is %x, want %x", tick, got, want)
			}
		}
	}
}
