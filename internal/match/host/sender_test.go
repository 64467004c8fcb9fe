package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func senderOf(seq *sequencer) *sender {
	return &sender{rate: testRate, seq: seq, clock: new(clock), pair: new(pair), feed: new(feed)}
}

func TestANewFrameGoesAtOnceAndIsRepeatedLater(t *testing.T) {
	s, members := senderOf(startedSequencer(0, 0)), players(1)
	s.seq.log = quietLog(1)
	conn := members[0].conn.(*fakeConn)
	for _, step := range []struct {
		now, next time.Duration
		datagrams int
	}{
		{0, 15 * time.Millisecond, 1},
		{14 * time.Millisecond, time.Millisecond, 1},
		{15 * time.Millisecond, 15 * time.Millisecond, 2},
		{noticeAfter, idleInterval, 3},
	} {
		if next := s.transmit(members, false, step.now); next != step.next || len(conn.datagrams) != step.datagrams {
			t.Errorf("at %v: %d datagrams, and the next in %v", step.now, len(conn.datagrams), next)
		}
	}
}

func TestTheEndWaitsForADesyncFile(t *testing.T) {
	s, members := senderOf(startedSequencer(0, 0)), players(1)
	m := members[0]
	m.desync, m.end = new(protocol.Desync), &protocol.End{Reason: protocol.Desynced}
	for i, fileComing := range []bool{true, false, false} {
		s.transmit(members, fileComing, 0)
		if ends := sent[*protocol.End](m); len(ends) != min(i, 1) {
			t.Errorf("after update %d it has %d ends", i, len(ends))
		}
	}
}
