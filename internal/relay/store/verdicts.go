package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep/replay"
)

// The statuses that a worker adds to those of package replay.
const (
	Invalid  replay.Status = "invalid"   // the file is not a sound replay
	SetAside replay.Status = "set-aside" // it could not be run to its end
)

// Verdict is what a worker found.
type Verdict struct {
	Entry
	Status  replay.Status   `json:"status"`
	Reason  string          `json:"reason,omitempty"`
	Outcome *replay.Outcome `json:"outcome"` // the true one; nil unless the run went from tick 0 to the end
	Claim   *replay.Outcome `json:"claim"`
	Tick    int64           `json:"tick"`
	// Setup is what was played. A leaderboard has to check it, since an honest replay of an easier level verifies too.
	Setup  *Setup `json:"setup,omitempty"`
	Worker string `json:"worker"`
}

// Setup describes a replay's match.
type Setup struct {
	Seed     uint64 `json:"seed,string"`
	Players  int    `json:"players"`
	TickRate int    `json:"tick_rate"`
	Level    string `json:"level_sha256"`
}

// PutVerdict publishes a verdict, or returns [ErrConflict] if the replay has one.
func (s *Store) PutVerdict(ctx context.Context, v Verdict) error {
	return s.create(ctx, s.verdicts, v.ID, v)
}

// Verdict returns a replay's verdict.
func (s *Store) Verdict(ctx context.Context, id string) (v Verdict, err error) {
	err = s.get(ctx, s.verdicts, id, &v)
	return v, err
}

// Verdicts visits all verdicts, oldest first. With follow it goes on with new ones, until the connection is lost.
func (s *Store) Verdicts(ctx context.Context, follow bool, visit func(Verdict) error) error {
	each := func(m message) error {
		if m.deleted() {
			return nil
		}
		var v Verdict
		if err := json.Unmarshal(m.Data, &v); err != nil {
			return fmt.Errorf("the verdict at %s is malformed: %w", m.Subject, err)
		}
		if v.Status == SetAside { // no other can have been withdrawn
			if current, err := s.isCurrent(ctx, m); !current {
				return err
			}
		}
		return visit(v)
	}
	if !follow {
		return s.scan(ctx, streamOf(s.verdicts), subjectOf(s.verdicts, ">"), each)
	}
	return s.watch(ctx, s.verdicts, func(entry jetstream.KeyValueEntry) error {
		return each(message{Subject: subjectOf(s.verdicts, entry.Key()), Sequence: entry.Revision(), Data: entry.Value()})
	})
}

func (s *Store) isCurrent(ctx context.Context, verdict message) (current bool, err error) {
	err = s.request(ctx, func(ctx context.Context) error {
		m, err := s.last(ctx, streamOf(s.verdicts), verdict.Subject)
		current = m.Sequence == verdict.Sequence
		return err
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return current, err
}

// Attempts returns how each try at a replay has failed.
func (s *Store) Attempts(ctx context.Context, id string) (failures []string, err error) {
	if err = s.get(ctx, s.attempts, id, &failures); errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return failures, err
}

// PutAttempts replaces what Attempts returns.
func (s *Store) PutAttempts(ctx context.Context, id string, failures []string) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.attempts.Put(ctx, id, encode(failures))
		return err
	})
}

// Retry queues a replay that was set aside once more. Other verdicts are final.
func (s *Store) Retry(ctx context.Context, id string) error {
	v, err := s.Verdict(ctx, id)
	if err != nil {
		return err
	}
	if v.Status != SetAside {
		return fmt.Errorf("its verdict is %.32q, which is final; only a replay that was set aside can be tried again", v.Status)
	}
	if err := s.PutAttempts(ctx, id, nil); err != nil {
		return err
	}
	if err := s.request(ctx, func(ctx context.Context) error { return s.verdicts.Delete(ctx, id) }); err != nil {
		return err
	}
	if err = s.enqueue(ctx, v.Entry); err != nil {
		return errors.Join(err, s.PutVerdict(ctx, v))
	}
	return nil
}
