package state

// Trim gives back the spare room that makes saving free of allocation, after which Size tells just what has changed.
// It suits a History that keeps moments for long.
func (h *History[T]) Trim() { h.moments.Trim() }
