package walk

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/lockstep/lockstep/state/internal/bulk"
	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

func (w *Walker) writeBlock(b block) {
	p := b.Plan
	if size := b.Count * p.Size; p.Plain && size <= pageSize {
		record := w.reserve(4 + size)
		binary.LittleEndian.PutUint32(record, uint32(b.Count))
		copy(record[4:], mem.Bytes(b.At, size))
		return
	}
	if b.Count == 1 && len(p.Parts) == 1 {
		record := w.reserve(4 + p.Width)
		binary.LittleEndian.PutUint32(record, 1)
		w.writePart(record[4:], &p.Parts[0], b.At)
		return
	}
	w.notes.TooLong = w.notes.TooLong || b.Count > wire.MaxSize
	binary.LittleEndian.PutUint32(w.reserve(4), uint32(b.Count))
	w.writeValues(p, b.At, b.Count)
}

// writeValues writes the records of count values that lie side by side.
func (w *Walker) writeValues(p *plan.Plan, at mem.Ptr, count int) {
	for p.Kind == wire.Array && !p.Flat {
		p, count = p.Elem, count*p.Wire.Len
	}
	switch {
	case p.Width == 0 || count == 0:
	case p.Plain:
		w.write(mem.Bytes(at, count*p.Size))
	case p.Kernel != nil && count >= p.Kernel.Group:
		w.writeBulk(p, at, count)
	default:
		w.writeEach(p, at, 0, count)
	}
}

func (w *Walker) writeEach(p *plan.Plan, at mem.Ptr, from, to int) {
	for len(p.Parts) == 1 && from < to {
		n := min(to-from, pageSize/4/p.Width+1)
		records := w.reserve(n * p.Width)
		for i := range n {
			w.writePart(records[i*p.Width:], &p.Parts[0], mem.Add(at, (from+i)*p.Size))
		}
		from += n
	}
	for i := from; i < to; i++ {
		value := mem.Add(at, i*p.Size)
		for j := range p.Parts {
			part := &p.Parts[j]
			w.writePart(w.reserve(part.Width), part, value)
			if part.Array != nil {
				w.writeValues(part.Array, mem.Add(value, part.ArrayOffset), 1)
			}
		}
	}
}

// writeBulk scans for NaNs after hashing or packing, which hide the wait for memory and leave it in the cache.
func (w *Walker) writeBulk(p *plan.Plan, at mem.Ptr, count int) {
	k, memory := p.Kernel, mem.Bytes(at, count*p.Size)
	whole := count - count%k.Group
	written := 0 // bytes of memory; the rest of a clean stretch waits until it fills a page
	for from, to := 0, 0; from < whole; from = to {
		toPageEnd := (pageSize - len(w.out)%pageSize - (from*p.Size - written)) / p.Width
		to = min(whole, from+(max(0, toPageEnd)/k.Group+1)*k.Group)
		if !p.Direct { // the source must fit in the first-level cache beside the page
			to = min(to, from+max(1, pageSize/4/p.Size/k.Group)*k.Group)
		}
		source := memory[from*p.Size : to*p.Size]
		if p.Direct {
			pagesBefore, hashed := len(w.pages.hashes), 0
			if len(w.out) == 0 {
				hashed = w.writePages(memory[written : to*p.Size])
			}
			if !k.MayHoldNaN(source) {
				written += hashed
				written += w.writePages(memory[written : to*p.Size])
				continue
			}
			w.pages.hashes = w.pages.hashes[:pagesBefore]
			w.write(memory[written : from*p.Size])
		}
		written = to * p.Size
		records := w.reserve((to-from)*p.Width + bulk.Slack)
		k.Pack(records, source)
		w.out = w.out[:len(w.out)-bulk.Slack]
		if p.Direct || k.MayHoldNaN(source) {
			for i := range to - from {
				unifyNaNs(records[i*p.Width:], &p.Parts[0])
			}
		}
	}
	w.write(memory[written : whole*p.Size])
	w.writeEach(p, at, whole, count)
}

func (w *Walker) writePart(record []byte, part *plan.Part, at mem.Ptr) {
	if len(part.Runs)+len(part.Converts) > 0 {
		writeNumbers(record, part, at)
	}
	for i := range part.Slots {
		slot := &part.Slots[i]
		value, to := mem.Add(at, slot.Offset), record[slot.At:]
		switch slot.Kind {
		case wire.String:
			s := *mem.As[string](value)
			binary.LittleEndian.PutUint64(to, uint64(uint32(len(w.text)))|uint64(len(s))<<32)
			w.text = append(w.text, s...)
		case wire.Pointer:
			if target := *mem.As[mem.Ptr](value); target != nil && !w.handles.Active() {
				binary.LittleEndian.PutUint32(to, w.intern(target, slot.Plan.Target, slot.Plan.TargetCount, wire.AsData))
			} else {
				w.writeRef(to, slot.Plan, value)
			}
		case wire.Opaque:
			to[0] = isSet(slot.Plan, value)
			if to[0] != 0 && !w.hashing {
				w.noteOpaque(len(w.out)-len(to), slot.Plan, value)
			}
		case wire.Interface:
			w.writeInterface(to, slot.Plan, value)
		default:
			w.writeRef(to, slot.Plan, value)
		}
	}
	if part.Interned {
		w.flaw(w.next+1, whyInterned)
	}
	for i := range part.Added {
		if f := &part.Added[i]; !mem.Value(f.Type, mem.Add(at, f.Offset)).IsZero() {
			w.flaw(w.next+1, fmt.Sprintf(whyAdded, f.Owner, f.Name))
		}
	}
}

func writeNumbers(record []byte, part *plan.Part, at mem.Ptr) {
	for i := range part.Runs {
		run := &part.Runs[i]
		switch from := mem.Add(at, run.Offset); run.Len {
		case 4:
			*(*[4]byte)(record[run.At:]) = *mem.As[[4]byte](from)
		case 8:
			*(*[8]byte)(record[run.At:]) = *mem.As[[8]byte](from)
		default:
			copy(record[run.At:], mem.Bytes(from, run.Len))
		}
	}
	for i := range part.Converts {
		run := &part.Converts[i]
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], loadNumber(mem.Add(at, run.Offset), run))
		copy(record[run.At:], word[:run.Width])
	}
	unifyNaNs(record, part)
}

func loadNumber(at mem.Ptr, run *plan.Run) uint64 {
	switch {
	case run.Len == 2:
		return uint64(*mem.As[uint16](at))
	case run.Len == 4 && run.Signed:
		return uint64(*mem.As[int32](at))
	case run.Len == 4:
		return uint64(*mem.As[uint32](at))
	}
	return *mem.As[uint64](at)
}

// The sign and payload of a NaN depend on the CPU that made it.
func unifyNaNs(record []byte, part *plan.Part) {
	for _, at := range part.Floats32 {
		if f := math.Float32frombits(binary.LittleEndian.Uint32(record[at:])); f != f {
			binary.LittleEndian.PutUint32(record[at:], wire.NaN32)
		}
	}
	for _, at := range part.Floats64 {
		if f := math.Float64frombits(binary.LittleEndian.Uint64(record[at:])); f != f {
			binary.LittleEndian.PutUint64(record[at:], wire.NaN64)
		}
	}
}

func isSet(opaque *plan.Plan, at mem.Ptr) byte {
	var zero bool
	if opaque.Size == mem.WordSize && opaque.Inline {
		zero = *mem.As[mem.Ptr](at) == nil
	} else {
		zero = mem.Value(opaque.Go, at).IsZero()
	}
	if zero {
		return 0
	}
	return 1
}

func (w *Walker) writeInterface(record []byte, iface *plan.Plan, at mem.Ptr) {
	if *mem.As[mem.Ptr](at) == nil {
		clear(record[:wire.Interface.Width()])
		return
	}
	held, value := w.heldBy(iface, at)
	p := held.plan
	if held.lastWalk != w.walks {
		w.listHeld(held)
	}
	binary.LittleEndian.PutUint64(record, held.hash)
	if p.Kind.IsRef() {
		w.writeRef(record[8:], p, value)
	} else {
		binary.LittleEndian.PutUint32(record[8:], w.add(value, p, wire.AsBox))
	}
}

func (w *Walker) listHeld(held *heldType) {
	t, namesakes := held.plan.Wire, 0
	if !slices.Contains(w.dynamic, t) {
		w.dynamic = append(w.dynamic, t)
	}
	for _, earlier := range w.dynamic[:slices.Index(w.dynamic, t)] {
		if earlier.Name == t.Name {
			namesakes++
			w.flaw(w.next+1, whyNamesakes)
		}
	}
	held.lastWalk, held.hash = w.walks, wire.NameHash(t.Name, namesakes)
}

// writeRef needs record to be a tail of w.out's latest reservation.
func (w *Walker) writeRef(record []byte, p *plan.Plan, at mem.Ptr) {
	var n uint32
	switch {
	case p.Kind == wire.Form:
		n = w.addForm(p, at)
		if !w.hashing && p.Go == forms.TypeDescriptor {
			w.untyped.noteType(*mem.As[mem.Ptr](at), int(n))
		}
	case *mem.As[mem.Ptr](at) == nil:
		n = wire.Nil
	case p.Kind == wire.Pointer && w.handles.Active():
		n = w.internPointer(p, *mem.As[mem.Ptr](at))
	case p.Kind == wire.Pointer:
		n = w.intern(*mem.As[mem.Ptr](at), p.Target, p.TargetCount, wire.AsData)
	case p.Kind == wire.Map:
		n = w.intern(*mem.As[mem.Ptr](at), p.Target, 0, wire.AsMap)
	default:
		s := mem.As[mem.Slice](at)
		if n = wire.EmptySlice; s.Len > 0 {
			n = w.intern(s.Data, p.Elem, s.Len, wire.AsData)
		}
		if s.Cap > s.Len && w.compiler.Purpose == wire.ForLoading {
			w.spares = append(w.spares, spareSlice{at: len(w.out) - len(record), block: n, plan: p.Elem, Slice: *s})
		}
	}
	binary.LittleEndian.PutUint32(record, n)
}
