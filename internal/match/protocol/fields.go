package protocol

import (
	"encoding/binary"

	"github.com/lockstep/lockstep"
	"github.com/lockstep/lockstep/replay"
)

func appendCount[N ~int | ~int64 | ~uint64](b []byte, n N) []byte {
	return binary.AppendUvarint(b, uint64(n))
}

func appendBytes(b, data []byte) []byte { return append(appendCount(b, len(data)), data...) }

// fields reads or writes a message, so that each layout is written down once.
type fields struct {
	reader
	reading bool
	out     []byte
}

func number[N ~int | ~int64 | ~uint8](f *fields, n *N, limit int64) {
	if f.reading {
		*n = N(f.count(limit))
	} else {
		f.out = appendCount(f.out, int64(*n))
	}
}

func (f *fields) tick(t *int64) { number(f, t, replay.MaxTicks) }

// serial is for numbers that only count up from zero.
func (f *fields) serial(n *int) { number(f, n, 1<<31-1) }

func (f *fields) slots(s *lockstep.Slots) {
	if f.reading {
		*s = lockstep.Slots(f.Uvarint())
	} else {
		f.out = appendCount(f.out, *s)
	}
}

func (f *fields) flag(b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	number(f, &n, 1)
	if f.reading {
		*b = n == 1
	}
}

func (f *fields) array(b []byte) {
	if f.reading {
		copy(b, f.Bytes(len(b)))
	} else {
		f.out = append(f.out, b...)
	}
}

func (f *fields) word(w *uint64) {
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], *w)
	f.array(b[:])
	if f.reading {
		*w = binary.LittleEndian.Uint64(b[:])
	}
}

func (f *fields) text(s *string, limit int) {
	if f.reading {
		*s = string(f.sized(limit))
	} else {
		f.out = appendBytes(f.out, []byte((*s)[:min(len(*s), limit)]))
	}
}

// tail is all that is left. When read, it is not a copy.
func (f *fields) tail(b *[]byte) {
	if f.reading {
		*b = f.Rest()
	} else {
		f.out = append(f.out, *b...)
	}
}

// more reports whether the fields of a later revision follow. A writer leaves them out unless they are set.
func (f *fields) more(set bool) bool {
	if f.reading {
		return !f.Empty()
	}
	return set
}

// list reads or writes a count of items, and then each one.
func list[T any](f *fields, items *[]T, limit int64, each func(*T)) {
	count := len(*items)
	number(f, &count, limit)
	if f.reading && count > 0 {
		*items = make([]T, count)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}
