package snap

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
)

// delta lies between two moments. It holds what the mirror would hold on the side where it does not stand.
type delta struct {
	runs  []run
	bytes []byte // of all the runs, in order
	words []word

	steered         []*entry // those in which a reference differs
	in, out         []*entry // blocks that only the far side has, and only the near side
	inSize, outSize int
	reshapes        bool // a reference may differ
}

// run is a stretch of a copy that holds no pointer.
type run struct {
	entry        *entry
	offset, size uint32
}

// word is a pointer in a copy.
type word struct {
	entry  *entry
	offset uint32
	value  mem.Ptr
}

// A pool, so that the deltas which one hitch added are given back.
var spareDeltas = sync.Pool{New: func() any { return new(delta) }}

func newDelta() *delta { return spareDeltas.Get().(*delta) }

// hold adds to the mentions of each block that the delta brings in or takes out.
func (d *delta) hold(n int32) {
	for _, list := range [...][]*entry{d.in, d.out} {
		for _, e := range list {
			e.mentions += n
		}
	}
}

func (d *delta) free() {
	d.hold(-1)
	*d = delta{
		runs: recycled(d.runs), bytes: recycledBytes(d.bytes), words: recycled(d.words),
		steered: recycled(d.steered), in: recycled(d.in), out: recycled(d.out),
	}
	spareDeltas.Put(d)
}

// recycled drops the room that one busy tick left, which would otherwise go round for good.
func recycled[T any](list []T) []T {
	if cap(list) > 4*len(list)+256 {
		return nil
	}
	return emptied(list)
}

func recycledBytes(list []byte) []byte {
	if cap(list) > 4*len(list)+4096 {
		return nil
	}
	return list[:0]
}

// size counts a block that has left twice, because its copy keeps the block itself alive too.
func (d *delta) size() int {
	return 160 + 16*cap(d.runs) + cap(d.bytes) + 24*cap(d.words) + 8*(cap(d.steered)+cap(d.in)+cap(d.out)) + 2*d.inSize
}

func (d *delta) bringIn(e *entry) {
	e.mentions++
	d.in, d.inSize = append(d.in, e), d.inSize+e.size()
}

func (d *delta) takeOut(e *entry) {
	e.mentions++
	d.out, d.outSize = append(d.out, e), d.outSize+e.size()
}

// takeValues brings count values of a copy up to date, and keeps what they were.
// It reports whether they still lead where they did.
func (d *delta) takeValues(e *entry, first, count int) (steady bool) {
	p, start := e.plan, first*e.plan.size
	switch {
	case count == 1 && p.masks.pointers != 0:
		return d.takeWords(e, start)
	case p.same(mem.Add(e.at, start), mem.Add(e.copy, start), count):
		return true
	case p.plain:
		d.takeBytes(e, start, mem.Bytes(mem.Add(e.at, start), count*p.size))
		return true
	case count == 1:
		return d.takeValue(e, start)
	}
	steady = true
	step := p.stride(count)
	for i := first; i < first+count; i += step {
		steady = d.takeValues(e, i, min(step, first+count-i)) && steady
	}
	return steady
}

func (d *delta) takeValue(e *entry, start int) (steady bool) {
	p, live, kept := e.plan, mem.Add(e.at, start), mem.Add(e.copy, start)
	var steered uintptr
	for _, offset := range p.steers {
		steered |= *mem.As[uintptr](mem.Add(live, offset)) ^ *mem.As[uintptr](mem.Add(kept, offset))
	}
	for _, offset := range p.words {
		if now, was := *mem.As[mem.Ptr](mem.Add(live, offset)), mem.As[mem.Ptr](mem.Add(kept, offset)); now != *was {
			d.words = append(d.words, word{e, uint32(start + offset), *was})
			*was = now
		}
	}
	for _, r := range p.runs {
		d.takeBytes(e, start+r.offset, mem.Bytes(mem.Add(live, r.offset), r.len))
	}
	return steered == 0
}

// Bytes are compared in long stretches, and those that differ again in grains.
const (
	stretch = 1024
	grain   = 32
)

// takeBytes is takeValues for memory with no pointers.
func (d *delta) takeBytes(e *entry, offset int, live []byte) {
	kept := e.bytes(offset, len(live))
	for start := 0; start < len(live); start += stretch {
		if end := start + min(stretch, len(live)-start); !bytes.Equal(kept[start:end], live[start:end]) {
			if end-start <= 2*grain {
				d.take(e, offset+start, kept[start:end], live[start:end])
			} else {
				d.takeGrains(e, offset+start, kept[start:end], live[start:end])
			}
		}
	}
}

// takeGrains passes over short gaps, because one long run costs less than many short ones.
func (d *delta) takeGrains(e *entry, offset int, kept, live []byte) {
	const hop = 4 * grain
	for start := 0; start < len(live); start += grain {
		if !grainDiffers(kept[start:], live[start:]) {
			continue
		}
		end := min(start+grain, len(live))
		for next := min(end+hop, len(live)); !bytes.Equal(kept[end:next], live[end:next]); next = min(end+hop, len(live)) {
			end = next
		}
		d.take(e, offset+start, kept[start:end], live[start:end])
		start = end + hop - grain // that hop was equal
	}
}

func grainDiffers(a, b []byte) bool {
	if len(a) < grain || len(b) < grain {
		return !bytes.Equal(a, b)
	}
	le := binary.LittleEndian
	return le.Uint64(a) != le.Uint64(b) || le.Uint64(a[8:]) != le.Uint64(b[8:]) || le.Uint64(a[16:]) != le.Uint64(b[16:]) || le.Uint64(a[24:]) != le.Uint64(b[24:])
}

func (d *delta) take(e *entry, offset int, kept, live []byte) {
	d.bytes = append(d.bytes, kept...)
	copy(kept, live)
	if n := len(d.runs) - 1; n >= 0 && d.runs[n].entry == e && int(d.runs[n].offset+d.runs[n].size) == offset {
		d.runs[n].size += uint32(len(kept))
	} else {
		d.runs = append(d.runs, run{e, uint32(offset), uint32(len(kept))})
	}
}

func (r run) bytes() []byte { return r.entry.bytes(int(r.offset), int(r.size)) }

func (w *word) place() *mem.Ptr { return mem.As[mem.Ptr](mem.Add(w.entry.copy, int(w.offset))) }

// swapContents exchanges the delta's bytes and pointers with those in the copies.
func (d *delta) swapContents() {
	var between [2048]byte
	held := d.bytes
	for _, r := range d.runs {
		for kept := r.bytes(); len(kept) > 0; {
			n := copy(between[:], kept)
			copy(kept[:n], held)
			copy(held, between[:n])
			kept, held = kept[n:], held[n:]
		}
	}
	for i := range d.words {
		w := &d.words[i]
		place := w.place()
		*place, w.value = w.value, *place
	}
}
