// Package delta describes one string of bytes by the pieces that it shares with another.
//
// zstd can use the other as a dictionary, but its tables are far too small to find their way in megabytes of noise.
package delta

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// A delta is a row of pieces. Each is a count of literal bytes, those bytes, a count of bytes to copy from the base,
// and how far the copy's shift is from that of the piece before. A shift is a place in the base less that in the target.

const (
	// minMatch is the shortest copy that is worth a piece.
	minMatch = 8
	// window is how many bytes must agree for a new shift to be believed.
	window = 32
	// stride is the distance between the windows of the base that are indexed.
	stride = 64
)

// Make returns what Apply needs to turn base into target. Each may have up to 2 GiB.
func Make(base, target []byte) []byte {
	var delta []byte
	var places index
	literal, shift := 0, 0
	for at := 0; at < len(target); {
		from := at + shift
		length := commonPrefix(base[min(from, len(base)):], target[at:])
		// The last shift gets a window's time to agree again, so that changes in place never need the index.
		if length < minMatch && at-literal >= window {
			if places == nil {
				places = newIndex(base)
			}
			from, length = places.find(base, target[at:])
		}
		if length < minMatch {
			at += pace(at - literal)
			continue
		}
		for at > literal && from > 0 && base[from-1] == target[at-1] {
			at, from, length = at-1, from-1, length+1
		}
		delta = appendPiece(delta, target[literal:at], length, from-at-shift)
		at, literal, shift = at+length, at+length, from-at
	}
	return appendPiece(delta, target[literal:], 0, 0)
}

// pace hurries through bytes that have long matched nothing. It is odd, so it still meets the windows of the index.
func pace(unmatched int) int { return min(unmatched/256, 2*stride) | 1 }

func appendPiece(delta, literal []byte, length, move int) []byte {
	delta = append(binary.AppendUvarint(delta, uint64(len(literal))), literal...)
	return binary.AppendVarint(binary.AppendUvarint(delta, uint64(length)), int64(move))
}

func commonPrefix(a, b []byte) int {
	const block = 256
	n, limit := 0, min(len(a), len(b))
	for n+block <= limit && a[n] == b[n] && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}

// index is a hash table of places in the base. Its length is a power of two.
type index []int32

func newIndex(base []byte) index {
	x := make(index, 1<<bits.Len(uint(len(base)/stride)))
	for at := 0; at+window <= len(base); at += stride {
		*x.slot(base[at:]) = int32(at)
	}
	return x
}

func (x index) slot(data []byte) *int32 {
	return &x[xxh3.Hash(data[:window])&uint64(len(x)-1)]
}

// find returns a place in the base that begins as data does, and how far they agree. The length is 0 if it knows none.
func (x index) find(base, data []byte) (from, length int) {
	if len(data) < window {
		return 0, 0
	}
	from = int(*x.slot(data))
	if length = commonPrefix(base[from:], data); length < window {
		return 0, 0
	}
	return from, length
}

var errMisfit = errors.New("a stored state's changes do not fit the state that they were made from")

// Apply returns the target, of size bytes, that Make was given with this base.
func Apply(base, delta []byte, size int) ([]byte, error) {
	target := make([]byte, 0, size)
	for shift := int64(0); len(delta) > 0; {
		count, n := binary.Uvarint(delta)
		if n <= 0 || count > uint64(min(len(delta)-n, size-len(target))) {
			return nil, errMisfit
		}
		target, delta = append(target, delta[n:n+int(count)]...), delta[n+int(count):]
		length, n := binary.Uvarint(delta)
		if n <= 0 || length > uint64(size-len(target)) {
			return nil, errMisfit
		}
		move, m := binary.Varint(delta[n:])
		if m <= 0 {
			return nil, errMisfit
		}
		delta, shift = delta[n+m:], shift+move
		if length == 0 {
			continue
		}
		from := int64(len(target)) + shift
		if from < 0 || from > int64(len(base))-int64(length) {
			return nil, errMisfit
		}
		target = append(target, base[from:][:length]...)
	}
	if len(target) != size {
		return nil, errMisfit
	}
	return target, nil
}
