//go:build !wasm

package relay_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/match/protocol"
	"github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/replay"
)

func TestPlayersOnBothTransportsFinishAMatchThatIsStoredAndQueued(t *testing.T) {
	t.Parallel()
	s, plan := start(t), relaytest.Match(30)
	plan.Setup.Level = bytes.Repeat([]byte("level"), 10_000)
	a := plan.Create(t, s.WebSocket)
	checksum := relaytest.Finish(t, a, plan.Join(t, s.QUIC, " "+strings.ToLower(strings.ReplaceAll(a.Code(), "-", ""))))

	nats := s.store()
	stored := relaytest.Stored(t, nats, 1)[0]
	if v := relaytest.Verify(t, relaytest.Fetch(t, nats, stored.ID), replay.Verified); v.Tick != 30 || v.Checksum != checksum {
		t.Errorf("the stored replay ends at tick %d on %x, and the players on %x", v.Tick, v.Checksum, checksum)
	}
	if job := relaytest.Must(relaytest.Must(nats.Queue(t.Context(), "tally", "1")).Next(t.Context())); job == nil || job.ID != stored.ID {
		t.Errorf("the job is %+v", job)
	}
	s.until("rooms", 0)
	s.until("connections", 0)
	plan.Join(t, s.QUIC, a.Code()).Ends(netplay.ErrRefused, "no room has this code")
}

func TestACodeLeadsToTheRelayThatOwnsItsRoom(t *testing.T) {
	t.Parallel()
	owner := start(t)
	other, plan := start(t, on(owner.NATS)), relaytest.Match(30)
	plan.Setup.Players = 3
	a := plan.Create(t, owner.QUIC)
	relaytest.Finish(t, a, plan.Join(t, other.WebSocket, a.Code()), plan.Join(t, other.QUIC, a.Code()))
	if redirects, matches := other.metric("redirects_total"), other.metric("matches_total"); redirects != 2 || matches != 0 {
		t.Errorf("the other relay made %d redirects and ran %d matches", redirects, matches)
	}
}

func TestAnotherBuildIsToldHowItDiffers(t *testing.T) {
	t.Parallel()
	s, newer := start(t), relaytest.Game
	newer.Version = "2"
	p := relaytest.Plan{Game: &newer}.Join(t, s.WebSocket, relaytest.Match(30).Create(t, s.WebSocket).Code())
	p.Ends(netplay.ErrRefused, "update the older one")
	if mismatch, ok := errors.AsType[*netplay.MismatchError](p.Err()); !ok || mismatch.Term != netplay.TermVersion {
		t.Errorf("the error is %#v", p.Err())
	}
}

func TestADesyncFileIsStored(t *testing.T) {
	t.Parallel()
	s, plan, faulty := start(t), relaytest.Match(200), relaytest.Game
	faulty.Step = func(s *relaytest.Tally, tick *lockstep.Tick[uint8]) {
		if relaytest.Game.Step(s, tick); tick.Number == 70 {
			s.Sum++
		}
	}
	a := plan.Create(t, s.WebSocket)
	plan.Game = &faulty
	plan.Join(t, s.QUIC, a.Code()).Ends(netplay.ErrDesync, "tick 70")
	a.Leave()
	nats := s.store()
	files := relaytest.Stored(t, nats, 2)
	i := slices.IndexFunc(files, func(f store.Listing) bool { return f.Desync })
	if i < 0 || files[i].ID != files[1-i].ID+"-desync1" {
		t.Fatalf("the files are %+v", files)
	}
	if d := relaytest.Open(relaytest.Fetch(t, nats, files[i].ID)).Desync; d == nil || d.Tick != 70 || d.Sides[1].State == nil {
		t.Errorf("the desync is %+v", d)
	}
}

func TestADrainLetsMatchesFinishAndStartsNone(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s, plan := start(t, on(url)), relaytest.Match(0)
	a, b := s.pair(plan)
	alone, queued := plan.Create(t, s.QUIC), plan.Queue(t, s.WebSocket, "")
	alone.Code()
	s.until("tickets", 1)
	a.Play(5)

	done := s.drain()
	alone.Ends(netplay.ErrClosed, "shutting down")
	queued.Ends(netplay.ErrRefused, "shutting down")
	plan.Create(t, s.QUIC).Ends(netplay.ErrRefused, "shutting down")
	if status, _ := relaytest.Get(s.HTTP + "/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("/healthz answers %d", status)
	}
	a.Play(30)
	played := a.Tick()
	a.Leave()
	b.Leave()
	<-done
	nats := relaytest.Store(t, url, nil)
	if v := relaytest.Verify(t, relaytest.Fetch(t, nats, relaytest.Stored(t, nats, 1)[0].ID), replay.Verified); v.Tick < played {
		t.Errorf("the replay has %d of %d ticks", v.Tick, played)
	}
}

func TestMatchesOutlastNATSAndAreStoredWhenItIsBack(t *testing.T) {
	t.Parallel()
	for name, keepsDisk := range map[string]bool{"with its disk": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			url, stopNATS := relaytest.NATS(t, dir, "")
			s, other, plan := start(t, on(url)), start(t, on(url)), relaytest.Match(0)
			a, b := s.pair(plan)
			a.Play(5)

			stopNATS()
			s.until("nats_connected", 0)
			other.until("nats_connected", 0)
			a.Play(30)
			a.Leave()
			b.Leave()
			s.until("spool_files", 1)
			if status, body := relaytest.Get(s.HTTP + "/healthz"); status != http.StatusOK || !strings.Contains(body, "degraded") {
				t.Errorf("/healthz answers %d %q", status, body)
			}
			waiting, c, d := plan.Create(t, s.QUIC), plan.Queue(t, s.QUIC, ""), plan.Queue(t, other.QUIC, "")
			plan.Join(t, other.QUIC, waiting.Code()).Ends(netplay.ErrRefused, "cannot look up rooms")

			if !keepsDisk {
				dir = t.TempDir()
			}
			relaytest.NATS(t, dir, url)
			s.until("files_stored_total", 1)
			nats := relaytest.Store(t, url, nil)
			if v := relaytest.Verify(t, relaytest.Fetch(t, nats, relaytest.Stored(t, nats, 1)[0].ID), replay.Verified); v.Tick < 35 {
				t.Errorf("the replay has %d ticks", v.Tick)
			}
			c.Play(5)
			d.Play(5)
			relaytest.Until(t, "the room to be listed", func() bool {
				_, err := nats.FindRoom(t.Context(), codeOf(waiting))
				return err == nil
			})
			plan.Join(t, other.QUIC, waiting.Code()).Play(5)
		})
	}
}

func TestARoomThatNeverFillsIsClosed(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relay.Config) { c.Limits.Wait = 100 * time.Millisecond })
	s.hello("").refused("did not come in time")
	s.until("rooms", 0)
}

func TestTextFromPlayersStaysText(t *testing.T) {
	t.Parallel()
	const hostile = "a.*.> \r\nPUB x 0\r\n\x1b[2J\"}../"
	var log bytes.Buffer
	s := start(t, func(c *relay.Config) { c.Log = slog.New(slog.NewJSONHandler(&log, nil)) })
	game, plan := relaytest.Game, relaytest.Match(5)
	game.Name, game.Version, plan.Game = hostile, hostile, &game
	a, b := plan.Queue(t, s.QUIC, hostile), plan.Queue(t, s.WebSocket, hostile)
	a.Ends(netplay.ErrFinished, "")
	b.Ends(netplay.ErrFinished, "")
	s.hello("", func(h *protocol.Hello) { h.Terms.Game, h.Terms.TickRate = hostile, 999 }).refused("--max-tick-rate")
	if job := relaytest.Must(relaytest.Must(s.store().Queue(t.Context(), hostile, hostile)).Next(t.Context())); job == nil || job.Game != hostile {
		t.Errorf("the job is %+v", job)
	}
	if _, page := relaytest.Get(s.HTTP + "/metrics"); strings.Contains(page, "PUB x") {
		t.Error("a player's text is in the metrics")
	}
	s.stop()
	for line := range strings.Lines(log.String()) {
		if !json.Valid([]byte(line)) || strings.Contains(line, a.Code()) {
			t.Errorf("a line of the log is not JSON, or gives the room's code away: %q", line)
		}
	}
	if !strings.Contains(log.String(), "PUB x") {
		t.Errorf("the log does not name the game:\n%s", &log)
	}
}
