package protocol

import (
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// blockSize is how much of a transfer is compressed at once. The work is spread over frames a block at a time.
const blockSize = 256 << 10

// The options are constants that the tests have tried, so neither can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(blockSize),
			zstd.WithAllLitEntropyCompression(true), // or else small numbers that never repeat would go as they are
			zstd.WithEncoderConcurrency(min(4, runtime.GOMAXPROCS(0))))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxWindow(blockSize), zstd.WithDecodeAllCapLimit(true))
		return d
	})
)

// decompress appends a block, which must hold just size bytes.
func decompress(b, block []byte, size int) ([]byte, error) {
	b = slices.Grow(b, size)
	plain, err := decompressor().DecodeAll(block, b[len(b):len(b):len(b)+size])
	if err != nil || len(plain) != size {
		return b, malformed("a block of a transfer is damaged, or of the wrong size")
	}
	return append(b, plain...), nil
}
