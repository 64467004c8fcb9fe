package host

import (
	"math"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// pair lets two machines in lockstep wait half a round trip each. Each is sent the other's inputs as they come, with the promise
// that the frames will hold just those, so that it need not wait for its own to come back.
//
// The promise can be kept only while nothing else can get into a frame: no deadline, no absence, and no join.
type pair struct {
	allowed  bool    // by the policy
	slowdown float64 // of the clock, which makes a round trip fewer ticks

	members  [2]*member // nil unless the promise is given
	shares   bool       // and will go on being given, so the two may count on it
	overflow float64    // the recent datagrams whose inputs were too large to pass on, which fade by one a second
	updated  time.Duration
}

const (
	// One large input costs a short stall. More than this many, and the two are better off with their whole delays.
	someOverflow = 24
	maxOverflow  = someOverflow + 8
)

func (p *pair) overflowed() { p.overflow = min(p.overflow+1, maxOverflow) }

func (p *pair) update(members []*member, seq *sequencer, now time.Duration) {
	p.members, p.shares = [2]*member{}, false
	p.overflow, p.updated = max(0, p.overflow-(now-p.updated).Seconds()), now
	var found [2]*member
	count, newcomer := 0, false
	for _, m := range members {
		switch {
		case !p.allowed || seq.bots.slots != 0 || seq.readyToJoin(m) && !m.seated(seq.present()):
			return
		case !m.seated(seq.present()):
			newcomer = newcomer || m.active() && m.slots != 0
		case count == len(found) || m.away || !m.active() || m.revision() == 0 || m.inherited > seq.confirmed():
			return
		default:
			found[count] = m
			count++
		}
	}
	if count == len(found) {
		p.members, p.shares = found, !newcomer && p.overflow < someOverflow && found[0].latency.Need > 0 && found[1].latency.Need > 0
	}
}

// partner returns the other of the two, or nil.
func (p *pair) partner(m *member) *member {
	switch m {
	case p.members[0]:
		return p.members[1]
	case p.members[1]:
		return p.members[0]
	}
	return nil
}

// share returns the input delay for one of the two, or 0. Only the sum of their delays matters.
func (p *pair) share(m *member) int {
	other := p.partner(m)
	if other == nil || !p.shares {
		return 0
	}
	// Each Need has a margin for a way there and back, and the way is now half of that.
	sum := m.latency.Need + other.latency.Need - protocol.ClockSteps
	share := sum / 2
	if other.latency.Fixed {
		share = min(max(m.latency.Need, share), sum-other.latency.Delay*protocol.ClockSteps)
	}
	return min(max(1, (share+protocol.ClockSteps-1)/protocol.ClockSteps), protocol.MaxDelay)
}

// allowance is by how many ticks a member's inputs may trail the clock, and still reach its partner in time.
func (p *pair) allowance(m *member) float64 {
	other := p.partner(m)
	if other == nil {
		return 0
	}
	delay, need := float64(p.share(other)), float64(other.latency.Need)/protocol.ClockSteps
	if other.latency.Fixed {
		delay = float64(other.latency.Delay)
	} else if delay == 0 {
		delay = need
	}
	return (delay - need*(1-p.slowdown) + 2) / 2
}

// trail is by how many ticks later than usual frames are confirmed, which those who only watch must allow for.
func (p *pair) trail() int64 {
	if p.members[0] == nil {
		return 0
	}
	return int64(math.Ceil(max(0, p.allowance(p.members[0]), p.allowance(p.members[1]))))
}
