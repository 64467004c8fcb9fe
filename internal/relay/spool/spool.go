// Package spool keeps a relay's replays on its own disk until NATS has them.
//
// A file is ID.part while its match runs, and ID.replay once it is whole. ID.json describes it.
package spool

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lockstep/lockstep/internal/relay/store"
)

const (
	partial     = ".part"
	whole       = ".replay"
	description = ".json"

	// flushInterval is how much play a crash can take from the relay's copy of a replay.
	flushInterval = 5 * time.Second
	retryInterval = 2 * time.Second
)

// Destination is where files go. PutFile must be safe to repeat.
type Destination interface {
	PutFile(ctx context.Context, e store.Entry, path string) error
}

// Spool is a directory of files on their way to a Destination.
type Spool struct {
	dir string
	to  Destination
	log *slog.Logger

	mu      sync.Mutex
	open    map[*File]bool
	wake    chan struct{}
	sending sync.Mutex
	failing bool
	tried   string // the id of the last file that was sent, or failed to be

	waiting, waitingBytes, stored, lost atomic.Int64
}

// Open takes over a directory. The replays that a crash cut short are stored as far as they go.
func Open(dir string, to Destination, log *slog.Logger) (*Spool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &Spool{dir: dir, to: to, log: log, open: map[*File]bool{}, wake: make(chan struct{}, 1)}
	cut, _, err := s.list(partial)
	for _, id := range cut {
		log.Warn("a replay was cut short by a crash", "match", id)
		err = errors.Join(err, os.Rename(s.path(id, partial), s.path(id, whole)))
	}
	return s, err
}

func (s *Spool) path(id, suffix string) string { return filepath.Join(s.dir, id+suffix) }

func (s *Spool) list(suffix string) (ids []string, bytes int64, err error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && store.CheckID(id) == nil {
			if info, err := entry.Info(); err == nil {
				ids, bytes = append(ids, id), bytes+info.Size()
			}
		}
	}
	return ids, bytes, err
}

// Stats counts files.
type Stats struct {
	Waiting, WaitingBytes int64 // whole, and not stored yet
	Stored                int64
	Lost                  int64 // the disk refused them
}

// Stats returns the counts.
func (s *Spool) Stats() Stats {
	return Stats{s.waiting.Load(), s.waitingBytes.Load(), s.stored.Load(), s.lost.Load()}
}

// Run writes and sends files until the context ends. Neither waits for the other.
func (s *Spool) Run(ctx context.Context) {
	var flushing sync.WaitGroup
	defer flushing.Wait()
	flushing.Go(func() {
		for pause(ctx, flushInterval, nil) {
			s.flush()
		}
	})
	for s.Send(ctx); pause(ctx, retryInterval, s.wake); {
		s.Send(ctx)
	}
}

func pause(ctx context.Context, d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// Send stores the whole files. It stops at the first failure, and the next call goes on after that file,
// so that one which NATS will never take holds up no other.
func (s *Spool) Send(ctx context.Context) {
	s.sending.Lock()
	defer s.sending.Unlock()
	ids, _, err := s.list(whole)
	next := slices.Index(ids, s.tried) + 1
	for _, id := range slices.Concat(ids[next:], ids[:next]) {
		if err == nil {
			s.tried, err = id, s.send(ctx, id)
		}
	}
	left, bytes, _ := s.list(whole) // the first listing has reported any error
	s.waiting.Store(int64(len(left)))
	s.waitingBytes.Store(bytes)
	if err != nil && !s.failing && ctx.Err() == nil {
		s.log.Warn("replays wait on disk until NATS takes them", "files", len(left), "error", err)
	}
	s.failing = err != nil
}

func (s *Spool) send(ctx context.Context, id string) error {
	var e store.Entry
	text, err := os.ReadFile(s.path(id, description))
	if err = errors.Join(err, json.Unmarshal(text, &e)); err != nil {
		s.log.Warn("a replay has lost its description, and is stored without its game's name", "match", id, "error", err)
	}
	e.ID = id
	if err := s.to.PutFile(ctx, e, s.path(id, whole)); err != nil {
		return err
	}
	s.stored.Add(1)
	s.log.Info("stored", "id", id, "game", e.Game)
	defer os.Remove(s.path(id, description)) //nolint:errcheck // without its replay it is never read
	return os.Remove(s.path(id, whole))
}
