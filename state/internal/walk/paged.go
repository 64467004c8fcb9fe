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
	if p.View != nil {
		return w.add(w.Listings.Get(p.View, at), p.Elem, wire.AsForm)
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
	if cell.Plain {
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
	Block        int // of the array's cells, in what Encode now returns
	First, Count int
}

// FindStray reads all of the paged arrays that the last checksum met, and returns the first such page in the roots.
func (w *Walker) FindStray(roots []Root, tables *Tables) (found Stray, ok bool) {
	strays := map[block]Stray{}
	for log, sums := range w.sums.items {
		cell := w.compiler.Plan(log.Cells.Type().Elem())
		for page, hash := range sums.value.hashes {
			if !log.WrittenSince(page, sums.value.since) && w.hashPage(log, cell, page) != hash {
				first, count := log.Span(page)
				strays[block{At: log.Cells.UnsafePointer(), Plan: cell, Count: log.Cells.Len(), Role: uint8(wire.AsData)}] = Stray{First: first, Count: count}
				break
			}
		}
	}
	if len(strays) == 0 {
		return found, false
	}
	defer w.release()
	defer w.dropUnreachedNumbers(roots, tables)()
	w.walk(roots, tables, false)
	for i, b := range w.blocks {
		if found, ok = strays[b]; ok {
			found.Block = i + 1
			break
		}
	}
	return found, ok
}
