package spool

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/lockstep/lockstep/internal/relay/store"
)

// File is a replay that is being written. Only Close waits for the disk.
type File struct {
	spool *Spool
	id    string

	mu      sync.Mutex
	entry   store.Entry
	stale   bool // the description on disk is not entry
	pending []byte

	disk sync.Mutex
	size int64
}

// maxPlayers bounds the description of a match that players keep joining and leaving.
const maxPlayers = 256

// Create starts a file. One that is never written to leaves nothing behind.
func (s *Spool) Create(e store.Entry) *File {
	f := &File{spool: s, id: e.ID, entry: e, stale: true}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open[f] = true
	return f
}

func (s *Spool) flush() {
	s.mu.Lock()
	files := slices.Collect(maps.Keys(s.open))
	s.mu.Unlock()
	for _, f := range files {
		if err := f.flush(false); err != nil {
			s.log.Error("a replay stays in memory, because the disk refuses it", "match", f.id, "error", err)
		}
	}
}

// Write implements [io.Writer]. It never fails.
func (f *File) Write(data []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pending = append(f.pending, data...)
	return len(data), nil
}

// AddPlayer adds to the description.
func (f *File) AddPlayer(p store.Player) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.entry.Players) < maxPlayers {
		f.entry.Players, f.stale = append(f.entry.Players, p), true
	}
}

// flush writes at an offset and forgets nothing until that has worked, so a failed one can be repeated.
func (f *File) flush(final bool) error {
	f.disk.Lock()
	defer f.disk.Unlock()
	f.mu.Lock()
	data, entry, stale := f.pending, f.entry, f.stale
	f.mu.Unlock()
	if len(data) == 0 && (!final || f.size == 0) {
		return nil
	}
	if stale || final {
		text, err := json.Marshal(entry)
		if err := errors.Join(err, writeAt(f.spool.path(f.id, description), text, 0, final)); err != nil {
			return err
		}
	}
	if err := writeAt(f.spool.path(f.id, partial), data, f.size, final); err != nil {
		return err
	}
	f.size += int64(len(data))
	f.mu.Lock()
	f.pending, f.stale = slices.Clone(f.pending[len(data):]), len(f.entry.Players) != len(entry.Players)
	f.mu.Unlock()
	if final {
		return os.Rename(f.spool.path(f.id, partial), f.spool.path(f.id, whole))
	}
	return nil
}

// writeAt opens the file each time, so that a match costs no descriptor.
func writeAt(path string, data []byte, offset int64, durable bool) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.WriteAt(data, offset); err == nil && durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// Close makes the file whole, and has it sent. Call it once.
func (f *File) Close() {
	s := f.spool
	s.mu.Lock()
	delete(s.open, f)
	s.mu.Unlock()
	if err := f.flush(true); err != nil {
		s.lost.Add(1)
		s.log.Error("the end of a replay is lost, because the disk refuses it; free some space", "match", f.id, "error", err)
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
