package host

import (
	"errors"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

func startedSequencer(length int64, vacant lockstep.Slots) *sequencer {
	s := newSequencer(2, testRate, length, protocol.MaxLogSize)
	s.begin(protocol.Start{Vacant: vacant})
	return &s
}

// give sends a member's first packet, with one input held up to a tick.
func give(t *testing.T, s *sequencer, m *member, last int64, input string) error {
	t.Helper()
	out := protocol.NewOutbox(1)
	for tick := range last {
		out.Add(tick+1, 0, []byte(input))
	}
	packet, _, _ := out.Append(nil, protocol.UpHead{}, protocol.Backlog)
	up, err := protocol.ParseUp(packet)
	if err != nil {
		t.Fatal(err)
	}
	_, err = s.readInputs(m, &up)
	return err
}

func confirmAll(s *sequencer, members []*member, c *clock) int64 {
	for s.confirmNext(members, c, 0) {
		c.resume()
	}
	return s.log.Last()
}

func TestATickWaitsForEveryInputAndTheMatchEndsAtItsLength(t *testing.T) {
	s, members, c := startedSequencer(4, 0), players(2), &clock{rate: testRate, running: true}
	if err := errors.Join(give(t, s, members[0], 9, "a"), give(t, s, members[1], 2, "b")); err != nil {
		t.Fatal(err)
	}
	if last := confirmAll(s, members, c); last != 2 || string(s.log.Tail.Inputs[1]) != "b" || s.waitsFor(members[0], 0) || !s.waitsFor(members[1], 0) {
		t.Fatalf("it stopped at %+v", s.log.Tail)
	}
	members[1].end = &protocol.End{Reason: protocol.Left}
	if last := confirmAll(s, members, c); last != 4 || !s.over() || s.present() != lockstep.SlotsOf(0) || members[1].slots != 0 {
		t.Errorf("after the leave it stopped at %+v", s.log.Tail)
	}
}

func TestAPlayerWhoMissedGetsNoGraceForTheNextTicks(t *testing.T) {
	s, members := startedSequencer(0, 0), players(2)
	if err := give(t, s, members[0], 200, "a"); err != nil {
		t.Fatal(err)
	}
	c := &clock{rate: testRate, deadline: time.Second, running: true, ticks: 100}
	if last := confirmAll(s, members, c); last != 0 {
		t.Fatalf("%d ticks were confirmed before the deadline", last)
	}
	c.ticks++
	if last := confirmAll(s, members, c); last != 101 || s.log.Tail.Missed != members[1].slots {
		t.Errorf("it stopped at %+v", s.log.Tail)
	}
}

func TestANewcomerJoinsOnceItHasCaughtUp(t *testing.T) {
	s, members, c := startedSequencer(0, lockstep.SlotsOf(1)), players(2), &clock{rate: testRate, running: true}
	if err := errors.Join(give(t, s, members[0], 2, "a"), give(t, s, members[1], 2, "b")); err != nil {
		t.Fatal(err)
	}
	if !s.confirmNext(members, c, 0) || s.log.Tail.Joined != 0 {
		t.Fatalf("with no checksum: %+v", s.log.Tail)
	}
	members[1].checked = 0
	if !s.confirmNext(members, c, 0) || s.log.Tail.Joined != members[1].slots {
		t.Errorf("with one: %+v", s.log.Tail)
	}
}

func TestInputsPastTheCreditAreAnError(t *testing.T) {
	m := players(1)[0]
	m.inputCredit = 3
	if err := give(t, startedSequencer(0, 0), m, 1, "four"); err == nil {
		t.Error("they were accepted")
	}
}
