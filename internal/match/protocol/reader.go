package protocol

import (
	"encoding/binary"

	"github.com/lockstep/lockstep/replay"
)

// reader takes fields from bytes. After the first error every read gives zero, so one look at err covers them all.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) require(ok bool, problem string) bool {
	if !ok && r.err == nil {
		r.rest, r.err = nil, malformed("%s", problem)
	}
	return r.err == nil
}

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) take(n int) []byte {
	if !r.require(n <= len(r.rest), "a field is cut short") {
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) uvarint() uint64 {
	v, n := binary.Uvarint(r.rest)
	if !r.require(n > 0, "a number is cut short or too long") {
		return 0
	}
	r.rest = r.rest[n:]
	return v
}

func (r *reader) count(limit int64) int64 {
	if v := r.uvarint(); r.require(v <= uint64(limit), "a number is past its limit") {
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

func (r *reader) bytes(limit int) []byte { return r.take(int(r.count(int64(limit)))) }

func (r *reader) input() []byte {
	size := r.uvarint()
	if !r.require(size <= MaxInputSize, "an input is larger than 4 KiB") {
		return nil
	}
	return r.take(int(size))
}
