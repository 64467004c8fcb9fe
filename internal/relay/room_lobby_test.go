//go:build !wasm

package relay_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	relayd "github.com/lockstep/lockstep/internal/relay"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/netplay/relay"
	"github.com/lockstep/lockstep/replay"
)

// A friend is a member of a lobby, whom the test gives its frames.
type friend struct {
	*netplay.Lobby[relaytest.Tally, uint8]
	events []netplay.Event
	err    error
}

type friends []*friend

func (all *friends) add(t *testing.T, lobby *netplay.Lobby[relaytest.Tally, uint8]) *friend {
	t.Cleanup(func() { _ = lobby.Close() })
	*all = append(*all, &friend{Lobby: lobby})
	return (*all)[len(*all)-1]
}

func (all friends) until(t *testing.T, what string, done func() bool) {
	t.Helper()
	relaytest.Until(t, what, func() bool {
		for _, f := range all {
			f.err = f.Update(time.Now(), func(slot int) uint8 { return uint8(slot + 1) })
			f.events = f.Events(f.events)
		}
		return done()
	})
}

func (f *friend) finished(number int) bool {
	return slices.ContainsFunc(f.events, func(e netplay.Event) bool {
		end, ok := e.(netplay.MatchEnded)
		return ok && end.Number == number && errors.Is(end.Err, netplay.ErrFinished)
	})
}

func TestALobbyStoresAReplayOfEachMatchAndOutlivesItsOwner(t *testing.T) {
	t.Parallel()
	s := start(t)
	other := start(t, on(s.NATS))
	config := netplay.LobbyConfig{Config: relaytest.Match(30).Config, Profile: []byte("ann"), Ready: true, AutoStart: true}
	config.Setup.Level = []byte(strings.Repeat("level", 50_000))
	var all friends
	ann := all.add(t, relaytest.Must(relay.CreateLobby(relaytest.Game, config, s.WebSocket)))
	all.until(t, "a room", func() bool { return ann.Room() != "" })
	bo := all.add(t, relaytest.Must(relay.JoinLobby(relaytest.Game, netplay.LobbyConfig{Profile: []byte("bo"), Ready: true}, other.QUIC, ann.Room())))
	all.until(t, "the first match", func() bool { return ann.finished(1) && bo.finished(1) && !ann.Running() })
	if err := errors.Join(ann.SetReady(true), bo.SetReady(true), bo.Send([]byte("again!"))); err != nil {
		t.Fatal(err)
	}
	all.until(t, "the second match", func() bool { return ann.finished(2) && bo.finished(2) })
	if !slices.ContainsFunc(ann.events, func(e netplay.Event) bool { m, ok := e.(netplay.Message); return ok && m.From == bo.Self().ID }) {
		t.Error("the message did not come")
	}
	nats := s.store()
	for _, stored := range relaytest.Stored(t, nats, 2) {
		data := relaytest.Fetch(t, nats, stored.ID)
		relaytest.Verify(t, data, replay.Verified)
		if setup := relaytest.Open(data).Setup; string(setup.Profile(1)) != "bo" || len(setup.Level) != 250_000 {
			t.Errorf("a replay has the profiles %q", setup.Profiles)
		}
	}
	relaytest.Match(0).Join(t, s.WebSocket, ann.Room()).Ends(netplay.ErrRefused, "runs a lobby")
	_ = ann.Close()
	all.until(t, "a new owner", func() bool { return bo.Self().Owner })
	_ = bo.Close()
	s.until("rooms", 0)
}

func TestAQueueFillsALobbyAndKeepsSingleMatchesApart(t *testing.T) {
	t.Parallel()
	s, config := start(t), netplay.LobbyConfig{Config: relaytest.Match(30).Config, Ready: true, AutoStart: true}
	single := relaytest.Match(30).Queue(t, s.WebSocket, "")
	s.until("tickets", 1)
	var all friends
	for _, address := range []string{s.WebSocket, s.QUIC} {
		all.add(t, relaytest.Must(relay.QueueLobby(relaytest.Game, config, address, "")))
	}
	all.until(t, "the match", func() bool { return all[0].finished(1) && all[1].finished(1) })
	if all[0].Room() != all[1].Room() || single.Tick() >= 0 || single.Err() != nil {
		t.Errorf("they are in %q and %q, and the single player has %v", all[0].Room(), all[1].Room(), single.Err())
	}
}

func TestAnIdleLobbyIsClosedInWords(t *testing.T) {
	t.Parallel()
	s := start(t, func(c *relayd.Config) { c.Limits.Wait = time.Second })
	var all friends
	lone := all.add(t, relaytest.Must(relay.CreateLobby(relaytest.Game, netplay.LobbyConfig{}, s.QUIC)))
	all.until(t, "the end", func() bool { return lone.err != nil })
	if !errors.Is(lone.err, netplay.ErrClosed) || !strings.Contains(lone.err.Error(), "no match for 1s") {
		t.Error(lone.err)
	}
}
