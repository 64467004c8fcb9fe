package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

// lateJoin returns two members that have checked a tick, one that has no state, and the agreed checksums.
func lateJoin(tick int64) ([]*member, protocol.Sums) {
	members := players(3)
	members[0].checked, members[1].checked, members[1].heard = tick, tick, time.Second
	members[2].unload()
	return members, sumsOf(make([]uint64, tick+1)...)
}

func TestAShortMatchIsRunAgain(t *testing.T) {
	s := snapshots{rate: testRate, feed: new(feed)}
	members, agreed := lateJoin(199)
	s.serve(members, agreed, new(transfers), 0)
	if loads := sent[*protocol.Load](members[2]); len(loads) != 1 || loads[0].Tick != 0 || s.shared != nil {
		t.Errorf("it was sent %v", loads)
	}
}

func TestASnapshotComesFromWhoWasHeardLastAndIsDroppedOnceSent(t *testing.T) {
	s, all := snapshots{rate: testRate, feed: new(feed)}, &transfers{maxSize: 9}
	members, agreed := lateJoin(200)
	joiner := members[2]
	s.serve(members, agreed, all, 0)
	answer(t, all, s.shared, "state")
	s.serve(members, agreed, all, 0)
	if loads := sent[*protocol.Load](joiner); len(loads) != 1 || loads[0].Tick != 200 || joiner.donor != members[1] || s.shared == nil {
		t.Fatalf("it was sent %v", loads)
	}
	joiner.outgoing.Pump(joiner.conn, joiner.send, 0)
	s.serve(members, agreed, all, 0)
	if pieces := sent[*protocol.Piece](joiner); len(pieces) != 1 || string(pieces[0].Data) != "state" || s.shared != nil || len(all.open) != 0 {
		t.Errorf("it was sent %v, and %d requests are open", pieces, len(all.open))
	}
}

func TestFailedDonorsAreNotAskedAgain(t *testing.T) {
	s, all := snapshots{rate: testRate, feed: new(feed)}, &transfers{maxSize: 9}
	members, agreed := lateJoin(200)
	joiner, late := members[2], pieceTimeout+1
	for _, now := range []time.Duration{0, late, late} {
		s.serve(members, agreed, all, now)
	}
	if s.shared.from != members[0] {
		t.Fatal("a silent donor was not replaced")
	}
	answer(t, all, s.shared, "state")
	s.serve(members, agreed, all, late)
	joiner.rejectSnapshot(joiner.epoch)
	s.serve(members, agreed, all, late)
	s.serve(members, agreed, all, late)
	if loads := sent[*protocol.Load](joiner); len(loads) != 2 || *loads[1] != (protocol.Load{Epoch: 2}) {
		t.Errorf("with no donor left it was sent %v", loads)
	}
}
