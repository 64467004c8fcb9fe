package host

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/match/protocol"
)

func TestEachPieceRenewsATransfersTimeout(t *testing.T) {
	all, m := transfers{maxSize: 2}, players(1)[0]
	r := all.request(m, protocol.Capture, 7, time.Second)
	if got := sent[*protocol.Request](m); len(got) != 1 || *got[0] != (protocol.Request{Content: protocol.Capture, ID: r.id, Tick: 7}) {
		t.Fatalf("it asked with %v", got)
	}
	if r.settled(time.Second+pieceTimeout) || !r.settled(time.Second+pieceTimeout+1) {
		t.Error("the time-out does not count from the request")
	}
	if _, err := all.receive(m, &protocol.Piece{ID: r.id, Size: 2, Data: []byte("a")}, 5*time.Second); err != nil || r.settled(5*time.Second+pieceTimeout) {
		t.Errorf("the time-out does not count from the last piece: %v", err)
	}
	if _, err := all.receive(m, &protocol.Piece{ID: r.id, Size: 2, Offset: 1, Data: []byte("b")}, 6*time.Second); err != nil || !r.settled(6*time.Second) || string(r.result) != "ab" {
		t.Errorf("got %q, %v", r.result, err)
	}
}

func TestOnlyPiecesThatWereAskedForAreTaken(t *testing.T) {
	all, members := transfers{maxSize: 1}, players(2)
	r := all.request(members[0], protocol.Level, 0, 0)
	taken := func(m *member, id int) bool {
		wanted, _ := all.receive(m, &protocol.Piece{ID: id, Size: 1, Data: []byte("a")}, 0)
		return wanted
	}
	if taken(members[1], r.id) || taken(members[0], r.id+1) {
		t.Error("one from another member, or with another id, was taken")
	}
	all.release(r)
	if taken(members[0], r.id) {
		t.Error("one was taken after the release")
	}
}

func TestATransferFailsIfItIsTooLargeOrItsConnectionEnds(t *testing.T) {
	all, m := transfers{maxSize: 1}, players(1)[0]
	large, cut := all.request(m, protocol.Snapshot, 1, 0), all.request(m, protocol.Capture, 1, 0)
	if _, err := all.receive(m, &protocol.Piece{ID: large.id, Size: 2, Data: []byte("ab")}, 0); err != nil || !large.settled(0) || large.result != nil || cut.settled(0) {
		t.Errorf("got %q, %v", large.result, err)
	}
	m.disconnect()
	if !cut.settled(0) {
		t.Error("it waits for a connection that has ended")
	}
}
