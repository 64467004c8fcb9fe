package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/lockstep/lockstep"
)

// Entry describes a stored file. For a replay, it is also the job that a worker gets.
type Entry struct {
	// ID is 32 hexadecimal digits. A desync file has its match's, and then -desync1 or a higher number.
	ID      string   `json:"id"`
	Game    string   `json:"game"`
	Version string   `json:"version"`
	Desync  bool     `json:"desync,omitempty"`
	Players []Player `json:"players,omitempty"` // those who came with a pass, in the order of admission
}

// Player is the subject of a pass, and where it sat.
type Player struct {
	Subject string         `json:"subject"`
	Slots   lockstep.Slots `json:"slots"`
}

var validID = regexp.MustCompile(`^[0-9a-f]{32}(-desync[0-9]{1,2})?$`)

// CheckID refuses a text that is not an [Entry]'s ID, and so may not be safe as a key or a file's name.
func CheckID(id string) error {
	if !validID.MatchString(id) {
		return fmt.Errorf("%.48q is not the id of a replay; one is 32 hexadecimal digits", id)
	}
	return nil
}

// ContentID names a file after its bytes, so that submitting it twice is harmless.
func ContentID(file io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}

const (
	entryKey        = "entry"
	transferTimeout = time.Minute
)

// PutFile stores a file and, unless it is a desync file, queues it to be verified. It is safe to repeat.
func (s *Store) PutFile(ctx context.Context, e Entry, path string) error {
	// Replacing a file would pull it from under a worker that is reading it.
	err := s.checkWhole(ctx, e.ID)
	if errors.Is(err, ErrNotFound) {
		if err = s.upload(ctx, e, path); err == nil {
			err = s.checkWhole(ctx, e.ID)
		}
	}
	if err != nil || e.Desync {
		return err
	}
	return s.enqueue(ctx, e, jetstream.WithMsgID(e.ID))
}

// checkWhole counts a file's chunks. The client sends them and the description without waiting for each answer,
// so a full stream can refuse a chunk and still take the description.
func (s *Store) checkWhole(ctx context.Context, id string) error {
	return s.request(ctx, func(ctx context.Context) error {
		object, err := s.files.GetInfo(ctx, id)
		if err != nil {
			return err
		}
		stream, err := s.js.Stream(ctx, "OBJ_"+filesBucket)
		if err != nil {
			return err
		}
		chunks := "$O." + filesBucket + ".C." + object.NUID
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(chunks))
		if err == nil && info.State.Subjects[chunks] != uint64(object.Chunks) {
			return ErrNotFound
		}
		return err
	})
}

func (s *Store) upload(ctx context.Context, e Entry, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // it is only read
	return s.within(ctx, transferTimeout, func(ctx context.Context) error {
		_, err := s.files.Put(ctx, jetstream.ObjectMeta{Name: e.ID, Metadata: map[string]string{entryKey: string(encode(e))}}, file)
		return err
	})
}

// GetFile copies a stored file to a path, and checks its SHA-256.
func (s *Store) GetFile(ctx context.Context, id, path string) error {
	if err := s.checkWhole(ctx, id); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = s.within(ctx, transferTimeout, func(ctx context.Context) error { return s.download(ctx, id, file) })
	return errors.Join(err, file.Close())
}

// download reads on another goroutine. The client waits until its deadline for a chunk that has expired, even if it is cancelled.
func (s *Store) download(ctx context.Context, id string, to io.Writer) error {
	object, err := s.files.Get(ctx, id)
	if err != nil {
		return err
	}
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(to, object)
		copied <- errors.Join(err, object.Close())
	}()
	for recheck := time.Tick(time.Second); ; {
		select {
		case err := <-copied:
			if errors.Is(err, jetstream.ErrDigestMismatch) {
				return cmp.Or(s.checkWhole(ctx, id), err)
			}
			return err
		case <-ctx.Done():
			return ctx.Err()
		case <-recheck:
			if err := s.checkWhole(ctx, id); errors.Is(err, ErrNotFound) {
				return err
			}
		}
	}
}

// Listing is a stored file.
type Listing struct {
	Entry
	Size   uint64    `json:"size"`
	Stored time.Time `json:"stored"`
}

// Files lists all stored files, oldest first.
func (s *Store) Files(ctx context.Context) (list []Listing, err error) {
	var objects []*jetstream.ObjectInfo
	err = s.within(ctx, transferTimeout, func(ctx context.Context) (err error) {
		objects, err = s.files.List(ctx)
		return cmp.Or(ctx.Err(), err) // the client may take a list that was cut short for the whole
	})
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil, nil
	}
	for _, object := range objects {
		l := Listing{Entry: Entry{ID: object.Name}, Size: object.Size, Stored: object.ModTime}
		_ = json.Unmarshal([]byte(object.Metadata[entryKey]), &l.Entry) // one that somebody else put there still has its name
		list = append(list, l)
	}
	return list, err
}
