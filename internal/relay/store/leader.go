package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The client reads buckets from any replica, and one that lags answers with an old value or none.
// What is in this file asks a stream's leader, which has every write that was acknowledged.

// message is one of a stream's, as the server's API gives it.
type message struct {
	Subject  string    `json:"subject"`
	Sequence uint64    `json:"seq"`
	Data     []byte    `json:"data"`
	Time     time.Time `json:"time"`
}

// last returns the newest message on a subject, or [ErrNotFound].
func (s *Store) last(ctx context.Context, stream, subject string) (message, error) {
	return s.askLeader(ctx, stream, map[string]any{"last_by_subj": subject})
}

// next returns the first message after a sequence number whose subject passes a filter, or [ErrNotFound].
func (s *Store) next(ctx context.Context, stream, filter string, after uint64) (message, error) {
	return s.askLeader(ctx, stream, map[string]any{"next_by_subj": filter, "seq": after + 1})
}

func (s *Store) askLeader(ctx context.Context, stream string, query map[string]any) (m message, err error) {
	err = insist(ctx, func(ctx context.Context) error {
		reply, err := s.conn.RequestWithContext(ctx, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+stream, encode(query))
		if err != nil {
			return err
		}
		var answer struct {
			Message message             `json:"message"`
			Error   *jetstream.APIError `json:"error"`
		}
		switch err := json.Unmarshal(reply.Data, &answer); {
		case err != nil:
			return err
		case answer.Error == nil:
			m = answer.Message
			return nil
		case answer.Error.ErrorCode == jetstream.JSErrCodeMessageNotFound:
			return ErrNotFound
		}
		return answer.Error
	})
	return m, err
}

// scan visits the messages that pass a filter, oldest first. For speed it takes what it can from a replica, so some may
// have been replaced by later ones, and then the rest from the leader.
func (s *Store) scan(ctx context.Context, stream, filter string, visit func(message) error) error {
	seen, err := s.scanReplica(ctx, stream, filter, visit)
	for err == nil {
		var m message
		err = s.request(ctx, func(ctx context.Context) (err error) {
			m, err = s.next(ctx, stream, filter, seen)
			return err
		})
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err == nil {
			seen, err = m.Sequence, visit(m)
		}
	}
	return err
}

// scanReplica returns the last sequence number that it visited. Only visit's errors count, since the leader has the rest.
func (s *Store) scanReplica(ctx context.Context, stream, filter string, visit func(message) error) (seen uint64, err error) {
	const batchSize = 256
	var consumer jetstream.Consumer
	_ = s.request(ctx, func(ctx context.Context) (err error) {
		consumer, err = s.js.CreateConsumer(ctx, stream, jetstream.ConsumerConfig{
			FilterSubject: filter, AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true, InactiveThreshold: time.Minute,
		})
		return err
	})
	for count, full := uint64(0), consumer != nil; full && ctx.Err() == nil; {
		batch, failed := consumer.FetchNoWait(batchSize)
		if failed != nil {
			break
		}
		before := count
		for m := range batch.Messages() {
			about, failed := m.Metadata()
			if count++; failed != nil || about.Sequence.Consumer != count { // one was lost on the way
				return seen, nil //nolint:nilerr // the leader has the rest
			}
			seen = about.Sequence.Stream
			if err := visit(message{m.Subject(), seen, m.Data(), about.Timestamp}); err != nil {
				return seen, err
			}
		}
		full = count-before == batchSize
	}
	return seen, nil //nolint:nilerr // the leader has the rest
}
