package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/netplay"
	"github.com/lockstep/lockstep/replay"
)

// friend is a native member of the browser's lobby, played by the game's bot. The test touches it only inside do and until.
type friend[S, I any] struct {
	*netplay.Lobby[S, I]
	t       tab
	mu      sync.Mutex
	events  []netplay.Event // of the lobby and its matches
	replays []*recording
}

type recording struct{ bytes.Buffer }

func (*recording) Close() error { return nil }

// newFriend passes the arcade's own config to enter.
func newFriend[S, I any](t tab, level, profile string, enter func(netplay.LobbyConfig) (*netplay.Lobby[S, I], error)) *friend[S, I] {
	f := &friend[S, I]{t: t}
	config := netplay.LobbyConfig{Profile: []byte(profile), AutoStart: true, RecordMatch: func(int) (io.WriteCloser, error) {
		f.replays = append(f.replays, &recording{})
		return f.replays[len(f.replays)-1], nil
	}}
	config.Setup = lockstep.Setup{Level: []byte(level)}
	config.Policy = netplay.Policy{Mode: netplay.Rollback, Ticks: matchSeconds * 60, Quorum: 2, Recover: true, Pausing: netplay.PlayersPause, Bots: true}
	var err error
	f.Lobby, err = enter(config)
	t.must(err)
	t.Cleanup(func() { f.do(f.Close) })
	go func() {
		for dice := rand.New(rand.NewPCG(1, 1)); f.update(dice) == nil; {
			time.Sleep(time.Second / 60)
		}
	}()
	return f
}

func (f *friend[S, I]) update(dice *rand.Rand) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.Update(time.Now(), func(slot int) (none I) {
		if s := f.Session(); s != nil && s.Sim() != nil {
			return s.Sim().Bot(slot, dice)
		}
		return none
	})
	if f.Session() != nil {
		f.events = f.Session().Events(f.events)
	}
	f.events = f.Events(f.events)
	return err
}

func (f *friend[S, I]) do(action func() error) {
	f.t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.t.must(action())
}

func (f *friend[S, I]) until(what string, done func() bool) {
	f.t.Helper()
	for deadline, reached := time.Now().Add(time.Minute), false; !reached; time.Sleep(20 * time.Millisecond) {
		if f.do(func() error { reached = done(); return nil }); time.Now().After(deadline) {
			f.t.Fatalf("the native player never saw %s, and the page says %q", what, f.t.status())
		}
	}
}

// next waits for an event of a type, and forgets those before it.
func next[E netplay.Event, S, I any](f *friend[S, I]) (event E) {
	f.t.Helper()
	f.until("the next event of its kind", func() bool {
		i := slices.IndexFunc(f.events, func(e netplay.Event) bool { _, ok := e.(E); return ok })
		if i >= 0 {
			event, f.events = f.events[i].(E), f.events[i+1:]
		}
		return i >= 0
	})
	return event
}

// player opens the replay of a match that has ended.
func (f *friend[S, I]) player(game lockstep.Game[S, I], number int) (player *replay.Player[S, I]) {
	f.do(func() error {
		data := f.replays[number-1].Bytes()
		file, err := replay.NewFile(bytes.NewReader(data), int64(len(data)))
		if err == nil {
			player, err = replay.NewPlayer(game, file, replay.PlayConfig{})
		}
		return err
	})
	return player
}
