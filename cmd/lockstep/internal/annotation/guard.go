package annotation

import (
	"io"
	"sync"
	"unicode"
)

// guard works a byte at a time, since a command can be split between writes.
type guard struct {
	mu      sync.Mutex
	out     io.Writer
	last    [2]byte
	started int // how many visible ASCII bytes the line has so far
}

// Guard returns a writer whose text cannot be a workflow command. The runner obeys a line that starts with "::",
// and "##[" anywhere, so a space is put into both.
func Guard(out io.Writer) io.Writer { return &guard{out: out} }

func (g *guard) Write(text []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	safe := make([]byte, 0, len(text))
	for _, b := range text {
		if b == ':' && g.last[1] == ':' && g.started == 1 || b == '[' && g.last == [2]byte{'#', '#'} {
			safe = append(safe, ' ')
		}
		safe = append(safe, b)
		g.last = [2]byte{g.last[1], b}
		if b == '\n' || b == '\r' {
			g.started = 0
		} else if b > ' ' && b < unicode.MaxASCII { // the runner trims Unicode's spaces too
			g.started++
		}
	}
	if _, err := g.out.Write(safe); err != nil {
		return 0, err
	}
	return len(text), nil
}
