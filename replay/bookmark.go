package replay

import (
	"fmt"

	"github.com/lockstep/lockstep/replay/internal/ticklog"
)

// A bookmark is a reader's place between any two ticks. Reading can otherwise start only at a keyframe, and a file may have one.
type bookmark struct {
	offset int64 // of the chunk that is being read, or else of the next
	taken  int   // of that chunk's ticks
	ticks  ticklog.Mark
}

func (r *reader) bookmark() bookmark {
	if r.taken == r.checks.count {
		return bookmark{r.cursor.Offset(), 0, r.ticks.Mark()}
	}
	return bookmark{r.chunkAt, r.taken, r.ticks.Mark()}
}

func (f *File) resume(b *bookmark) (*reader, error) {
	r := f.readFrom(b.offset)
	if b.taken > 0 {
		if err := r.nextChunk(); err != nil {
			return nil, err
		}
		if b.taken >= r.checks.count {
			return nil, errChanged
		}
	}
	r.started, r.taken = true, b.taken
	r.ticks.Resume(&b.ticks, r.body)
	return r, nil
}

var errChanged = fmt.Errorf("%w: it has changed since it was opened", ErrDamaged)
