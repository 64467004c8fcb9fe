package walk

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// The stream is hashed in pages of this size, and then the pages' hashes are. A streaming XXH3 would copy
// every byte into its own buffer first. The size is part of the format.
const pageSize = 16 << 10

type pageHash struct {
	hashes []byte
}

func (h *pageHash) reset() { h.hashes = h.hashes[:0] }

// add hashes the whole pages of data and returns the rest.
func (h *pageHash) add(data []byte) []byte {
	for ; len(data) >= pageSize; data = data[pageSize:] {
		h.hashes = binary.LittleEndian.AppendUint64(h.hashes, xxh3.Hash(data[:pageSize]))
	}
	return data
}

// consume is add for a buffer: it moves the rest to the front.
func (h *pageHash) consume(buffer []byte) []byte {
	if len(buffer) < pageSize {
		return buffer
	}
	return append(buffer[:0], h.add(buffer)...)
}

func (h *pageHash) sum(tail []byte) uint64 {
	last := xxh3.Hash(h.add(tail))
	h.hashes = binary.LittleEndian.AppendUint64(h.hashes, last)
	return xxh3.Hash(h.hashes)
}

func (w *Walker) write(data []byte) {
	if len(data) >= pageSize {
		data = data[w.writePages(data):]
	}
	copy(w.reserve(len(data)), data)
}

// writePages writes as much of data as ends on a page, hashing it where it lies, and returns that length.
func (w *Walker) writePages(data []byte) int {
	if !w.hashing {
		return 0
	}
	w.out = w.pages.consume(w.out)
	rest := data
	if len(w.out) > 0 {
		missing := pageSize - len(w.out)
		if len(data) < missing {
			return 0
		}
		w.out, rest = w.pages.consume(append(w.out, data[:missing]...)), data[missing:]
	}
	return len(data) - len(w.pages.add(rest))
}
