package job

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/lockstep/lockstep/internal/harness/report"
)

// Position is what a worker is doing.
type Position struct {
	Check report.Check
	Seed  uint64
	Tick  int64
	Hook  report.Hook // the game's function that is running, or last ran
	Entry int         // which replay of the corpus, from 1; 0 for none
	Calls uint64      // tells a slow call from many quick ones at the same tick
}

// Marker keeps a worker's position where its parent can read it, even after the worker has crashed.
// The zero Marker keeps it only in memory.
type Marker struct {
	file   *os.File
	buffer []byte

	mu     sync.Mutex
	at     Position
	inGame bool
	entry  int
}

const positionSize = 128

// Enter notes that one of the game's functions is about to run.
func (m *Marker) Enter(at Position) {
	m.mu.Lock()
	at.Calls, at.Entry = m.at.Calls+1, m.entry
	m.at, m.inGame = at, true
	m.mu.Unlock()
	if m.file != nil {
		m.buffer = fmt.Appendf(m.buffer[:0], "%q %d %d %q %d\n%d\n", at.Check, at.Seed, at.Tick, at.Hook, at.Calls, at.Entry)
		m.buffer = append(m.buffer, make([]byte, max(0, positionSize-len(m.buffer)))...)
		_, _ = m.file.WriteAt(m.buffer, 0) // losing it costs only the progress line, and the tick of a crash
	}
}

// SetEntry notes which replay of the corpus the following calls are for. Only the goroutine that calls Enter may.
func (m *Marker) SetEntry(entry int) { m.entry = entry }

// Relay notes the position of a worker that this one is waiting for.
func (m *Marker) Relay(at Position) {
	m.Enter(at)
	m.Leave()
}

// Leave notes that the function has returned.
func (m *Marker) Leave() {
	m.mu.Lock()
	m.inGame = false
	m.mu.Unlock()
}

// Position returns the latest position, and whether the game's code is running.
func (m *Marker) Position() (at Position, inGame bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.at, m.inGame
}

func readPosition(dir string) (at Position, ok bool) {
	data, _ := os.ReadFile(filepath.Join(dir, positionFile))
	const inEveryRelease = 5
	n, _ := fmt.Sscanf(string(data), "%q %d %d %q %d\n%d\n", &at.Check, &at.Seed, &at.Tick, &at.Hook, &at.Calls, &at.Entry)
	return at, n >= inEveryRelease
}
