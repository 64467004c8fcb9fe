package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Lease is how long a job stays with a worker that has stopped calling [Job.Extend].
const Lease = 10 * time.Second

func (s *Store) enqueue(ctx context.Context, e Entry, options ...jetstream.PublishOpt) error {
	return s.request(ctx, func(ctx context.Context) error {
		_, err := s.js.Publish(ctx, jobsPrefix+Digest(e.Game, e.Version), encode(e), options...)
		return err
	})
}

// Queue is the jobs of one version of one game. It is safe for concurrent use.
type Queue struct {
	store    *Store
	consumer jetstream.Consumer
}

// Queue joins the workers of a game and version.
func (s *Store) Queue(ctx context.Context, game, version string) (*Queue, error) {
	q, name := &Queue{store: s}, Digest(game, version)
	return q, s.request(ctx, func(ctx context.Context) (err error) {
		// Deliveries are not limited: NATS would drop the job without a verdict, and would count outages against it.
		q.consumer, err = s.js.CreateOrUpdateConsumer(ctx, jobsStream, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: jobsPrefix + name, AckPolicy: jetstream.AckExplicitPolicy, AckWait: Lease, MaxAckPending: -1,
		})
		return err
	})
}

// Job is a replay that one worker has to verify.
type Job struct {
	Entry
	store   *Store
	message jetstream.Msg
}

// Next waits a few seconds for a job, and returns nil if none comes. It takes only one, so none waits behind a slow one.
func (q *Queue) Next(ctx context.Context) (job *Job, err error) {
	err = q.store.request(ctx, func(ctx context.Context) error {
		message, err := q.consumer.Next(jetstream.FetchContext(ctx))
		if errors.Is(err, nats.ErrTimeout) {
			return nil
		} else if err != nil {
			return err
		}
		e, err := parseEntry(message.Data())
		if err != nil {
			q.store.log.Warn("a job that is malformed was dropped", "error", err)
			return message.Term()
		}
		job = &Job{e, q.store, message}
		return nil
	})
	return job, err
}

func parseEntry(data []byte) (e Entry, err error) {
	if err = json.Unmarshal(data, &e); err == nil {
		err = CheckID(e.ID)
	}
	return e, err
}

// Extend renews the lease. If that fails, the job goes to another worker too, and the first verdict counts.
func (j *Job) Extend() { _ = j.message.InProgress() }

// Return gives the job to the next worker after a pause. If that fails, the lease does the same.
func (j *Job) Return(pause time.Duration) { _ = j.message.NakWithDelay(pause) }

// Done removes the job.
func (j *Job) Done(ctx context.Context) error { return j.store.request(ctx, j.message.DoubleAck) }
