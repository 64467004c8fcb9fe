package protocol

import (
	"bytes"
	"io"
	"slices"
)

// Disk keeps the older part of a [Log] or a [SumLog]. It is written in order, and may keep the bytes that it is given.
type Disk interface {
	io.ReaderAt
	io.WriterAt
}

// DiskError is the panic of a read that a [Disk] fails. A log is read in many places, and none could go on without the bytes.
type DiskError struct{ Err error }

const (
	// keptSize is how much of a tape's end stays in memory, which is all that steady play reads.
	keptSize = 16 << 10
	readSize = 16 << 10
)

// tape is bytes that only grow. They stay in memory until spill is called.
type tape struct {
	tail    []byte
	spilled int // how many bytes come before tail
	disk    Disk

	cache   []byte
	cacheAt int
}

func (t *tape) size() int { return t.spilled + len(t.tail) }

// from returns the bytes at an offset: at least size of them, or all. After a spill, they are valid until the next call.
func (t *tape) from(offset, size int) []byte {
	if offset >= t.spilled {
		return t.tail[offset-t.spilled:]
	}
	if offset < t.cacheAt || min(offset+size, t.size()) > t.cacheAt+len(t.cache) {
		t.load(offset, min(max(size, readSize), t.size()-offset))
	}
	return t.cache[offset-t.cacheAt:]
}

func (t *tape) load(offset, size int) {
	data, old := slices.Grow(t.cache[:0], size)[:size], min(size, t.spilled-offset)
	t.cache = nil
	if n, err := t.disk.ReadAt(data[:old], int64(offset)); n < old {
		panic(DiskError{err})
	}
	copy(data[old:], t.tail)
	t.cache, t.cacheAt = data, offset
}

// spill moves all but the end to a disk, once that is worth a write.
func (t *tape) spill(disk Disk) error {
	if cap(t.cache) > readSize {
		t.cache = nil
	}
	if len(t.tail) < 2*keptSize {
		return nil
	}
	n := len(t.tail) - keptSize
	if _, err := disk.WriteAt(t.tail[:n], int64(t.spilled)); err != nil {
		return err
	}
	*t = tape{tail: bytes.Clone(t.tail[n:]), spilled: t.spilled + n, disk: disk}
	return nil
}
