package protocol

import (
	"github.com/lockstep/lockstep/internal/binread"
	"github.com/lockstep/lockstep/replay"
)

var (
	errNumber  = malformed("a number is cut short or too long")
	readErrors = binread.Errors{Short: malformed("a field is cut short"), ShortNumber: errNumber, LongNumber: errNumber}
)

// reader takes the protocol's fields from bytes.
type reader struct{ binread.Reader }

func newReader(data []byte) reader { return reader{binread.New(data, &readErrors)} }

// require notes a problem unless ok, and reports whether there has been none so far.
func (r *reader) require(ok bool, problem string) bool {
	if !ok && r.Err() == nil {
		r.Fail(malformed("%s", problem))
	}
	return r.Err() == nil
}

func (r *reader) count(limit int64) int64 {
	if v := r.Uvarint(); r.require(v <= uint64(limit), "a number is past its limit") {
		return int64(v)
	}
	return 0
}

func (r *reader) tick() int64 { return r.count(replay.MaxTicks) }

// offset reads a signed difference, small enough that no sum of a few can overflow.
func (r *reader) offset() int64 {
	v := r.count(1 << 40)
	return v>>1 ^ -(v & 1)
}

func (r *reader) sized(limit int) []byte { return r.Bytes(int(r.count(int64(limit)))) }

func (r *reader) input() []byte {
	size := r.Uvarint()
	if !r.require(size <= MaxInputSize, "an input is larger than 4 KiB") {
		return nil
	}
	return r.Bytes(int(size))
}
