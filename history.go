package lockstep

import (
	"slices"

	"github.com/lockstep/lockstep/internal/toolbox"
)

// History keeps moments of one Sim, each under its tick, as one copy of the state and the changes between them.
// Use it in place of a list of [Snapshot] values, which are a copy each.
type History[S, I any] struct {
	sim     *Sim[S, I]
	memory  toolbox.History[S]
	ticks   []int64
	moments []moment[S]
}

// moment is what a Sim adds to the memory of its state.
type moment[S any] struct {
	root    *S
	setup   Setup // a load replaces it
	present Slots
}

// NewHistory returns a History with no moments.
func (s *Sim[S, I]) NewHistory() *History[S, I] {
	return &History[S, I]{sim: s, memory: toolbox.Of(s.schema).NewHistory()}
}

// Save keeps the Sim's present moment, in place of one of the same tick. Later moments stay.
func (h *History[S, I]) Save() { h.save(h.memory.Insert) }

// SaveAndChecksum is Save and [Sim.Checksum], with the work that they have in common done once.
func (h *History[S, I]) SaveAndChecksum() (sum uint64) {
	h.save(func(i int, v *S) { sum = h.memory.InsertAndChecksum(i, v) })
	return sum
}

func (h *History[S, I]) save(insert func(int, *S)) {
	s := h.sim
	h.Forget(s.number, s.number)
	i, _ := slices.BinarySearch(h.ticks, s.number)
	s.With(func(v *S) { insert(i, v) })
	h.ticks, h.moments = slices.Insert(h.ticks, i, s.number), slices.Insert(h.moments, i, moment[S]{s.state, s.setup, s.present})
}

// Restore takes the Sim back, or forward, to a tick, as [Sim.Restore] does. It reports whether that tick is kept.
func (h *History[S, I]) Restore(tick int64) bool {
	i, kept := slices.BinarySearch(h.ticks, tick)
	if !kept {
		return false
	}
	s, m := h.sim, &h.moments[i]
	s.state, s.setup, s.position = m.root, m.setup, position{tick, m.present}
	s.With(func(v *S) {
		h.memory.Restore(i)
		s.restored(v, s.setup, tick)
	})
	return true
}

// Forget drops the moments of the ticks from first to last. That is quickest for the oldest and the newest.
func (h *History[S, I]) Forget(first, last int64) {
	i, _ := slices.BinarySearch(h.ticks, first)
	j, kept := slices.BinarySearch(h.ticks, last)
	if kept {
		j++
	}
	if i < j {
		h.memory.Delete(i, j)
		h.ticks, h.moments = slices.Delete(h.ticks, i, j), slices.Delete(h.moments, i, j)
	}
}

// Ticks returns the ticks that are kept, in order. The caller must not change the list, which is valid until the next Save or Forget.
func (h *History[S, I]) Ticks() []int64 { return h.ticks }

// Size returns about how many bytes the copy of the state takes, and the changes.
func (h *History[S, I]) Size() (copied, changes int) { return h.memory.Size() }

// Trim gives back the spare room that makes saving free of allocation, after which Size tells just what has changed.
// It suits a History that keeps moments for long.
func (h *History[S, I]) Trim() { h.memory.Trim() }
