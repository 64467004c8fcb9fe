package relay

import (
	"cmp"
	"errors"
	"io"
	"os"
	"sync"
)

// scratchDir is in the data directory, and is emptied at each start.
const scratchDir = "running-matches"

// scratch is a [protocol.Disk] in a file that lasts as long as its match. It is made by the first write, and opened for
// each use, so that a match costs no descriptor.
type scratch struct {
	path    string
	writing sync.WaitGroup
	err     error // of the first write that failed
}

// WriteAt waits only for the write before it, and returns that one's error.
func (s *scratch) WriteAt(data []byte, offset int64) (int, error) {
	s.writing.Wait()
	if s.err != nil {
		return 0, s.err
	}
	s.writing.Go(func() { s.err = s.write(data, offset) })
	return len(data), nil
}

func (s *scratch) write(data []byte, offset int64) error {
	flags := os.O_WRONLY
	if offset == 0 { // a file that was made again would read as zeros
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(s.path, flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, offset)
	return errors.Join(err, file.Close())
}

func (s *scratch) ReadAt(into []byte, offset int64) (int, error) {
	s.writing.Wait()
	file, err := os.Open(s.path)
	if err != nil {
		return 0, cmp.Or(s.err, err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	n, err := file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		err = cmp.Or(s.err, errors.New(s.path+" is cut short"))
	}
	return n, err
}

func (s *scratch) remove() {
	s.writing.Wait()
	_ = os.Remove(s.path) // there may be none, and the next start removes the rest
}
