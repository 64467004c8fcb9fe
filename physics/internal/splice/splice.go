// Package splice edits a dense list in many places at once.
package splice

import "slices"

// Edit removes the item at an index, or makes room for one before it.
type Edit struct {
	At    int32
	Delta int32 // -1 or 1
}

// List has spare room at both ends, so that its longest unedited stretch can stay where it is.
// In a world that mostly sleeps, that is nearly all of it.
type List[T any] struct {
	buffer     []T
	start, end int
}

// Of makes a list that keeps the items' storage.
func Of[T any](items []T) List[T] { return List[T]{items, 0, len(items)} }

// Items is valid until the next Apply.
func (l *List[T]) Items() []T { return l.buffer[l.start:l.end] }

// Apply takes edits in order of index. The room that it makes holds stale items, for the caller to replace.
func (l *List[T]) Apply(edits []Edit) {
	if len(edits) == 0 {
		return
	}
	var growth, longest, pinned int
	for k := range len(edits) + 1 {
		if from, to := l.stretch(edits, k); to-from > longest {
			longest, pinned = to-from, growth
		}
		if k < len(edits) {
			growth += int(edits[k].Delta)
		}
	}
	length, start, target := l.end-l.start+growth, l.start-pinned, l.buffer
	if start < 0 || start+length > len(target) {
		if len(target) < length+length/16 {
			target = make([]T, length+length/8+16)
		}
		start = (len(target) - length) / 2
	}
	// Stretches that move down go from first to last, and then the others from last to first, so none is overwritten.
	shift, inPlace := start-l.start, len(target) == len(l.buffer)
	for k := range len(edits) + 1 {
		if from, to := l.stretch(edits, k); shift < 0 || !inPlace {
			copy(target[from+shift:], l.buffer[from:to])
		}
		if k < len(edits) {
			shift += int(edits[k].Delta)
		}
	}
	for k := len(edits); k >= 0 && inPlace; k-- {
		if from, to := l.stretch(edits, k); shift > 0 {
			copy(target[from+shift:], l.buffer[from:to])
		}
		if k > 0 {
			shift -= int(edits[k-1].Delta)
		}
	}
	l.buffer, l.start, l.end = target, start, start+length
}

// stretch returns where in the buffer the items between edits k-1 and k are.
func (l *List[T]) stretch(edits []Edit, k int) (from, to int) {
	from, to = l.start, l.end
	if k > 0 {
		from += int(edits[k-1].At - min(0, edits[k-1].Delta))
	}
	if k < len(edits) {
		to = l.start + int(edits[k].At)
	}
	return from, to
}

// Seek returns the index of the first key that is at least key, which must not be before from.
// It costs the logarithm of the distance.
func Seek(keys []uint64, from int, key uint64) int {
	for stride := 1; from < len(keys) && keys[from] < key; stride *= 2 {
		if end := from + stride; end >= len(keys) || keys[end] >= key {
			at, _ := slices.BinarySearch(keys[from+1:min(end, len(keys))], key)
			return from + 1 + at
		}
		from += stride
	}
	return from
}
