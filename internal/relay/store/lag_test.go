//go:build !wasm

package store_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/lockstep/lockstep/internal/match/wire"
	"github.com/lockstep/lockstep/internal/relay/relaytest"
	"github.com/lockstep/lockstep/internal/relay/store"
	"github.com/lockstep/lockstep/replay"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReplicasThatLagDecideNothing(t *testing.T) {
	t.Parallel()
	// Two of the three replicas lag. A read goes to the nearest, and a watch to one at random.
	const tries = 12
	servers, ctx := relaytest.Cluster(t), t.Context()
	s := relaytest.Store(t, servers[0].ClientURL(), &store.Layout{Replicas: 3, Retention: time.Hour, MaxBytes: -1})
	var old [tries]store.Entry
	var codes [tries]wire.Code
	for i := range tries {
		old[i], codes[i] = store.Entry{ID: store.Digest(fmt.Sprint(i)), Game: "g"}, wire.NewCode()
		check(t, s.PutAttempts(ctx, old[i].ID, []string{"1", "2", "3"}))
		check(t, s.PutVerdict(ctx, store.Verdict{Entry: old[i], Status: store.SetAside}))
		check(t, s.ClaimRoom(ctx, codes[i], wire.Addresses{}))
	}
	relaytest.Until(t, "every replica to offer reads", func() bool {
		return !slices.ContainsFunc(servers, func(s *server.Server) bool {
			return slices.ContainsFunc([]string{"KV_lockstep1_rooms", "KV_lockstep1_attempts", "KV_lockstep1_verdicts", "OBJ_lockstep1_files"}, func(stream string) bool {
				subject := "$JS.API.DIRECT.GET." + stream
				list := relaytest.Must(s.Subsz(&server.SubszOptions{Subscriptions: true, Test: subject}))
				return !slices.ContainsFunc(list.Subs, func(sub server.SubDetail) bool { return sub.Subject == subject })
			})
		})
	})
	relaytest.Lag(t, servers)
	stores := []*store.Store{s, relaytest.Store(t, servers[1].ClientURL(), nil), relaytest.Store(t, servers[2].ClientURL(), nil)}
	each := func(name string, try func(t *testing.T, s *store.Store, i int)) {
		t.Run(name, func(t *testing.T) {
			for i := range tries {
				try(t, stores[i%len(stores)], i)
			}
		})
	}

	each("a new room is found", func(t *testing.T, s *store.Store, _ int) {
		code := wire.NewCode()
		check(t, s.ClaimRoom(ctx, code, wire.Addresses{QUIC: "q"}))
		if owner, err := s.FindRoom(ctx, code); owner.QUIC != "q" {
			t.Fatal(owner, err)
		}
	})
	each("a code that was given up is free", func(t *testing.T, s *store.Store, i int) {
		check(t, s.UnlistRoom(ctx, codes[i]))
		if _, err := s.FindRoom(ctx, codes[i]); !errors.Is(err, store.ErrNotFound) {
			t.Fatal("it is found:", err)
		}
		check(t, s.ClaimRoom(ctx, codes[i], wire.Addresses{}))
	})
	each("a new file is read and listed", func(t *testing.T, s *store.Store, i int) {
		e, path := file(t, 200_000)
		check(t, s.PutFile(ctx, e, path))
		if list, err := s.Files(ctx); len(list) != i+1 || len(relaytest.Fetch(t, s, e.ID)) != 200_000 {
			t.Fatalf("%d of %d files are listed: %v", len(list), i+1, err)
		}
	})
	each("a retried job starts afresh, and its verdict counts", func(t *testing.T, s *store.Store, i int) {
		check(t, s.Retry(ctx, old[i].ID))
		if _, err := s.Verdict(ctx, old[i].ID); !errors.Is(err, store.ErrNotFound) {
			t.Fatal("it still has a verdict:", err)
		}
		if failures, err := s.Attempts(ctx, old[i].ID); len(failures) > 0 || err != nil {
			t.Fatal(failures, err)
		}
		check(t, s.PutVerdict(ctx, store.Verdict{Entry: old[i], Status: replay.Verified}))
		if s.Retry(ctx, old[i].ID) == nil {
			t.Fatal("a final verdict is withdrawn")
		}
		listed := map[replay.Status]int{}
		check(t, s.Verdicts(ctx, false, func(v store.Verdict) error { listed[v.Status]++; return nil }))
		if listed[replay.Verified] != i+1 || listed[store.SetAside] != tries-i-1 {
			t.Fatalf("after %d retries, the verdicts are %v", i+1, listed)
		}
	})
}
