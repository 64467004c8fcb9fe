// Package chunk frames, checksums and compresses the pieces of a replay file.
package chunk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
)

const (
	// Version is the latest format that this package reads.
	Version = 2
	// MaxPayload is the most bytes that one chunk may hold. It leaves room around the largest block.
	MaxPayload = MaxBlock + 1<<10

	// The first byte is not ASCII and the rest has both line ends, so a transfer as text cannot go unnoticed.
	magic        = "\x89LSRP\r\n\n"
	preambleSize = len(magic) + 2
	headSize     = 6
	crcSize      = 4
)

// The ways in which a file can fail to be read.
var (
	ErrEmpty     = errors.New("the file is empty")
	ErrNotReplay = errors.New("the file is not a replay")
	ErrNewer     = errors.New("the replay has a newer format")
	ErrDamaged   = errors.New("the replay is damaged")
	ErrCut       = errors.New("the replay is incomplete")
	ErrLimit     = errors.New("the replay is past a limit")
)

// Kind says what a chunk holds.
type Kind byte

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// headCheck tells a damaged length from a file that was cut short.
func headCheck(head []byte) byte { return ^(head[0] ^ head[1] ^ head[2] ^ head[3] ^ head[4]) }

// Writer writes each chunk with one call, and the file's preamble with the first.
type Writer struct {
	To      io.Writer
	Version byte // 0 means 1

	started bool
	crc     uint32
	buffer  []byte
}

// Put writes one chunk.
func (w *Writer) Put(kind Kind, payload []byte) error {
	b := w.buffer[:0]
	if !w.started {
		version := max(1, w.Version)
		b = append(append(b, magic...), version, ^version)
		w.started, w.crc = true, binary.LittleEndian.Uint32(b[preambleSize-crcSize:])
	}
	start := len(b)
	b = binary.LittleEndian.AppendUint32(append(b, byte(kind)), uint32(len(payload)))
	b = append(append(b, headCheck(b[start:])), payload...)
	// Each CRC goes on from the last, so chunks cannot be dropped or swapped.
	w.crc = crc32.Update(w.crc, castagnoli, b[start:])
	b = binary.LittleEndian.AppendUint32(b, w.crc)
	w.buffer = Reuse(b)
	n, err := w.To.Write(b)
	if err == nil && n < len(b) {
		return io.ErrShortWrite
	}
	return err
}

// Cursor reads chunks in order. A copy made with At reads on independently.
type Cursor struct {
	source  io.ReaderAt
	size    int64
	offset  int64
	version byte
	head    [crcSize + headSize]byte // with the CRC before it
	buffer  []byte
}

// Open checks the preamble, and returns a Cursor at the first chunk.
func Open(source io.ReaderAt, size int64) (*Cursor, error) {
	if size <= 0 {
		return nil, ErrEmpty
	}
	c := &Cursor{source: source, size: size, offset: int64(preambleSize)}
	start := make([]byte, min(size, c.offset))
	if err := c.read(start, 0); err != nil {
		return nil, err
	}
	wrongBits := 0
	for i, b := range start[:min(len(start), len(magic))] {
		wrongBits += bits.OnesCount8(b ^ magic[i])
	}
	switch whole := len(start) == preambleSize; {
	case wrongBits == 0 && !whole:
		return nil, ErrCut
	case wrongBits > 1 && bytes.Contains(start, []byte(magic[1:5])):
		return nil, fmt.Errorf("%w: it was copied as text; copy it again as binary data", ErrDamaged)
	case wrongBits > 1 || !whole:
		return nil, ErrNotReplay
	case wrongBits == 1 || start[len(magic)] != ^start[len(magic)+1] || start[len(magic)] == 0:
		return nil, fmt.Errorf("%w in its first bytes; get another copy", ErrDamaged)
	case start[len(magic)] > Version:
		return nil, fmt.Errorf("%w: it has version %d and this build reads up to version %d; update Lockstep", ErrNewer, start[len(magic)], Version)
	}
	c.version = start[len(magic)]
	return c, nil
}

// Version returns the version of the file.
func (c *Cursor) Version() byte { return c.version }

// Offset returns where the next chunk starts.
func (c *Cursor) Offset() int64 { return c.offset }

// At returns a new Cursor at an offset that Offset gave.
func (c *Cursor) At(offset int64) *Cursor {
	return &Cursor{source: c.source, size: c.size, offset: offset, version: c.version}
}

func (c *Cursor) read(into []byte, offset int64) error {
	n, err := c.source.ReadAt(into, offset)
	switch {
	case n == len(into):
		return nil
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF // the file has shrunk, which is not its end
	}
	return err
}

// Peek returns the kind of the next chunk. The error is io.EOF after the last, and ErrCut if it is not all there.
func (c *Cursor) Peek() (Kind, error) {
	switch left := c.size - c.offset; {
	case left == 0:
		return 0, io.EOF
	case left < headSize:
		return 0, ErrCut
	}
	if err := c.read(c.head[:], c.offset-crcSize); err != nil {
		return 0, err
	}
	switch head := c.head[crcSize:]; {
	case head[headSize-1] != headCheck(head):
		return 0, c.explainBadHead()
	case c.length() > MaxPayload:
		return 0, fmt.Errorf("%w: a chunk has %d bytes, and the most is %d", ErrLimit, c.length(), MaxPayload)
	case c.end() > c.size:
		return 0, ErrCut
	default:
		return Kind(head[0]), nil
	}
}

// explainBadHead allows for file systems that, after a power cut, leave zeros where the last writes should be.
func (c *Cursor) explainBadHead() error {
	page := make([]byte, 4<<10)
	for at := c.offset; at < c.size; at += int64(len(page)) {
		page = page[:min(int64(len(page)), c.size-at)]
		if err := c.read(page, at); err != nil {
			return err
		}
		if slices.Max(page) != 0 {
			return fmt.Errorf("%w: the head of a chunk fails its check", ErrDamaged)
		}
	}
	return ErrCut
}

func (c *Cursor) length() int64 { return int64(binary.LittleEndian.Uint32(c.head[crcSize+1:])) }

func (c *Cursor) end() int64 { return c.offset + headSize + c.length() + crcSize }

// Skip passes over the chunk that Peek found.
func (c *Cursor) Skip() { c.offset = c.end() }

// Take checks and returns the payload of the chunk that Peek found. It is valid until the next Take.
func (c *Cursor) Take() ([]byte, error) {
	n := int(c.length())
	c.buffer = slices.Grow(c.buffer[:0], n+crcSize)[:n+crcSize]
	if err := c.read(c.buffer, c.offset+headSize); err != nil {
		return nil, err
	}
	crc := crc32.Update(binary.LittleEndian.Uint32(c.head[:]), castagnoli, c.head[crcSize:])
	if crc32.Update(crc, castagnoli, c.buffer[:n]) != binary.LittleEndian.Uint32(c.buffer[n:]) {
		return nil, fmt.Errorf("%w: a chunk fails its CRC", ErrDamaged)
	}
	c.Skip()
	return c.buffer[:n], nil
}

// Trim lets go of the last payload if it was large. That payload stays valid.
func (c *Cursor) Trim() { c.buffer = Reuse(c.buffer) }
