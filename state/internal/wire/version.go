package wire

import (
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// WithVersion adds the game's version to a save that Encode has just written. It does not read the records.
func WithVersion(data []byte, version string) []byte {
	r := newReader(data[len(magic)+2 : len(data)-8])
	header := Image{File: File{Purpose: ForLoading}}
	if err := header.readHeader(r); err != nil {
		return data // Parse reports it
	}
	records, text := r.int(), r.int()
	r.Bytes(records)
	r.Bytes(text)
	for _, counts := range []int{3, 4} { // of an alias, and of a spare
		for range counts * r.int() {
			r.int()
		}
	}
	before := data[:len(data)-8-r.Len()]
	labels := appendInt(nil, r.int()+1)
	label := versionName + " " + base64.RawStdEncoding.EncodeToString(appendString(nil, version))
	b := slices.Concat(before, labels, r.Peek(), appendString(appendInt(nil, 0), label), make([]byte, 8))
	body := b[:len(b)-8]
	binary.LittleEndian.PutUint64(b[len(body):], xxh3.Hash(body))
	return b
}
