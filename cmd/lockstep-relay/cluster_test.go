//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/replay"
)

func pair(t *testing.T, r *process, plan relaytest.Plan) (a, b *relaytest.Player) {
	t.Helper()
	a = plan.Create(t, r.WebSocket)
	return a, plan.Join(t, r.QUIC, a.Code())
}

func TestPlayersWhoQueueAtDifferentRelaysMeetAndFinish(t *testing.T) {
	t.Parallel()
	nats := startNATS(t, t.TempDir(), anyPort).NATS
	east, west, plan := startRelay(t, t.TempDir(), "--nats", nats), startRelay(t, t.TempDir(), "--nats", nats), relaytest.Match(120)
	checksum := relaytest.Finish(t, plan.Queue(t, east.QUIC, "ranked"), plan.Queue(t, west.WebSocket, "ranked"))
	if e, w := relaytest.Metric(east.HTTP, "matches_total"), relaytest.Metric(west.HTTP, "matches_total"); e+w != 1 {
		t.Errorf("the relays ran %d and %d matches", e, w)
	}
	s := relaytest.Store(t, nats, nil)
	if v := relaytest.Verify(t, relaytest.Fetch(t, s, relaytest.Stored(t, s, 1)[0].ID), replay.Verified); v.Checksum != checksum || v.Tick != 120 {
		t.Errorf("the stored replay is another match: %v", v)
	}
}

func TestKillingOneRelayEndsOnlyItsOwnMatches(t *testing.T) {
	t.Parallel()
	nats, dir := startNATS(t, t.TempDir(), anyPort).NATS, t.TempDir()
	doomed, other, plan := startRelay(t, dir, "--nats", nats), startRelay(t, t.TempDir(), "--nats", nats), relaytest.Match(0)
	spared, _ := pair(t, other, plan)
	plan.Timeout = 5 * time.Second
	a, b := pair(t, doomed, plan)
	a.Play(120)
	relaytest.Until(t, "the relay to write some play to disk", func() bool {
		parts := relaytest.Must(filepath.Glob(filepath.Join(dir, "spool1", "*.part")))
		return len(parts) == 1 && relaytest.Must(os.Stat(parts[0])).Size() > 1000
	})
	played := min(a.Tick(), b.Tick())

	doomed.kill()
	for _, p := range []*relaytest.Player{a, b} {
		p.Ends(netplay.ErrHostLost, "")
		events := p.Events()
		if !slices.Contains(events, netplay.Event(netplay.Interrupted{})) || events[len(events)-1] != netplay.Event(netplay.Ended{Err: p.Err()}) {
			t.Errorf("the events are %+v", events)
		}
		if v := relaytest.Verify(t, p.Replay(), replay.Verified); v.Tick < played {
			t.Errorf("the player's replay has %d of %d ticks", v.Tick, played)
		}
	}
	if spared.Play(60); slices.ContainsFunc(spared.Events(), func(e netplay.Event) bool { _, left := e.(netplay.Left); return left }) {
		t.Errorf("the other relay's match saw %+v", spared.Events())
	}

	// The relay's own copy is stored as far as it goes, once the relay is started again.
	startRelay(t, dir, "--nats", nats)
	s := relaytest.Store(t, nats, nil)
	if v := relaytest.Verify(t, relaytest.Fetch(t, s, relaytest.Stored(t, s, 1)[0].ID), replay.Incomplete); v.Tick < 60 {
		t.Errorf("it has %d ticks", v.Tick)
	}
}

// fetched lists and saves the stored replays with the command, and returns the checksums that they verify with.
func fetched(t *testing.T, nats string) (checksums []uint64) {
	t.Helper()
	dir := t.TempDir()
	for _, file := range lines[store.Listing](t, "list", "--nats", nats) {
		fetch := self("relay", "fetch", "--nats", nats, file.ID)
		fetch.Dir = dir
		launch(t, fetch).exits(0)
		checksums = append(checksums, relaytest.Verify(t, relaytest.Must(os.ReadFile(filepath.Join(dir, file.ID+".replay"))), replay.Verified).Checksum)
	}
	return checksums
}

func finishOne(t *testing.T, r *process) uint64 {
	t.Helper()
	a, b := pair(t, r, relaytest.Match(30))
	return relaytest.Finish(t, a, b)
}

func TestARestartLosesNoReplayOfTheEmbeddedNATS(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var played []uint64
	for _, stop := range []func(*process){
		func(r *process) { relaytest.UntilMetric(t, r.HTTP, "files_stored_total", 1); r.kill() },
		func(r *process) { r.terminate(); r.exits(0) },
	} {
		r := startRelay(t, dir)
		played = append(played, finishOne(t, r))
		stop(r)
	}
	if got := fetched(t, startRelay(t, dir, "--nats-listen", anyPort).NATS); !slices.Equal(got, played) {
		t.Errorf("%x is stored, and %x was played", got, played)
	}
}

func TestKillingNATSAndThenTheRelayLosesNoReplay(t *testing.T) {
	t.Parallel()
	natsDir, dir := t.TempDir(), t.TempDir()
	nats := startNATS(t, natsDir, anyPort)
	r := startRelay(t, dir, "--nats", nats.NATS)
	played := []uint64{finishOne(t, r)}
	relaytest.UntilMetric(t, r.HTTP, "files_stored_total", 1)
	a, b := pair(t, r, relaytest.Match(180))
	a.Play(1)

	nats.kill()
	played = append(played, relaytest.Finish(t, a, b))
	relaytest.UntilMetric(t, r.HTTP, "spool_files", 1)
	r.kill()

	startNATS(t, natsDir, nats.NATS)
	startRelay(t, dir, "--nats", nats.NATS)
	relaytest.Stored(t, relaytest.Store(t, nats.NATS, nil), 2)
	if got := fetched(t, nats.NATS); !slices.Equal(got, played) {
		t.Errorf("%x is stored, and %x was played", got, played)
	}
}

func TestOneSignalDrainsAndASecondEndsTheMatches(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := startRelay(t, dir)
	a, _ := pair(t, r, relaytest.Match(0))
	a.Play(5)
	if second := launch(t, self("relay", "--http", anyPort, "--data", dir)).exits(2); !strings.Contains(second.stderr.String(), "a --data of its own") {
		t.Errorf("a second relay in the directory says %s", &second.stderr)
	}
	r.terminate()
	relaytest.Until(t, "the drain", func() bool {
		status, _ := relaytest.Get(r.HTTP + "/healthz")
		return status == http.StatusServiceUnavailable
	})
	a.Play(60)
	r.terminate()
	a.Ends(netplay.ErrClosed, "shutting down")
	r.exits(0)
	if got := fetched(t, startRelay(t, dir, "--nats-listen", anyPort).NATS); len(got) != 1 {
		t.Errorf("%d replays are stored", len(got))
	}
}
