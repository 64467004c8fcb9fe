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

// Range returns n of them, from one on.
func (s Sums) Range(from, n int64) Sums { return s[from*sumSize : (from+n)*sumSize] }

// SumReader is checksums in memory or on disk.
type SumReader interface {
	Len() int64
	At(i int64) uint64
	// Range's result is valid until the next call.
	Range(from, n int64) Sums
}

// SumLog is a [SumReader] that grows. Its zero value is empty.
type SumLog struct{ data tape }

// Add appends a checksum.
func (l *SumLog) Add(sum uint64) { l.data.tail = Sums(l.data.tail).Append(sum) }

// Len implements [SumReader].
func (l *SumLog) Len() int64 { return int64(l.data.size() / sumSize) }

// At implements [SumReader].
func (l *SumLog) At(i int64) uint64 { return l.Range(i, 1).At(0) }

// Range implements [SumReader].
func (l *SumLog) Range(from, n int64) Sums {
	return l.data.from(int(from*sumSize), int(n*sumSize))[:n*sumSize]
}

// Spill is like [Log.Spill].
func (l *SumLog) Spill(disk Disk) error { return l.data.spill(disk) }
