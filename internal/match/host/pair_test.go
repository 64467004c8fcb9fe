package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// revisedPlayers is players, at this build's revision.
func revisedPlayers(count int) []*member {
	members := players(count)
	for _, m := range members {
		m.hello.Revision = protocol.Revision
	}
	return members
}

// pairMatch has two seated players, who need delays of 2 and 22 ticks, and a third slot that is vacant.
type pairMatch struct {
	pair
	seq          sequencer
	a, b, others *member
}

func newPairMatch() *pairMatch {
	members := revisedPlayers(3)
	p := &pairMatch{pair: pair{allowed: true}, seq: newSequencer(3, testRate, 0, protocol.MaxLogSize), a: members[0], b: members[1], others: members[2]}
	p.seq.begin(protocol.Start{Vacant: lockstep.SlotsOf(2)})
	p.a.latency.Need, p.b.latency.Need, p.others.slots = 2*protocol.ClockSteps, 22*protocol.ClockSteps, 0
	p.updateAt(0)
	return p
}

func (p *pairMatch) updateAt(now time.Duration) {
	p.update([]*member{p.a, p.others, p.b}, &p.seq, now)
}

func TestTwoPlayersShareTheRoundTripEvenly(t *testing.T) {
	p := newPairMatch()
	if p.partner(p.a) != p.b || p.partner(p.b) != p.a || p.partner(p.others) != nil || p.share(p.others) != 0 {
		t.Fatal("the two are not partners, or the spectator has one")
	}
	if a, b := p.share(p.a), p.share(p.b); a != b || a < 10 || a > 13 {
		t.Errorf("for needs of 2 and 22 ticks, the delays are %d and %d", a, b)
	}
	if far, near := p.allowance(p.b), p.allowance(p.a); far <= 0 || near >= far || float64(p.trail()) < far {
		t.Errorf("the far player may trail by %.1f, the near one by %.1f, and spectators by %d", far, near, p.trail())
	}
}

func TestAPartnerMakesUpForAFixedDelay(t *testing.T) {
	for _, fixed := range []int{12, 16, 20, protocol.MaxDelay} {
		p := newPairMatch()
		even := p.share(p.a) + p.share(p.b)
		p.b.latency.Fixed, p.b.latency.Delay = true, fixed
		if share, want := p.share(p.a), max(1, even-fixed); share < max(1, want-1) || share > want+1 {
			t.Errorf("beside a fixed delay of %d, the share is %d, want about %d", fixed, share, want)
		}
	}
}

func TestNoPromiseIsGivenThatCouldBeBroken(t *testing.T) {
	for name, change := range map[string]func(*pairMatch){
		"the policy forbids it":     func(p *pairMatch) { p.allowed = false },
		"one is away":               func(p *pairMatch) { p.b.away = true },
		"one has ended":             func(p *pairMatch) { p.b.end = new(protocol.End) },
		"one is of revision 0":      func(p *pairMatch) { p.b.hello.Revision = 0 },
		"one has inherited inputs":  func(p *pairMatch) { p.b.inherited = 1 },
		"one is alone":              func(p *pairMatch) { p.b.slots = 0 },
		"a third is seated":         func(p *pairMatch) { p.others.slots, p.seq.log = 4, protocol.NewLog(3, 0) },
		"a third is about to enter": func(p *pairMatch) { p.others.slots, p.others.inbox.Last, p.others.checked = 4, 1, 0 },
	} {
		p := newPairMatch()
		change(p)
		if p.updateAt(0); p.partner(p.a) != nil || p.share(p.a) != 0 || p.trail() != 0 {
			t.Errorf("%s, and the pair holds", name)
		}
	}
}

func TestTheDelayIsSharedOnlyWhileThePromiseWillLast(t *testing.T) {
	for name, change := range map[string]func(*pairMatch){
		"a third is catching up": func(p *pairMatch) { p.others.slots = 4 },
		"a link is not measured": func(p *pairMatch) { p.b.latency.Need = 0 },
	} {
		p := newPairMatch()
		change(p)
		if p.updateAt(0); p.partner(p.a) != p.b || p.share(p.a) != 0 {
			t.Errorf("%s: the promise is %t, and the share is %d", name, p.partner(p.a) != nil, p.share(p.a))
		}
	}
}

func TestManyLargeInputsEndTheSharingForAWhile(t *testing.T) {
	p := newPairMatch()
	for _, step := range []struct {
		overflows int
		now       time.Duration
		shares    bool
	}{{1, 0, true}, {10_000, time.Second, false}, {0, 2 * time.Minute, true}} {
		for range step.overflows {
			p.overflowed()
		}
		if p.updateAt(step.now); (p.share(p.a) > 0) != step.shares {
			t.Errorf("after %+v, the share is %d", step, p.share(p.a))
		}
	}
}
