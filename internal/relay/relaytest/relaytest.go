// Package relaytest has what the tests of relays share: a game, players on the wall clock, and ways to wait and look.
package relaytest

import (
	"bytes"
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/internal/relay/broker"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/replay"
)

// Tally is the state of [Game].
type Tally struct{ Sum uint64 }

// Game depends on the seed, and on every input and its order.
var Game = lockstep.Game[Tally, uint8]{
	Name: "tally", Version: "1",
	New: func(s lockstep.Setup) (*Tally, error) { return &Tally{s.Seed}, nil },
	Step: func(s *Tally, t *lockstep.Tick[uint8]) {
		for _, in := range t.Inputs {
			s.Sum = s.Sum*31 + uint64(in)
		}
	},
}

// Quiet logs nothing.
var Quiet = slog.New(slog.DiscardHandler)

// Must panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Until waits for something that a slow machine may take long over.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Get returns the status and the body of a page.
func Get(url string) (int, string) {
	response := Must((&http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}).Get(url))
	defer response.Body.Close() //nolint:errcheck // it is only read
	return response.StatusCode, string(Must(io.ReadAll(response.Body)))
}

// Metric returns one of a relay's own, as in refusals_total{cause="pass"}. One that is not there is 0.
func Metric(base, name string) int {
	_, page := Get(base + "/metrics")
	_, rest, _ := strings.Cut(page, "\nlockstep_relay_"+name+" ")
	text, _, _ := strings.Cut(rest, "\n")
	return int(Must(strconv.ParseFloat(cmp.Or(text, "0"), 64)))
}

// UntilMetric waits for a metric to have a value.
func UntilMetric(t testing.TB, base, name string, want int) {
	t.Helper()
	Until(t, name+" to be "+strconv.Itoa(want), func() bool { return Metric(base, name) == want })
}

// NATS starts a server on loopback. With the directory and address of one that has stopped, it is that one again.
func NATS(t testing.TB, dir, address string) (url string, stop func()) {
	server := Must(broker.Start(broker.Config{Dir: dir, Listen: cmp.Or(strings.TrimPrefix(address, "nats://"), "127.0.0.1:0"), Log: Quiet}))
	t.Cleanup(server.Shutdown)
	return server.ClientURL(), server.Shutdown
}

// Store connects to NATS.
func Store(t testing.TB, url string, layout *store.Layout) *store.Store {
	s := Must(store.Open(t.Context(), store.Config{URL: url, Log: Quiet}, layout))
	t.Cleanup(s.Close)
	return s
}

// Stored waits for a number of files, and returns them.
func Stored(t testing.TB, s *store.Store, count int) (list []store.Listing) {
	t.Helper()
	Until(t, strconv.Itoa(count)+" stored files", func() bool {
		list, _ = s.Files(t.Context())
		return len(list) == count
	})
	return list
}

// Fetch returns a stored file.
func Fetch(t testing.TB, s *store.Store, id string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), id)
	if err := s.GetFile(t.Context(), id, path); err != nil {
		t.Fatal(err)
	}
	return Must(os.ReadFile(path))
}

// Open opens a replay.
func Open(data []byte) *replay.File {
	return Must(replay.NewFile(bytes.NewReader(data), int64(len(data))))
}

// Verify re-runs a replay of [Game], and fails the test unless it has the status.
func Verify(t testing.TB, data []byte, want replay.Status) *replay.Verdict {
	t.Helper()
	v := Must(replay.Verify(t.Context(), Game, Open(data), replay.VerifyConfig{}))
	if v.Status != want {
		t.Fatalf("the replay is not %s: %v", want, v)
	}
	return v
}
