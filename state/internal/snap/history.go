package snap

import (
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/rules"
)

// History is a row of moments of one state. A mirror stands at one of them, and a delta lies between each two.
// Every delta leads away from the mirror.
type History struct {
	mirror mirror
	deltas []*delta // deltas[i] lies between moments i and i+1
	len    int
	at     int // the mirror's moment
}

// NewHistory returns a History with no moments.
func NewHistory(compiler *Compiler) *History {
	h := &History{mirror: mirror{saver: NewSaver(compiler)}}
	h.mirror.saver.mirror = &h.mirror
	return h
}

// Len returns the number of moments.
func (h *History) Len() int { return h.len }

// Size returns about how many bytes the mirror takes, and the deltas.
func (h *History) Size() (copied, changes int) {
	for _, d := range h.deltas {
		changes += d.size()
	}
	return h.mirror.size, changes
}

func (h *History) moveTo(i int) {
	for ; h.at < i; h.at++ {
		h.mirror.cross(h.deltas[h.at])
	}
	for ; h.at > i; h.at-- {
		h.mirror.cross(h.deltas[h.at-1])
	}
}

// Insert saves a state as moment i, as [Saver.Save] would. The moments from i on move up.
func (h *History) Insert(i int, roots []Root, shared func(mem.Ptr) bool, listings rules.Listings) {
	h.mirror.saver.listings = listings
	if h.len > 0 {
		h.moveTo(max(0, i-1))
	}
	back := newDelta()
	h.mirror.update(roots, shared, back)
	switch {
	case h.len == 0:
		back.hold(-1) // and not free: it is as large as the state
	case i == 0 || i == h.len:
		h.deltas = slices.Insert(h.deltas, max(0, i-1), back)
	default:
		onward := h.deltas[i-1]
		back.hold(1) // it stays, so what it brings in does not pass away
		h.deltas[i-1] = join(back, onward)
		back.hold(-1)
		onward.free()
		h.deltas = slices.Insert(h.deltas, i-1, back)
	}
	h.at = i
	h.len++
}

// Restore writes moment i back.
func (h *History) Restore(i int) {
	h.moveTo(i)
	h.mirror.restore()
}

// Delete drops the moments from i up to but not including j.
func (h *History) Delete(i, j int) {
	switch {
	case i == j:
		return
	case i == 0 && j == h.len: // the mirror stays, to make the next save cheap
		h.drop(0, len(h.deltas))
		h.at, h.len = 0, 0
		return
	case h.at < i || h.at >= j:
	case i > 0:
		h.moveTo(i - 1)
	default:
		h.moveTo(j)
	}
	switch {
	case i == 0:
		h.drop(0, j)
	case j == h.len:
		h.drop(i-1, j-1)
	default:
		joined := h.joinAll(i-1, j)
		h.deltas = slices.Replace(h.deltas, i-1, j, joined)
	}
	if h.at >= j {
		h.at -= j - i
	}
	h.len -= j - i
}

func (h *History) drop(i, j int) {
	for _, d := range h.deltas[i:j] {
		d.free()
	}
	h.deltas = slices.Delete(h.deltas, i, j)
}

// joinAll makes one delta of several on one side of the mirror, and frees them. Halving keeps the work near linear.
func (h *History) joinAll(i, j int) *delta {
	if j == i+1 {
		return h.deltas[i]
	}
	near, far := h.joinAll(i, (i+j)/2), h.joinAll((i+j)/2, j)
	if h.at > i {
		near, far = far, near
	}
	joined := join(near, far)
	near.free()
	far.free()
	return joined
}

// Trim gives back the spare room of every delta. A recycled one may have far more than it uses.
func (h *History) Trim() {
	for _, d := range h.deltas {
		d.runs, d.bytes, d.words, d.in, d.out = trimmed(d.runs), trimmed(d.bytes), trimmed(d.words), trimmed(d.in), trimmed(d.out)
		d.steered = trimmed(d.steered)
	}
}

func trimmed[T any](list []T) []T {
	if len(list) == cap(list) {
		return list
	}
	return append(make([]T, 0, len(list)), list...)
}
