package walk

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// In a checksum, the cells of a paged array count as the sum of the hashes of their pages.
// A sum, so that one page can be taken out of it and put in again.
type pageSums struct {
	hashes []uint64
	total  uint64
	since  pagelog.Mark
}

// addForm returns the number of a new block for the logical form of a value.
func (w *Walker) addForm(p *plan.Plan, at mem.Ptr) uint32 {
	if p.Paged && w.hashing && !w.indexing && p.Elem.Elem.Flat {
		if log := *mem.As[mem.Ptr](mem.Add(at, p.LogOffset)); log != nil {
			return w.add(log, p.Elem.Elem, wire.Role(pagedCells))
		}
	}
	return w.add(p.Form.Get(at), p.Elem, wire.AsForm)
}

func (w *Walker) writePaged(b block) {
	log := mem.As[pagelog.Log](b.At)
	sums := w.sums.use(log)
	if sums.hashes == nil {
		sums.hashes = make([]uint64, log.Pages())
	}
	for page := range log.Since(sums.since) {
		hash := w.hashPage(log, b.Plan, page)
		sums.hashes[page], sums.total = hash, sums.total+hash-sums.hashes[page]
	}
	sums.since = log.Now()
	record := w.reserve(12)
	binary.LittleEndian.PutUint32(record, uint32(log.Cells.Len()))
	binary.LittleEndian.PutUint64(record[4:], sums.total)
}

func (w *Walker) hashPage(log *pagelog.Log, cell *plan.Plan, page int) uint64 {
	first, count := log.Span(page)
	at := mem.Add(log.Cells.UnsafePointer(), first*cell.Size)
	if cell.Direct && !cell.HasFloats() {
		return xxh3.HashSeed(mem.Bytes(at, count*cell.Size), uint64(page))
	}
	w.aside = w.recordsOf(w.aside[:0], func() { w.writeValues(cell, at, count) })
	return xxh3.HashSeed(w.aside, uint64(page))
}

// recordsOf appends to list what write would add to the stream, which must be flat values.
func (w *Walker) recordsOf(list []byte, write func()) []byte {
	out, hashing := w.out, w.hashing
	w.out, w.hashing = list, false
	write()
	list, w.out, w.hashing = w.out, out, hashing
	return list
}

// Stray is a page of an array that has changed since the last checksum, although its log says that it has not.
type Stray struct {
	Cells        mem.Ptr // the array's first
	First, Count int
}

// FindStray reads all of the paged arrays that the last checksum met.
func (w *Walker) FindStray() (found Stray, ok bool) {
	for log, sums := range w.sums.items {
		cell := w.compiler.Plan(log.Cells.Type().Elem())
		for page, hash := range sums.value.hashes {
			if !log.WrittenSince(page, sums.value.since) && w.hashPage(log, cell, page) != hash {
				first, count := log.Span(page)
				return Stray{log.Cells.UnsafePointer(), first, count}, true
			}
		}
	}
	return Stray{}, false
}
