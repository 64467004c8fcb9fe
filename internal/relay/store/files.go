package store

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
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

	// These are how an object store lies in its stream.
	filesStream   = "OBJ_" + filesBucket
	objectsPrefix = "$O." + filesBucket + ".M."
	chunksPrefix  = "$O." + filesBucket + ".C."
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

// object returns a file's description.
func (s *Store) object(ctx context.Context, id string) (object jetstream.ObjectInfo, err error) {
	err = s.request(ctx, func(ctx context.Context) error {
		m, err := s.last(ctx, filesStream, objectsPrefix+base64.URLEncoding.EncodeToString([]byte(id)))
		if err != nil {
			return err
		}
		if err = json.Unmarshal(m.Data, &object); err == nil && object.Deleted {
			return ErrNotFound
		}
		return err
	})
	return object, err
}

// checkWhole counts a file's chunks. The client sends them and the description without waiting for each answer,
// so a full stream can refuse a chunk and still take the description.
func (s *Store) checkWhole(ctx context.Context, id string) error {
	object, err := s.object(ctx, id)
	if err != nil {
		return err
	}
	return s.request(ctx, func(ctx context.Context) error {
		stream, err := s.js.Stream(ctx, filesStream)
		if err != nil {
			return err
		}
		chunks := chunksPrefix + object.NUID
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(chunks))
		if err != nil || info.State.Subjects[chunks] == uint64(object.Chunks) {
			return err
		}
		return s.download(ctx, object, io.Discard) // during an election, that count is a replica's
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
	object, err := s.object(ctx, id)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = s.within(ctx, transferTimeout, func(ctx context.Context) error { return s.download(ctx, object, file) })
	return errors.Join(err, file.Close())
}

// download takes the chunks from the leader. A file that lacks any has expired, or was never whole.
func (s *Store) download(ctx context.Context, object jetstream.ObjectInfo, to io.Writer) (err error) {
	hash := sha256.New()
	var chunk message
	for range object.Chunks {
		if chunk, err = s.next(ctx, filesStream, chunksPrefix+object.NUID, chunk.Sequence); err != nil {
			return err
		}
		if _, err = io.MultiWriter(to, hash).Write(chunk.Data); err != nil {
			return err
		}
	}
	if jetstream.GetObjectDigestValue(hash) != object.Digest {
		return jetstream.ErrDigestMismatch
	}
	return nil
}

// Listing is a stored file.
type Listing struct {
	Entry
	Size   uint64    `json:"size"`
	Stored time.Time `json:"stored"`
}

// Files lists all stored files, oldest first.
func (s *Store) Files(ctx context.Context) (list []Listing, err error) {
	places := map[string]int{}
	err = s.scan(ctx, filesStream, objectsPrefix+">", func(m message) error {
		if i, replaced := places[m.Subject]; replaced {
			list[i] = Listing{}
		}
		var object jetstream.ObjectInfo
		if json.Unmarshal(m.Data, &object) == nil && !object.Deleted {
			l := Listing{Entry: Entry{ID: object.Name}, Size: object.Size, Stored: m.Time.Local()}
			_ = json.Unmarshal([]byte(object.Metadata[entryKey]), &l.Entry) // one that somebody else put there still has its name
			places[m.Subject], list = len(list), append(list, l)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list, func(l Listing) bool { return l.Stored.IsZero() }), nil
}
