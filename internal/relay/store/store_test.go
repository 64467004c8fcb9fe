package store_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
)

func file(t *testing.T, size int) (store.Entry, string) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, bytes.Repeat([]byte{7}, size), 0o600); err != nil {
		t.Fatal(err)
	}
	return store.Entry{ID: store.Digest(path), Game: "g"}, path
}

func TestAFileThatDidNotFitIsNotTakenForStored(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: 50_000})
	e, path := file(t, 100_000)
	for try := range 3 {
		if err := s.PutFile(t.Context(), e, path); err == nil {
			t.Fatalf("try %d passes", try)
		}
	}
	s = relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1})
	if err := s.PutFile(t.Context(), e, path); err != nil || len(relaytest.Fetch(t, s, e.ID)) != 100_000 {
		t.Errorf("with more room: %v", err)
	}
}

func TestFilesExpireWithTheRetention(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: 2 * time.Second, MaxBytes: -1})
	e, path := file(t, 10)
	if err := s.PutFile(t.Context(), e, path); err != nil {
		t.Fatal(err)
	}
	relaytest.Until(t, "the file to expire", func() bool { return errors.Is(s.GetFile(t.Context(), e.ID, path), store.ErrNotFound) })
}

func TestAFileThatExpiresAsItIsReadIsNotFound(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1})
	e, path := file(t, 300_000)
	if err := s.PutFile(t.Context(), e, path); err != nil {
		t.Fatal(err)
	}
	for _, chunksLeft := range []uint64{1, 0} {
		if err := s.DownloadAsItExpires(t.Context(), e.ID, chunksLeft); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("with %d chunks left: %v", chunksLeft, err)
		}
	}
}

func TestAListingOfSeveralBatchesHasEachVerdictOnceAndInOrder(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1})
	const count = 600
	for tick := range int64(count) {
		if err := s.PutVerdict(t.Context(), store.Verdict{Entry: store.Entry{ID: fmt.Sprint(tick)}, Tick: tick}); err != nil {
			t.Fatal(err)
		}
	}
	var ticks []int64
	err := s.Verdicts(t.Context(), false, func(v store.Verdict) error { ticks = append(ticks, v.Tick); return nil })
	if err != nil || !slices.IsSorted(ticks) || len(ticks) != count || len(slices.Compact(ticks)) != count {
		t.Errorf("%d verdicts are listed: %v", len(ticks), err)
	}
}

func TestAWatchEndsWithItsContext(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1})
	ctx, cancel := context.WithCancel(t.Context())
	if cancel(); s.WatchSilence(ctx) == nil {
		t.Error("it ends as if it had seen all")
	}
}

func TestSettingUpOutlastsAnElection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := 0
		err := store.Insist(t.Context(), func(ctx context.Context) error {
			if tries++; tries == 1 {
				<-ctx.Done()
			} else if tries == 2 {
				return &jetstream.APIError{ErrorCode: 10008}
			}
			return cmp.Or(ctx.Err(), jetstream.ErrBadRequest.(error))
		})
		if tries != 3 || !errors.Is(err, jetstream.ErrBadRequest) {
			t.Errorf("%d tries end in %v", tries, err)
		}
		if store.Insist(t.Context(), func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }) == nil {
			t.Error("silence passes for an answer")
		}
	})
}

func TestOnlyOneTakesATicketACodeOrAVerdict(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	s, ctx := relaytest.Store(t, url, &store.Layout{Replicas: 1, Retention: time.Hour, MaxBytes: -1}), t.Context()
	ticket := store.Ticket{ID: "t"}
	if err := s.PutTicket(ctx, &ticket); err != nil {
		t.Fatal(err)
	}
	for name, take := range map[string]func() error{
		"ticket":  func() error { return s.TakeTicket(ctx, ticket) },
		"code":    func() error { return s.ClaimRoom(ctx, "7KQ2-M9XD", wire.Addresses{}) },
		"verdict": func() error { return s.PutVerdict(ctx, store.Verdict{Entry: store.Entry{ID: "v"}}) },
	} {
		if first, second := take(), take(); first != nil || !errors.Is(second, store.ErrConflict) {
			t.Errorf("%s: %v, and then %v", name, first, second)
		}
	}
	if err := s.PutTicket(ctx, &ticket); !errors.Is(err, store.ErrConflict) {
		t.Errorf("refreshing a ticket that was taken gives %v", err)
	}
}

func TestOpenSaysWhatIsWrongAndKeepsPasswordsOut(t *testing.T) {
	t.Parallel()
	url, _ := relaytest.NATS(t, t.TempDir(), "")
	for address, want := range map[string]string{url: "start lockstep-relay on it once", "nats://ann:secret@127.0.0.1:port": "malformed"} {
		_, err := store.Open(t.Context(), store.Config{URL: address, Log: relaytest.Quiet}, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gives %v", address, err)
		}
	}
}
