package state

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/internal/toolbox"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/numbers"
	"github.com/lockstep/lockstep/state/internal/walk"
)

func init() {
	toolbox.NewNumberReader = func() toolbox.NumberReader { return new(numberReader) }
}

// Walk has a reader take in a state. It returns a digest and the size of all that is compared in it.
func (s *tools[T]) Walk(reader toolbox.NumberReader, v *T) (digest uint64, size int) {
	return reader.(*numberReader).walk(s.compared, address(v))
}

type numberReader struct {
	numbers.Reader
	view   *view
	walker *walker
	state  walk.Bare
}

func (r *numberReader) walk(v *view, at mem.Ptr) (digest uint64, size int) {
	if v != r.view {
		r.view, r.walker = v, nil
		r.UseSchema()
	}
	r.walker = v.aim(r.walker, at)
	r.state = r.walker.Bare(r.walker.roots, v.tables())
	return xxh3.Hash(r.state.Records) ^ bits.RotateLeft64(xxh3.Hash(r.state.Text), 1), len(r.state.Records) + len(r.state.Text)
}

func (r *numberReader) Read(all bool) []float64 { return r.Reader.Read(r.state, r.walker.roots, all) }
