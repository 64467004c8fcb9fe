// Package binread takes fields from bytes that are not trusted. Each format adds its own limits and wording.
package binread

import (
	"encoding/binary"
	"io"
)

// Errors is what a format reports when its bytes cannot be read.
type Errors struct {
	Short       error // the bytes end inside a field
	ShortNumber error // they end inside a varint
	LongNumber  error // a varint has more than 64 bits
}

// Reader keeps its first error. Every read after that gives zero, so one look at Err covers them all.
// The zero Reader is empty, and a read from it fails with [io.ErrUnexpectedEOF].
type Reader struct {
	rest   []byte
	err    error
	errors *Errors
}

// New returns a Reader of data, which it does not copy.
func New(data []byte, errors *Errors) Reader { return Reader{rest: data, errors: errors} }

var unexpectedEOF = Errors{io.ErrUnexpectedEOF, io.ErrUnexpectedEOF, io.ErrUnexpectedEOF}

func (r *Reader) wording() *Errors {
	if r.errors == nil {
		return &unexpectedEOF
	}
	return r.errors
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail notes an error, unless there was one before, and drops what is left.
func (r *Reader) Fail(err error) {
	r.rest = nil
	if r.err == nil {
		r.err = err
	}
}

// Len returns how many bytes are left.
func (r *Reader) Len() int { return len(r.rest) }

// Empty reports whether nothing is left.
func (r *Reader) Empty() bool { return len(r.rest) == 0 }

// Peek returns all that is left, and leaves it unread.
func (r *Reader) Peek() []byte { return r.rest }

// Rest takes all that is left.
func (r *Reader) Rest() []byte { return r.Bytes(len(r.rest)) }

// Bytes takes the next n bytes without copying them, or returns nil.
func (r *Reader) Bytes(n int) []byte {
	if uint(n) > uint(len(r.rest)) {
		r.Fail(r.wording().Short)
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

// Byte takes one byte.
func (r *Reader) Byte() byte {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Fixed takes a little-endian number of up to 8 bytes.
func (r *Reader) Fixed(size int) uint64 {
	var word [8]byte
	copy(word[:], r.Bytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

// Uvarint takes an unsigned LEB128 number.
func (r *Reader) Uvarint() uint64 {
	v, n := binary.Uvarint(r.rest)
	switch {
	case n > 0:
		r.rest = r.rest[n:]
		return v
	case n == 0:
		r.Fail(r.wording().ShortNumber)
	default:
		r.Fail(r.wording().LongNumber)
	}
	return 0
}
