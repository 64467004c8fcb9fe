package host

import (
	"crypto/sha256"
	"testing"
)

func TestTheLevelIsAskedForUntilTheRightOneComes(t *testing.T) {
	l, all, members := newLevelFetch(sha256.Sum256([]byte("level"))), &transfers{maxSize: 9}, players(3)
	l.ask(members, all, 0)
	members[0].disconnect()
	if failed := l.collect(all, 0); failed != nil || l.complete {
		t.Fatal("a lost connection was blamed on the player, or taken for the level")
	}
	l.ask(members, all, 0)
	answer(t, all, l.request, "wrong")
	if failed := l.collect(all, 0); failed != members[1] || l.complete {
		t.Fatal("a wrong level went unnoticed")
	}
	l.ask(members[2:], all, 0)
	answer(t, all, l.request, "level")
	if failed := l.collect(all, 0); failed != nil || !l.complete || string(l.data) != "level" || len(all.open) != 0 {
		t.Errorf("%+v, with %d requests open", l, len(all.open))
	}
}

func TestAnEmptyLevelNeedsNoTransfer(t *testing.T) {
	if !newLevelFetch(sha256.Sum256(nil)).complete {
		t.Error("it is not complete")
	}
}
