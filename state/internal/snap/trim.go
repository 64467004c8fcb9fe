package snap

// Trim gives back the spare room of every delta. A recycled one may have far more than it uses.
func (h *History) Trim() {
	for _, d := range h.deltas {
		d.runs, d.bytes, d.words, d.in, d.out = trimmed(d.runs), trimmed(d.bytes), trimmed(d.words), trimmed(d.in), trimmed(d.out)
	}
}

func trimmed[T any](list []T) []T {
	if len(list) == cap(list) {
		return list
	}
	return append(make([]T, 0, len(list)), list...)
}
