package replay

import (
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/replay/internal/chunk"
)

// ChecksumLevel is how much a replay keeps of each tick's checksum.
type ChecksumLevel uint8

const (
	// ChainedChecksums keeps a chain over all ticks once a second, and two bits of it every tick.
	// Any difference is caught, even one that heals, and usually within a tick or two.
	ChainedChecksums ChecksumLevel = iota
	// AllChecksums keeps every tick's own, at 8 bytes each, so a difference is caught at its exact tick.
	AllChecksums
	// NoChecksums is for a [Writer] that never sees the state.
	NoChecksums
)

// Mismatch says when a run stopped matching a recording: after Agreed, and no later than Tick.
type Mismatch struct {
	Tick   int64 `json:"tick"`   // the first that is known to differ
	Agreed int64 `json:"agreed"` // the last that is known to agree; -1 if none is
}

func (m Mismatch) String() string {
	if m.Agreed >= m.Tick-1 {
		return fmt.Sprintf("at tick %d", m.Tick)
	}
	if m.Agreed < 0 {
		return fmt.Sprintf("by tick %d", m.Tick)
	}
	return fmt.Sprintf("at tick %d or shortly before (tick %d is known to agree)", m.Tick, m.Agreed)
}

// link adds a tick's checksum to the chain.
func link(chain, checksum uint64) uint64 {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], chain)
	binary.LittleEndian.PutUint64(pair[8:], checksum)
	return xxh3.Hash(pair[:])
}

// checks is what a chunk of ticks keeps of their checksums.
type checks struct {
	level   ChecksumLevel
	count   int
	chain   uint64 // after the last tick
	perTick []byte
}

const hintMask = 3

func (c *checks) add(checksum uint64) {
	c.chain = link(c.chain, checksum)
	switch c.level {
	case AllChecksums:
		c.perTick = binary.LittleEndian.AppendUint64(c.perTick, checksum)
	case ChainedChecksums:
		if c.count%4 == 0 {
			c.perTick = append(c.perTick, 0)
		}
		c.perTick[c.count/4] |= byte(c.chain&hintMask) << (c.count % 4 * 2)
	}
	c.count++
}

func (c *checks) append(b []byte) []byte {
	if b = binary.AppendUvarint(b, uint64(c.count)); c.level == NoChecksums {
		return b
	}
	return append(binary.LittleEndian.AppendUint64(b, c.chain), c.perTick...)
}

func readChecks(f *chunk.Fields, h *Header) checks {
	c := checks{level: h.Checksums, count: int(f.Count("ticks in a chunk", int64(h.Setup.TickRate)))}
	f.Require(c.count > 0, "a chunk has no ticks")
	switch c.level {
	case AllChecksums:
		c.chain, c.perTick = f.Fixed(8), f.Bytes(8*c.count)
	case ChainedChecksums:
		c.chain, c.perTick = f.Fixed(8), f.Bytes((c.count+3)/4)
	}
	return c
}

// compare judges a run at the chunk's tick i. If it agrees but is not certain, two bits were all there was to go on.
func (c *checks) compare(i int, checksum, chain uint64) (agrees, certain bool) {
	last := i == c.count-1
	switch {
	case c.level == NoChecksums:
		return true, false
	case last && chain != c.chain:
		return false, true
	case c.level == AllChecksums:
		return checksum == binary.LittleEndian.Uint64(c.perTick[8*i:]), true
	}
	return byte(chain&hintMask) == c.perTick[i/4]>>(i%4*2)&hintMask, last
}
