package chunk

import (
	"encoding/binary"
	"fmt"

	"github.com/lockstep/lockstep/internal/binread"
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

var (
	errNumber  = fmt.Errorf("%w: a number is malformed", ErrDamaged)
	readErrors = binread.Errors{Short: fmt.Errorf("%w: a field runs past the end of its chunk", ErrDamaged), ShortNumber: errNumber, LongNumber: errNumber}
)

// Fields reads a payload.
type Fields struct{ binread.Reader }

// Read returns the Fields of a payload.
func Read(payload []byte) Fields { return Fields{binread.New(payload, &readErrors)} }

// Require notes damage unless ok.
func (f *Fields) Require(ok bool, problem string) {
	if !ok {
		f.Fail(fmt.Errorf("%w: %s", ErrDamaged, problem))
	}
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
	b := f.Byte()
	f.Require(b <= last, "a field has a value that the format does not define")
	if f.Err() != nil {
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
