package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func TestEachPlayerHasItsGravestTroubleAndMayBeAwayToo(t *testing.T) {
	const now, confirmed = time.Minute, 5000
	p, members := presence{rate: testRate}, revisedPlayers(7)
	for _, m := range members {
		m.heard, m.checked = now, confirmed-10
	}
	members[1].heard, members[1].away = 0, true
	members[2].away, members[2].checked = true, 0
	members[3].checked, members[4].checked = 700, 300
	members[6].heard, members[6].end = 0, new(protocol.End)
	p.update(members, confirmed, 0b1111110, now)
	want := protocol.Presence{Disconnected: 0b10, Away: 0b110, CatchingUp: 0b11000, Slow: 0b100000, Reached: 300, Last: confirmed}
	if told := sent[*protocol.Presence](members[0]); len(told) != 1 || *told[0] != want {
		t.Errorf("%d messages, and the news is %+v", len(told), p.told)
	}
}

func TestOnlyChangesAreToldAndNoneAtRevision0(t *testing.T) {
	p, members := presence{rate: testRate}, revisedPlayers(2)
	members[1].hello.Revision = 0
	for _, away := range []bool{false, true, true, false, false} {
		members[0].away = away
		p.update(members, 0, 0, 0)
	}
	told := sent[*protocol.Presence](members[0])
	if len(told) != 2 || told[0].Away != 1 || *told[1] != (protocol.Presence{}) || len(sent[*protocol.Presence](members[1])) != 0 {
		t.Errorf("one is told %d times, and the older build %d", len(told), len(sent[*protocol.Presence](members[1])))
	}
}

func TestProgressIsToldNowAndThenAndItsEndAtOnce(t *testing.T) {
	const updates, confirmed = 500, 100_000
	p, members := presence{rate: testRate}, revisedPlayers(1)
	m := members[0]
	for i := range int64(updates) {
		m.heard, m.checked = m.heard+testTick, 10*i
		p.update(members, confirmed, 0, m.heard)
	}
	told := sent[*protocol.Presence](m)
	if len(told) < 3 || len(told) > updates/5 || told[len(told)-1].Reached < m.checked/2 {
		t.Fatalf("%d updates make %d messages, the last with %+v", updates, len(told), p.told)
	}
	m.checked = confirmed
	p.update(members, confirmed, 0, m.heard)
	if after := sent[*protocol.Presence](m)[len(told):]; len(after) != 1 || *after[0] != (protocol.Presence{}) {
		t.Errorf("once it has caught up, the news is %+v", p.told)
	}
}
