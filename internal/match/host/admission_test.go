package host

import (
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
)

func mustAdmit(t *testing.T, a *admission, hello *protocol.Hello) *member {
	t.Helper()
	m, end := a.admit(hello, false, 0)
	if end != nil {
		t.Fatal(end)
	}
	return m
}

func wantRefusal(t *testing.T, a *admission, hello *protocol.Hello, over bool, want protocol.Reason) {
	t.Helper()
	if _, end := a.admit(hello, over, 0); end == nil || end.Reason != want {
		t.Errorf("got %v, want reason %d", end, want)
	}
}

func TestTheLowestFreeSlotsAreGivenOut(t *testing.T) {
	a := &admission{maxSpectators: 1}
	first, second := mustAdmit(t, a, helloFor(4, 1)), mustAdmit(t, a, helloFor(4, 2))
	if first.slots != lockstep.SlotsOf(0) || second.slots != lockstep.SlotsOf(1, 2) || first.token == second.token {
		t.Errorf("they have slots %v and %v", first.slots, second.slots)
	}
	wantRefusal(t, a, helloFor(4, 2), false, protocol.Full)
	wantRefusal(t, a, helloFor(5, 1), false, protocol.OtherSetup)
	wantRefusal(t, a, helloFor(4, 1), true, protocol.HostClosed)
	mustAdmit(t, a, helloFor(4, 0))
	wantRefusal(t, a, helloFor(4, 0), false, protocol.Full)
	a.close()
	wantRefusal(t, a, helloFor(4, 1), false, protocol.HostClosed)
}

func TestARefusedHelloSetsNoTerms(t *testing.T) {
	a := new(admission)
	wantRefusal(t, a, helloFor(2, 3), false, protocol.Full)
	if a.first != nil || a.done() {
		t.Error("the match has opened")
	}
}

func TestATokenTakesItsPlaceBackUntilTheMemberHasGone(t *testing.T) {
	a := new(admission)
	m := mustAdmit(t, a, helloFor(2, 1))
	m.hello.Attempt = 2
	again := helloFor(2, 2)
	again.Token, again.Attempt = m.token, 3
	if back, end := a.admit(again, true, 0); back != m || again.Seats != 1 {
		t.Errorf("it came back with %d seats: %v", again.Seats, end)
	}
	again.Attempt = 1
	wantRefusal(t, a, again, false, protocol.Refused)
	m.gone = true
	wantRefusal(t, a, again, false, protocol.UnknownToken)
}

func TestOnlyActiveMembersMakeAQuorum(t *testing.T) {
	a := new(admission)
	mustAdmit(t, a, helloFor(3, 1))
	leaver := mustAdmit(t, a, helloFor(3, 1))
	for need, want := range map[int]bool{0: false, 2: true, 3: false} {
		if vacant, ok := a.quorum(need); ok != want || vacant != lockstep.SlotsOf(2) {
			t.Errorf("a quorum of %d: %v, with %v vacant", need, ok, vacant)
		}
	}
	leaver.end = &protocol.End{Reason: protocol.Left}
	if _, ok := a.quorum(2); ok {
		t.Error("a member that left was counted")
	}
}

func TestAMemberIsForgottenOnceItLeavesNothingBehind(t *testing.T) {
	a := new(admission)
	m := mustAdmit(t, a, helloFor(2, 1))
	m.gone = true
	a.forget(m.slots)
	m.sums = sumsOf(1)
	a.forget(0)
	if a.taken() != m.slots {
		t.Fatal("it was forgotten with a seat, or with a checksum to compare")
	}
	m.sums = nil
	a.forget(0)
	if len(a.members) != 0 || !a.done() {
		t.Error("it was kept")
	}
}
