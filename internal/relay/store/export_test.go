package store

import (
	"context"
	"io"

	"github.com/nats-io/nats.go/jetstream"
)

// WatchSilence watches a bucket whose client has lost the race to close the channel.
func (s *Store) WatchSilence(ctx context.Context) error { return s.watch(ctx, silent{}, nil) }

type silent struct {
	jetstream.KeyValue
	jetstream.KeyWatcher
}

func (silent) Updates() <-chan jetstream.KeyValueEntry { return nil }

func (silent) WatchAll(context.Context, ...jetstream.WatchOpt) (jetstream.KeyWatcher, error) {
	return silent{}, nil
}

// Insist is insist.
var Insist = insist

// DownloadAsItExpires fetches a file that loses all but its last chunks after it was found whole.
func (s *Store) DownloadAsItExpires(ctx context.Context, id string, chunksLeft uint64) error {
	stream, err := s.js.Stream(ctx, filesStream)
	if err != nil {
		return err
	}
	object, err := s.object(ctx, id)
	if err != nil {
		return err
	}
	if err := stream.Purge(ctx, jetstream.WithPurgeSubject("$O."+filesBucket+".C.>"), jetstream.WithPurgeKeep(chunksLeft)); err != nil {
		return err
	}
	return s.within(ctx, transferTimeout, func(ctx context.Context) error { return s.download(ctx, object, io.Discard) })
}
