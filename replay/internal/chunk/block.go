package chunk

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	// MaxBlock is the most bytes that a block may unpack to.
	MaxBlock = 64 << 20
	// MaxRatio bounds the work that a small file can ask for.
	MaxRatio = 256

	// Below this, zstd's own framing outweighs what it saves.
	minCompressed = 96
)

// maxKept is the largest buffer that stays for the next chunk. One that a keyframe has grown would be a copy of the state.
const maxKept = 128 << 10

// Reuse returns a buffer emptied, or nil if it is too large to keep.
func Reuse(buffer []byte) []byte {
	if cap(buffer) > maxKept {
		return nil
	}
	return buffer[:0]
}

var (
	compressor   = sync.OnceValue(func() *zstd.Encoder { return newCompressor(min(4, runtime.GOMAXPROCS(0))) })
	decompressor = sync.OnceValue(func() *zstd.Decoder { return newDecompressor(min(4, runtime.GOMAXPROCS(0))) })
)

// The constructors fail only on bad options.

func newCompressor(concurrency int) *zstd.Encoder {
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20),
		zstd.WithLowerEncoderMem(true), zstd.WithEncoderConcurrency(concurrency))
	return e
}

func newDecompressor(concurrency int) *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxBlock), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(concurrency))
	return d
}

// compress gives a large block an encoder of its own, because a shared one would keep a window of it for good.
func compress(b, data []byte) []byte {
	if len(data) > maxKept {
		return newCompressor(1).EncodeAll(data, b)
	}
	return compressor().EncodeAll(data, b)
}

// decompress does likewise, because a decoder holds on to its last input.
func decompress(b, packed []byte) ([]byte, error) {
	if cap(b) > maxKept {
		return newDecompressor(1).DecodeAll(packed, b)
	}
	return decompressor().DecodeAll(packed, b)
}

// AppendBlock appends data, compressed if that makes it smaller. A block must be the last field of its payload.
func AppendBlock(b, data []byte) []byte {
	if len(data) >= minCompressed {
		packed := binary.AppendUvarint(b, uint64(len(data)))
		start := len(packed)
		packed = compress(packed, data)
		if short := len(data)/MaxRatio + 1 - (len(packed) - start); short > 0 {
			packed = appendSkippableFrame(packed, short)
		}
		if len(packed)-len(b) < len(data) {
			return packed
		}
	}
	return append(append(b, 0), data...)
}

// appendSkippableFrame pads honest data that packs better than MaxRatio, such as an empty world.
func appendSkippableFrame(b []byte, size int) []byte {
	const skippableMagic = 0x184D2A50
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, skippableMagic), uint32(size))
	return append(b, make([]byte, size)...)
}

// Block is data that has not been unpacked yet.
type Block struct {
	size   int // 0 if stored is the data itself
	stored []byte
}

// Block reads the rest of the payload as a block of at most limit bytes.
func (f *Fields) Block(limit int) Block {
	size := f.Count("bytes in a block", int64(limit))
	b := Block{int(size), f.Rest()}
	if size == 0 && len(b.stored) > limit {
		f.Fail(fmt.Errorf("%w: it has %d bytes in a block, and the most is %d", ErrLimit, len(b.stored), limit))
	}
	if size > MaxRatio*int64(len(b.stored)) {
		f.Fail(fmt.Errorf("%w: %d bytes would unpack to %d, and the most is %d times as many", ErrLimit, len(b.stored), size, MaxRatio))
	}
	if f.Err() != nil {
		return Block{}
	}
	return b
}

// Unpack reads a block, and unpacks it. Its error covers the fields before it too.
func (f *Fields) Unpack(limit int, buffer []byte) ([]byte, error) {
	if block := f.Block(limit); f.Err() == nil {
		return block.Unpack(buffer)
	}
	return nil, f.Err()
}

// Unpack returns the data, in the memory of buffer if it fits.
func (b Block) Unpack(buffer []byte) ([]byte, error) {
	if b.size == 0 {
		return append(buffer[:0], b.stored...), nil
	}
	buffer = slices.Grow(buffer[:0], b.size)
	data, err := decompress(buffer[:0:b.size], b.stored)
	if err != nil || len(data) != b.size {
		return nil, fmt.Errorf("%w: a block does not unpack to the %d bytes that it states", ErrDamaged, b.size)
	}
	return append(buffer[:0], data...), nil // keeps the buffer's full capacity for the next block
}
