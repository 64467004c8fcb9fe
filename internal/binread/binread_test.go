package binread

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

var wording = Errors{errors.New("short"), errors.New("short number"), errors.New("long number")}

func TestFieldsAreTakenInOrder(t *testing.T) {
	r := New([]byte{7, 0xac, 2, 1, 2, 'a', 'b', 'c'}, &wording)
	if b, n, word := r.Byte(), r.Uvarint(), r.Fixed(2); b != 7 || n != 300 || word != 0x0201 {
		t.Errorf("got %d, %d and %#x", b, n, word)
	}
	if a := r.Bytes(1); string(a) != "a" || cap(a) != 1 {
		t.Errorf("got %q with capacity %d; an append to it must not reach the next field", a, cap(a))
	}
	if peeked, rest := r.Peek(), r.Rest(); string(peeked) != "bc" || string(rest) != "bc" || !r.Empty() || r.Err() != nil {
		t.Errorf("got %q, %q and %v", peeked, rest, r.Err())
	}
}

func TestTheFirstErrorStaysAndLaterReadsGiveZero(t *testing.T) {
	for name, c := range map[string]struct {
		reader Reader
		read   func(*Reader)
		want   error
	}{
		"too few bytes":   {New([]byte{1, 2}, &wording), func(r *Reader) { r.Bytes(3) }, wording.Short},
		"a negative size": {New([]byte{1, 2}, &wording), func(r *Reader) { r.Bytes(-1) }, wording.Short},
		"a cut number":    {New([]byte{0x80}, &wording), func(r *Reader) { r.Uvarint() }, wording.ShortNumber},
		"a long number":   {New(bytes.Repeat([]byte{0xff}, 12), &wording), func(r *Reader) { r.Uvarint() }, wording.LongNumber},
		"the zero Reader": {Reader{}, func(r *Reader) { r.Byte() }, io.ErrUnexpectedEOF},
	} {
		r := &c.reader
		c.read(r)
		r.Fail(errors.New("later"))
		if r.Byte() != 0 || r.Uvarint() != 0 || r.Fixed(1) != 0 || r.Bytes(0) != nil || !errors.Is(r.Err(), c.want) {
			t.Errorf("%s: reading goes on, or the error is %v", name, r.Err())
		}
	}
}
