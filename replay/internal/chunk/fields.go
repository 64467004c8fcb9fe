package chunk

import (
	"encoding/binary"
	"fmt"
)

// AppendText appends bytes with their length.
func AppendText[T string | []byte](b []byte, text T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// AppendFlag appends a bool.
func AppendFlag(b []byte, flag bool) []byte {
	if flag {
		return append(b, 1)
	}
	return append(b, 0)
}

// Fields reads a payload. After the first error every read gives zero, so one look at Err covers them all.
type Fields struct {
	rest []byte
	err  error
}

// Read returns the Fields of a payload.
func Read(payload []byte) Fields { return Fields{rest: payload} }

// Err returns the first error.
func (f *Fields) Err() error { return f.err }

// Fail notes an error, unless there was one before.
func (f *Fields) Fail(err error) {
	if f.rest = nil; f.err == nil {
		f.err = err
	}
}

// Require notes damage unless ok.
func (f *Fields) Require(ok bool, problem string) {
	if !ok {
		f.Fail(fmt.Errorf("%w: %s", ErrDamaged, problem))
	}
}

// Empty reports whether nothing is left.
func (f *Fields) Empty() bool { return len(f.rest) == 0 }

// Rest returns all that is left.
func (f *Fields) Rest() []byte { return f.Bytes(len(f.rest)) }

// Bytes returns the next n bytes without copying them, or nil.
func (f *Fields) Bytes(n int) []byte {
	if f.Require(n <= len(f.rest), "a field runs past the end of its chunk"); f.err != nil {
		return nil
	}
	taken := f.rest[:n:n]
	f.rest = f.rest[n:]
	return taken
}

// Fixed reads a little-endian number of up to 8 bytes.
func (f *Fields) Fixed(size int) uint64 {
	var word [8]byte
	copy(word[:], f.Bytes(size))
	return binary.LittleEndian.Uint64(word[:])
}

// Uvarint reads a number of varying length.
func (f *Fields) Uvarint() uint64 {
	v, n := binary.Uvarint(f.rest)
	if f.Require(n > 0, "a number is malformed"); f.err != nil {
		return 0
	}
	f.rest = f.rest[n:]
	return v
}

// Count reads how many there are of something, and refuses more than limit.
func (f *Fields) Count(what string, limit int64) int64 {
	n := f.Uvarint()
	if n > uint64(limit) {
		f.Fail(fmt.Errorf("%w: it has %d %s, and the most is %d", ErrLimit, n, what, limit))
		return 0
	}
	return int64(n)
}

// Choice reads a byte that is at most last.
func (f *Fields) Choice(last byte) byte {
	b := byte(f.Fixed(1))
	if f.Require(b <= last, "a field has a value that the format does not define"); f.err != nil {
		return 0
	}
	return b
}

// Flag reads what AppendFlag wrote.
func (f *Fields) Flag() bool { return f.Choice(1) == 1 }

// Text reads what AppendText wrote.
func (f *Fields) Text(limit int) string {
	return string(f.Bytes(int(f.Count("bytes in a text", int64(limit)))))
}
