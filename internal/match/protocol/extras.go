package protocol

import "bytes"

// extrasMark comes before the fields that revision 1 adds to a datagram. It is the number 0 written in two bytes,
// which no writer makes otherwise, so a datagram with nothing to add is as short as at revision 0.
var extrasMark = []byte{0x80, 0}

func appendExtras(b []byte, values ...uint64) []byte {
	for len(values) > 0 && values[len(values)-1] == 0 {
		values = values[:len(values)-1]
	}
	if len(values) == 0 {
		return b
	}
	b = appendCount(append(b, extrasMark...), len(values))
	for _, v := range values {
		b = appendCount(b, v)
	}
	return b
}

const maxExtras = 16

// extras returns the first three of a datagram's extras. Any that are missing are 0.
func (r *reader) extras() (values [3]uint64) {
	if !bytes.HasPrefix(r.Peek(), extrasMark) {
		return values
	}
	r.Bytes(len(extrasMark))
	for i := range int(r.count(maxExtras)) {
		if v := r.Uvarint(); i < len(values) {
			values[i] = v
		}
	}
	return values
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
