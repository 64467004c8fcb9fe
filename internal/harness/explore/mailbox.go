package explore

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lockstep/lockstep/internal/harness/explore/track"
)

// Mailbox is the files through which the command and one worker talk.
type Mailbox struct {
	Dir    string
	Worker int
}

// Status is how far a worker is into its round. It is only for show.
type Status struct {
	Ticks  int64
	Places int
}

// The names of the letters.
const (
	OrderLetter  = "order"
	GameLetter   = "game"
	YieldLetter  = "yield"
	StatusLetter = "status"
	StopLetter   = "stop" // ends the round early
)

func (m Mailbox) path(name string) string { return filepath.Join(m.Dir, fmt.Sprint(name, m.Worker)) }

// Post writes a letter, which appears whole or not at all.
func Post[T any](m Mailbox, name string, letter T) error {
	data, err := json.Marshal(letter)
	draft := m.path(name) + ".draft"
	if err == nil {
		err = os.WriteFile(draft, data, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, m.path(name))
}

// Collect reads and removes a letter, and reports whether there was one.
func Collect[T any](m Mailbox, name string, letter *T) (bool, error) {
	data, err := os.ReadFile(m.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, errors.Join(json.Unmarshal(data, letter), os.Remove(m.path(name)))
}

// journal keeps on disk what a worker is about to play, for the case that it does not survive that.
// It holds the setup, and then two lists of runs, each after its length: the way to a moment, and what follows.
type journal struct {
	file   *os.File
	box    Mailbox
	buffer []byte
	unsent int // where the part of the buffer starts that the file lacks
	tail   int // where the second list starts
}

const (
	journalFile = "journal"
	firstFile   = "first"
)

func (j *journal) goTo(setup int, way []track.Moment) {
	j.buffer = binary.LittleEndian.AppendUint64(j.buffer[:0], uint64(setup))
	j.buffer = track.Runs(j.buffer).AppendWay(way)
	binary.LittleEndian.PutUint32(j.buffer[4:], uint32(len(j.buffer)-8))
	j.unsent, j.tail = 0, len(j.buffer)
}

func (j *journal) write(runs track.Runs) {
	j.buffer = append(binary.LittleEndian.AppendUint32(j.buffer[:j.tail], uint32(len(runs))), runs...)
	_, _ = j.file.WriteAt(j.buffer[j.unsent:], int64(j.unsent)) // without it a crash is still reported, with no replay
	j.unsent = j.tail
}

func (j *journal) noteFirst(blocks []int) { _ = Post(j.box, firstFile, blocks) } // likewise

// LastWords returns the match that a dead worker was playing, and the blocks that its last tick was the first to run.
func (m Mailbox) LastWords() (path track.Path, first []int) {
	_, _ = Collect(m, firstFile, &first)
	data, _ := os.ReadFile(m.path(journalFile))
	word := func() (n int) {
		if len(data) >= 4 {
			n, data = int(binary.LittleEndian.Uint32(data)&(1<<31-1)), data[4:]
		}
		return n
	}
	path.Setup = word()
	for range 2 {
		size := word()
		size = min(size, len(data))
		path.Runs, data = append(path.Runs, data[:size]...), data[size:]
	}
	return path, first
}
