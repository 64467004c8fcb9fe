package main

import (
	"errors"
	"io"
	"maps"
	"slices"
	"sync"
)

// A volume is where files outlast the program: a directory, or a browser's database. Each call waits for its outcome.
type volume interface {
	read(name string) ([]byte, error)
	// write replaces a file, or leaves it as it was.
	write(name string, data []byte) error
	// extend adds to a file that has offset bytes so far.
	extend(name string, offset int, data []byte) error
	remove(name string) error
	names() ([]string, error)
	// export gives the player a file to use elsewhere, and says where it went.
	export(name string, data []byte) (where string, err error)
}

// An error from a volume wraps one of these, or fs.ErrNotExist.
var (
	errStorageFull    = errors.New("the storage is full")
	errStorageRefused = errors.New("the storage cannot be used")
)

// store is the player's files. One that the volume does not take stays in memory, so that it can still be used and downloaded.
type store struct {
	volume volume
	// slow is set for a volume that a tick should not wait for. Recordings then reach it in the background.
	slow bool

	flushes sync.WaitGroup
	mu      sync.Mutex
	memory  map[string]*memoryFile
	failure error // of a recording, until the player has been told
}

type memoryFile struct {
	data   []byte
	failed bool
}

func newStore(v volume, slow bool) *store {
	return &store{volume: v, slow: slow, memory: map[string]*memoryFile{}}
}

func (s *store) write(name string, data []byte) error {
	err := s.volume.write(name, data)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.memory, name)
	if err != nil {
		s.memory[name] = &memoryFile{data: data, failed: true}
	}
	return err
}

func (s *store) inMemory(name string) (file memoryFile, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.memory[name]; f != nil {
		return *f, true
	}
	return file, false
}

func (s *store) read(name string) ([]byte, error) {
	if file, found := s.inMemory(name); found {
		return file.data, nil
	}
	return s.volume.read(name)
}

// unsaved reports whether a file will be lost when the arcade closes.
func (s *store) unsaved(name string) bool {
	file, _ := s.inMemory(name)
	return file.failed
}

func (s *store) remove(name string) error {
	s.flushes.Wait()
	if err := s.volume.remove(name); err != nil && !s.unsaved(name) {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.memory, name)
	return nil
}

// names lists the files, the latest first. With an error, it still lists those in memory.
func (s *store) names() ([]string, error) {
	s.mu.Lock()
	names := slices.Collect(maps.Keys(s.memory))
	s.mu.Unlock()
	stored, err := s.volume.names()
	names = append(names, stored...)
	slices.Sort(names)
	slices.Reverse(names)
	return slices.Compact(names), err
}

// takeFailure returns why a recording has stopped reaching the volume, once.
func (s *store) takeFailure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.failure
	s.failure = nil
	return err
}

// record starts a file that is stored as it grows, so that a reload or a crash loses only its end. Its Write never fails.
func (s *store) record(name string) io.WriteCloser {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.memory[name] = &memoryFile{}
	return &recording{store: s, name: name, file: s.memory[name]}
}

// recording is guarded by its store's lock.
type recording struct {
	store *store
	name  string
	file  *memoryFile

	stored           int // bytes
	flushing, closed bool
}

func (r *recording) Write(data []byte) (int, error) {
	r.change(func() { r.file.data = append(r.file.data, data...) })
	return len(data), nil
}

func (r *recording) Close() error {
	r.change(func() { r.closed = true })
	return nil
}

func (r *recording) change(apply func()) {
	r.store.mu.Lock()
	apply()
	running := r.flushing
	r.flushing = true
	r.store.mu.Unlock()
	switch {
	case running:
	case r.store.slow:
		r.store.flushes.Go(r.flush)
	default:
		r.flush()
	}
}

// flush stops for good at a failure, so that what is stored has no gap.
func (r *recording) flush() {
	s := r.store
	s.mu.Lock()
	defer s.mu.Unlock()
	for !r.file.failed && r.stored < len(r.file.data) {
		rest := r.file.data[r.stored:]
		s.mu.Unlock()
		err := s.volume.extend(r.name, r.stored, rest)
		s.mu.Lock()
		r.stored += len(rest)
		if err != nil {
			r.file.failed, s.failure = true, err
		}
	}
	r.flushing = false
	if r.closed && !r.file.failed {
		delete(s.memory, r.name)
	}
}
