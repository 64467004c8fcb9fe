package netplay_test

import (
	"testing"
	"time"

	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/memnet"
)

func TestRecordNetworkPutsWhatStatsCountsIntoTheReplay(t *testing.T) {
	m := newMatch(t, 1, plainLedger, withPolicy(2, netplay.Policy{Mode: netplay.Rollback, Ticks: 900, Deadline: 200 * time.Millisecond}))
	link := memnet.Conditions{RTT: 120 * time.Millisecond}
	guest := m.join(plainLedger, link, with(func(c *netplay.Config) { c.RecordNetwork = true }))
	m.untilTick(300)
	guest.link.Down = true
	m.run(time.Second)
	guest.link.Down = false
	m.finish(plainLedger, m.host(), guest)

	var got netplay.Stats
	for n, err := range parse(t, guest.record.Bytes()).Network() {
		got.DeepestRollback = max(got.DeepestRollback, must(n, err).Rollback)
		if n.Tick == 200 {
			got.Ping = n.Ping
		}
		if n.Stalled {
			got.Stalls++
		}
		if n.Missed {
			got.Missed++
		}
	}
	want := guest.Stats()
	if want.Stalls == 0 || want.Missed == 0 || want.DeepestRollback == 0 {
		t.Fatalf("the link was not bad enough: %+v", want)
	}
	if got.Stalls != want.Stalls || got.Missed != want.Missed || got.DeepestRollback != want.DeepestRollback || got.Ping < link.RTT || got.Ping > 2*link.RTT {
		t.Errorf("the replay has %+v, and the session %+v", got, want)
	}
	for n := range parse(t, m.host().record.Bytes()).Network() {
		t.Fatalf("the host did not ask for figures, and has %+v", n)
	}
}
