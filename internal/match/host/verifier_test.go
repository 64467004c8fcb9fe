package host

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

func reporting(sums ...protocol.Sums) []*member {
	members := players(len(sums))
	for i, m := range members {
		m.sums = sums[i]
	}
	return members
}

func TestTheMostCommonChecksumIsAgreed(t *testing.T) {
	for name, c := range map[string]struct {
		sums    []uint64
		present lockstep.Slots
		want    uint64
	}{
		"a majority":                     {[]uint64{7, 8, 8}, 0b111, 8},
		"a tie goes to the oldest":       {[]uint64{7, 8}, 0b11, 7},
		"those with no seat have no say": {[]uint64{7, 8, 8}, 0b001, 7},
	} {
		v, members := verifier{rate: testRate}, players(len(c.sums))
		for i, m := range members {
			m.sums = sumsOf(c.sums[i])
		}
		v.agree(members, c.present, 0, false)
		if !bytes.Equal(v.agreed.Range(0, v.agreed.Len()), sumsOf(c.want)) {
			t.Errorf("%s: agreed on %x", name, v.agreed.Range(0, v.agreed.Len()))
		}
	}
}

func TestVotingStopsAtADisputeAndTheMinorityIsFound(t *testing.T) {
	v, members := verifier{rate: testRate}, reporting(sumsOf(1, 2, 3), sumsOf(1, 9, 9), sumsOf(1, 2, 3))
	if agreed, disputed := v.agree(members, 0b111, 0, false); !agreed || !disputed || v.last() != 1 {
		t.Fatalf("agreed %v, disputed %v, up to tick %d", agreed, disputed, v.last())
	}
	v.compare(members)
	if !slices.Equal(v.divergedAt(members, 1), members[1:2]) || members[0].checked != 1 || members[0].reported() != 2 {
		t.Errorf("the members are checked up to %d and %d", members[0].checked, members[1].checked)
	}
}

func TestHowLongASilentPlayerIsWaitedFor(t *testing.T) {
	half := int(testRate.maxUnverified() / 2)
	for name, c := range map[string]struct {
		hasDeadline, final bool
		stuck              time.Duration
		reported, want     int
	}{
		"no deadline":                 {stuck: time.Hour, reported: 2 * half},
		"closing":                     {final: true, reported: 3, want: 3},
		"within the grace":            {hasDeadline: true, stuck: startGrace, reported: half},
		"past the grace":              {hasDeadline: true, stuck: startGrace + 1, reported: 3, want: 1},
		"half the kept states behind": {hasDeadline: true, reported: half + 2, want: 2},
	} {
		v := verifier{rate: testRate, hasDeadline: c.hasDeadline}
		v.agree(reporting(sumsOf(make([]uint64, c.reported)...), nil), 0b11, c.stuck, c.final)
		if v.agreed.Len() != int64(c.want) {
			t.Errorf("%s: %d were agreed, want %d", name, v.agreed.Len(), c.want)
		}
	}
}

func TestChecksumsComeInOrderAndOnlyForConfirmedTicks(t *testing.T) {
	c := checksums{checked: 4}
	if c.addSums(6, sumsOf(1), 9) == nil || c.addSums(5, sumsOf(1, 2), 5) == nil {
		t.Error("a gap, or an unconfirmed tick, was accepted")
	}
	if err := c.addSums(5, sumsOf(1, 2), 6); err != nil || c.sumAt(6) != 2 {
		t.Errorf("%+v, %v", c, err)
	}
}
