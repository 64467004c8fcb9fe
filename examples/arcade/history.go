package main

// history is the earlier and the undone values of something that is being edited.
type history[T any] struct{ past, future []T }

const maxUndo = 1000

// push remembers a value that is about to be replaced.
func (h *history[T]) push(value T) {
	h.past, h.future = append(h.past[max(0, len(h.past)+1-maxUndo):], value), nil
}

func (h *history[T]) undo(value *T) bool { return travel(value, &h.past, &h.future) }
func (h *history[T]) redo(value *T) bool { return travel(value, &h.future, &h.past) }

func travel[T any](value *T, from, to *[]T) (moved bool) {
	last := len(*from) - 1
	if last < 0 {
		return false
	}
	*to = append(*to, *value)
	*value, *from = (*from)[last], (*from)[:last]
	return true
}
