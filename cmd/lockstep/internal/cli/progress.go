package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/lockstep/lockstep/internal/harness/job"
	"github.com/lockstep/lockstep/internal/plain"
)

// progress keeps one line of a terminal up to date. It writes nothing to a file or a pipe.
type progress struct {
	terminal *os.File

	mu    sync.Mutex
	width int // of the line that is showing
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: file}
	}
	return &progress{}
}

func (p *progress) show(format string, args ...any) {
	if p.terminal == nil {
		return
	}
	line := []rune(plain.Lines(fmt.Sprintf(format, args...)))
	if columns, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && columns > 1 {
		line = line[:min(len(line), columns-1)]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	// Spaces and not an escape code, which an old Windows console would print.
	fmt.Fprintf(p.terminal, "\r%*s\r%s", p.width, "", string(line))
	p.width = len(line)
}

func (p *progress) clear() { p.show("") }

// watch shows a worker's position in a match of so many ticks.
func (p *progress) watch(ticks int64) job.Watch {
	return job.Watch{Progress: func(at job.Position) {
		p.show("%s: seed %d, tick %d of %d", at.Check, at.Seed, min(at.Tick, ticks), ticks)
	}}
}
