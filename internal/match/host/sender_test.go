package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func TestANewFrameGoesAtOnceAndIsRepeatedLater(t *testing.T) {
	s, seq, members := sender{rate: testRate}, startedSequencer(0, 0), players(1)
	seq.log = quietLog(1)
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
		if next := s.transmit(members, seq, new(clock), false, step.now); next != step.next || len(conn.datagrams) != step.datagrams {
			t.Errorf("at %v: %d datagrams, and the next in %v", step.now, len(conn.datagrams), next)
		}
	}
}

func TestTheEndWaitsForADesyncFile(t *testing.T) {
	s, members := sender{rate: testRate}, players(1)
	m := members[0]
	m.desync, m.end = new(protocol.Desync), &protocol.End{Reason: protocol.Desynced}
	for i, fileComing := range []bool{true, false, false} {
		s.transmit(members, startedSequencer(0, 0), new(clock), fileComing, 0)
		if ends := sent[*protocol.End](m); len(ends) != min(i, 1) {
			t.Errorf("after update %d it has %d ends", i, len(ends))
		}
	}
}
