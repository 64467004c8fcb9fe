package protocol

import "encoding/binary"

// Sums is the checksums of consecutive ticks, as they travel.
type Sums []byte

const sumSize = 8

// Len returns how many there are.
func (s Sums) Len() int64 { return int64(len(s) / sumSize) }

// At returns one of them, counting from 0.
func (s Sums) At(i int64) uint64 { return binary.LittleEndian.Uint64(s[i*sumSize:]) }

// Append adds one.
func (s Sums) Append(sum uint64) Sums { return binary.LittleEndian.AppendUint64(s, sum) }

// First returns the first n.
func (s Sums) First(n int64) Sums { return s[:n*sumSize] }

// Drop removes the first n, keeping the memory.
func (s Sums) Drop(n int64) Sums { return s[:copy(s, s[n*sumSize:])] }
