package walk

import "github.com/lockstep/lockstep/state/internal/wire"

// Bare is the records of a capture, without the file around them.
type Bare struct {
	Records, Text []byte
	Starts        []int // where each block's count is in Records; block n is at n-1
	Dynamic       []*wire.Type
}

// Bare walks the roots. It is for a caller that reads many states, and the result is valid until the next walk.
func (w *Walker) Bare(roots []Root, tables *Tables) Bare {
	defer w.release()
	if w.starts = w.starts[:0]; w.starts == nil {
		w.starts = []int{}
	}
	w.walk(roots, tables, false)
	return Bare{w.out, w.text, w.starts, w.dynamic}
}

// noteStart also fills in for the later parts of maps, to which nothing refers.
func (w *Walker) noteStart() {
	for len(w.starts) <= w.next {
		w.starts = append(w.starts, len(w.out))
	}
}
