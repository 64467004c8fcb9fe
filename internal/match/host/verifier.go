package host

import (
	"fmt"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

// verifier agrees on each tick's checksum by a vote, and finds the members who differ from it.
type verifier struct {
	rate        tickRate
	hasDeadline bool

	agreed protocol.SumLog // from tick 0
}

// checksums is what the verifier keeps for each member.
type checksums struct {
	checked int64         // its checksums up to here are the agreed ones
	sums    protocol.Sums // of the ticks after checked
}

func (c *checksums) reported() int64 { return c.checked + c.sums.Len() }

func (c *checksums) sumAt(tick int64) uint64 { return c.sums.At(tick - c.checked - 1) }

func (c *checksums) addSums(first int64, sums protocol.Sums, confirmed int64) error {
	if first != c.reported()+1 || c.reported()+sums.Len() > confirmed {
		return fmt.Errorf("%w: checksums are out of order, or of ticks that are not confirmed", protocol.ErrMalformed)
	}
	c.sums = append(c.sums, sums...)
	return nil
}

// last returns the last tick with an agreed checksum, or -1.
func (v *verifier) last() int64 { return v.agreed.Len() - 1 }

// agree votes on tick after tick, until it has to wait or a vote is disputed.
// stuck is how long the match has got nowhere. If final, it waits for nobody.
func (v *verifier) agree(members []*member, present lockstep.Slots, stuck time.Duration, final bool) (agreed, disputed bool) {
	for !disputed {
		sum, unanimous, ok := v.vote(members, present, stuck, final)
		if !ok {
			break
		}
		v.agreed.Add(sum)
		agreed, disputed, stuck = true, !unanimous, 0
	}
	return agreed, disputed
}

// votes reports whether a member's checksum of a tick counts. Only those who play have a say.
func (m *member) votes(tick int64, present lockstep.Slots) bool {
	return m.loaded && m.reported() >= tick && (m.seated(present) || m.hello.Seats > 0 && (!m.active() || present == 0))
}

// vote returns the checksum that most machines have for the next tick. Of equally many, the longest in the match win.
func (v *verifier) vote(members []*member, present lockstep.Slots, stuck time.Duration, final bool) (sum uint64, unanimous, ok bool) {
	tick := v.last() + 1
	voters, newest, awaited, needed := 0, tick, false, false
	for _, m := range members {
		if m.votes(tick, present) {
			voters, newest = voters+1, max(newest, m.reported())
		} else if (m.loaded || m.expected) && m.active() && m.seated(present) {
			needed = needed || !v.hasDeadline && !m.away
			awaited = awaited || needed || !m.silent
		}
	}
	// One whose inputs are not waited for may not hold up checksums either. Its own are compared when they come.
	impatient := !needed && (newest-tick >= v.rate.maxUnverified()/2 || stuck > startGrace)
	if voters == 0 || awaited && !impatient && !final {
		return 0, false, false
	}
	most := 0
	for _, m := range members {
		if 2*most >= voters || !m.votes(tick, present) {
			continue
		}
		alike := 0
		for _, other := range members {
			if other.votes(tick, present) && other.sumAt(tick) == m.sumAt(tick) {
				alike++
			}
		}
		if alike > most {
			most, sum = alike, m.sumAt(tick)
		}
	}
	return sum, most == voters, true
}

// compare moves each member on to the last agreed tick, or to its first that differs.
func (v *verifier) compare(members []*member) {
	for _, m := range members {
		n, limit := int64(0), min(m.sums.Len(), v.last()-m.checked)
		for n < limit && m.sums.At(n) == v.agreed.At(m.checked+1+n) {
			n++
		}
		if n > 0 {
			m.checked, m.sums = m.checked+n, m.sums.Drop(n)
		}
	}
}

// diverged reports whether a member's next checksum differs from the agreed one, once compare has moved it on.
func (v *verifier) diverged(m *member) bool { return m.sums.Len() > 0 && m.checked < v.last() }

// divergedAt returns the members whose first wrong checksum is that of tick.
func (v *verifier) divergedAt(members []*member, tick int64) (minority []*member) {
	for _, m := range members {
		if v.diverged(m) && m.checked+1 == tick {
			minority = append(minority, m)
		}
	}
	return minority
}
