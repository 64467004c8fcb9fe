package host

import (
	"testing"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/replay"
)

// split returns three members, of which the last differs at tick 1.
func split() (members, minority []*member) {
	members = players(3)
	members[0].checked, members[1].checked = 1, 1
	members[2].checked, members[2].sums = 0, sumsOf(9)
	return members, members[2:]
}

func TestADesyncIsAnnouncedAndEachSideAskedOnce(t *testing.T) {
	var d desyncs
	all := &transfers{maxSize: 9}
	members, minority := split()
	members[0].toldVerified = 2 // so it has dropped that state
	d.announce(1, replay.Side{Checksum: 2}, members, minority, all, 0)
	for i, m := range members {
		want := protocol.Desync{Serial: 1, Tick: 1, Minority: lockstep.SlotsOf(2), Yours: i == 2}
		if got, asked := sent[*protocol.Desync](m), sent[*protocol.Request](m); len(got) != 1 || *got[0] != want || len(asked) != min(i, 1) {
			t.Errorf("member %d was told %v, and asked %v", i, got, asked)
		}
	}
	answer(t, all, d.report.captures[0], "damaged")
	if d.collected(pieceTimeout) || !d.collected(pieceTimeout+1) {
		t.Error("the report does not wait for the other capture until its time-out")
	}
	report := d.takeReport(all)
	if sides := report.desync.Sides; len(sides) != 2 || sides[0].Players != 0b011 || sides[1].Checksum != 9 || d.collecting() || len(all.open) != 0 {
		t.Errorf("the sides are %+v, and %d requests are open", sides, len(all.open))
	}
	file, ok := report.file(testHeader, new(protocol.Start), quietLog(3), sumsOf(1, 2, 3, 4))
	if !ok || ticksInReplay(t, file.data) != 1 {
		t.Error("there is no file that ends at the desync")
	}
}

func TestOnlyTheFirstFewDesyncsAreReported(t *testing.T) {
	var d desyncs
	var all transfers
	members, minority := split()
	for i := range maxDesyncReports + 1 {
		d.announce(1, replay.Side{}, members, minority, &all, 0)
		if reported := d.takeReport(&all) != nil; reported != (i < maxDesyncReports) || d.count != i+1 {
			t.Errorf("desync %d: reported is %v", d.count, reported)
		}
	}
}

func TestADesyncIsRepeatedOnANewConnection(t *testing.T) {
	m := players(1)[0]
	m.desync = &protocol.Desync{Serial: 1, Yours: true}
	m.offerDesyncFile(&desyncFile{1, []byte("file")})
	m.connect(new(fakeConn), new(protocol.Codec), m.hello, 0)
	m.repeatDesync()
	if got := sent[*protocol.Desync](m); len(got) != 1 || got[0].Yours || !m.outgoing.Holds(protocol.DesyncFile) {
		t.Errorf("a member that has reloaded was told %v", got)
	}
}
