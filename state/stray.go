package state

import (
	"bytes"
	"fmt"

	"github.com/lockstep/lockstep/state/internal/walk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// strayWrite is a change to a paged array that the array was not told of. No checksum or snapshot would see it.
type strayWrite struct {
	page  walk.Stray
	after *Capture
}

// FindStrayWrite looks for one that was made since the last checksum of v, by reading all of every paged array.
// It returns nil, or a function that tells what was written, given the state as it was at that checksum.
func (s *tools[T]) FindStrayWrite(v *T) func(before *Capture) Difference {
	w := s.compared.take(address(v))
	page, found := w.FindStray(w.roots, s.compared.tables())
	s.compared.put(w)
	if !found {
		return nil
	}
	return strayWrite{page, s.Capture(v)}.since
}

func (w strayWrite) since(before *Capture) Difference {
	a, errA := before.image()
	b, errB := w.after.image()
	if errA != nil || errB != nil {
		return Difference{Path: "(root)", A: "?", B: "?", Detail: errTooLarge.Error()}
	}
	cells, path := &b.Blocks[w.page.Block], b.BlockPath(w.page.Block).String()
	for n := 1; n < len(a.Blocks); n++ {
		was := &a.Blocks[n]
		if was.Role != wire.AsData || was.Shared || was.Count != cells.Count || was.Type.Name != cells.Type.Name || a.BlockPath(n).String() != path {
			continue
		}
		for i := w.page.First; i < w.page.First+w.page.Count; i++ {
			old, now := a.Bytes(was.Elem(i)), b.Bytes(cells.Elem(i))
			if bytes.Equal(old, now) {
				continue
			}
			at := 0
			for old[at] == now[at] {
				at++
			}
			field, value := b.Descend(b.BlockPath(w.page.Block), true, w.page.Block, cells.Elem(i).At+at, nil, b.KeyStep)
			earlier := wire.Value{Type: value.Type, At: value.At - cells.Start + was.Start}
			return Difference{Path: field.String(), A: a.Literal(earlier, nil), B: b.Literal(value, nil)}
		}
	}
	// The array has moved in the state since then.
	return Difference{Path: fmt.Sprintf("%s[%d:%d]", path, w.page.First, w.page.First+w.page.Count), A: "?", B: "?"}
}
