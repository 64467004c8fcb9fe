package protocol

import "math/bits"

// bitWriter appends bits to bytes, from each byte's highest bit down.
type bitWriter struct {
	bytes []byte
	free  int // bits of the last byte
}

func (w *bitWriter) write(value uint, count int) {
	for count > 0 {
		if w.free == 0 {
			w.bytes, w.free = append(w.bytes, 0), 8
		}
		n := min(count, w.free)
		count, w.free = count-n, w.free-n
		w.bytes[len(w.bytes)-1] |= byte((value >> count & (1<<n - 1)) << w.free)
	}
}

// verbatim is the order that stands for eight plain bits.
const verbatim = 7

// golombSize returns the length of a byte's exponential Golomb code of an order.
func golombSize(value byte, order int) int {
	if order == verbatim {
		return 8
	}
	return 2*bits.Len(uint(value)+1<<order) - 1 - order
}

func (w *bitWriter) golomb(value byte, order int) {
	if order == verbatim {
		w.write(uint(value), 8)
	} else {
		w.write(uint(value)+1<<order, golombSize(value, order))
	}
}

// bitReader reads what a bitWriter wrote. Past the end, or at a code of no byte, it sets broken.
type bitReader struct {
	bytes  []byte
	next   int
	broken bool
}

func (r *bitReader) read(count int) (value uint) {
	if r.next+count > 8*len(r.bytes) {
		r.broken = true
		return 0
	}
	for range count {
		value = value<<1 | uint(r.bytes[r.next/8]>>(7-r.next%8)&1)
		r.next++
	}
	return value
}

func (r *bitReader) golomb(order int) byte {
	if order == verbatim {
		return byte(r.read(8))
	}
	length := order
	for !r.broken && r.read(1) == 0 {
		length++
		r.broken = r.broken || length > 8
	}
	value := 1<<length + r.read(length) - 1<<order
	r.broken = r.broken || value > 255
	return byte(value)
}
