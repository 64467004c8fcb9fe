package store

import (
	"context"
	"io"

	"github.com/nats-io/nats.go/jetstream"
)

// DownloadAsItExpires fetches a file that loses all but its last chunks after it was found whole.
func (s *Store) DownloadAsItExpires(ctx context.Context, id string, chunksLeft uint64) error {
	stream, err := s.js.Stream(ctx, "OBJ_"+filesBucket)
	if err != nil {
		return err
	}
	if err := stream.Purge(ctx, jetstream.WithPurgeSubject("$O."+filesBucket+".C.>"), jetstream.WithPurgeKeep(chunksLeft)); err != nil {
		return err
	}
	return s.within(ctx, transferTimeout, func(ctx context.Context) error { return s.download(ctx, id, io.Discard) })
}
