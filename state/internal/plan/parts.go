package plan

import (
	"encoding/binary"

	"github.com/lockstep/lockstep/state/internal/bulk"
	"github.com/lockstep/lockstep/state/internal/wire"
)

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// An array with a longer record is not unrolled into the part around it.
const maxUnrolledWidth = 256

func (p *Plan) compileParts() {
	p.Parts = []Part{{}}
	p.addSteps(p, 0)
	first := &p.Parts[0]
	p.Flat = len(p.Parts) == 1 && len(first.Slots)+len(first.Added) == 0
	if !p.Flat || len(first.Converts) > 0 || p.Width == 0 || p.Size > 1<<16 {
		return
	}
	p.Direct = p.Width == p.Size
	p.Plain = p.Direct && len(first.Floats32)+len(first.Floats64) == 0
	kept := make([]bool, p.Size)
	var offsets []int // of each byte of the record
	for _, run := range first.Runs {
		for i := range run.Len {
			kept[run.Offset+i] = true
			offsets = append(offsets, run.Offset+i)
		}
	}
	var floatTops []int
	for _, at := range first.Floats32 {
		floatTops = append(floatTops, offsets[at])
	}
	for _, at := range first.Floats64 {
		floatTops = append(floatTops, offsets[at+4])
	}
	if !p.Direct || len(floatTops) > 0 {
		p.Kernel = bulk.New(kept, floatTops)
	}
}

// addSteps adds the steps for a value of plan inner at an offset in p.
func (p *Plan) addSteps(inner *Plan, offset int) {
	part := &p.Parts[len(p.Parts)-1]
	part.Interned = part.Interned || inner.Go.PkgPath() == "unique"
	switch kind := inner.Kind; {
	case inner.Width == 0:
	case kind == wire.Struct:
		for _, added := range inner.Added {
			added.Offset += offset
			part.Added = append(part.Added, added)
		}
		for _, f := range inner.Fields {
			p.addSteps(f.Plan, offset+f.Offset)
		}
	case kind == wire.Array && inner.Width > maxUnrolledWidth:
		part.Array, part.ArrayOffset = inner, offset
		p.Parts = append(p.Parts, Part{})
	case kind == wire.Array:
		for i := range inner.Wire.Len {
			p.addSteps(inner.Elem, offset+i*inner.Elem.Size)
		}
	case kind == wire.Float32 || kind == wire.Float64:
		part.addFloat(offset, inner.Size)
	case kind == wire.Complex64 || kind == wire.Complex128:
		part.addFloat(offset, inner.Size/2)
		part.addFloat(offset+inner.Size/2, inner.Size/2)
	case kind == wire.Bool:
		part.Bools = append(part.Bools, part.Width)
		fallthrough
	case kind.IsInteger():
		part.addNumber(Run{Offset: offset, Len: inner.Size, Width: inner.Width, Signed: kind.IsSigned()})
	default:
		part.Slots = append(part.Slots, Slot{offset, part.Width, kind, inner})
		part.Width += inner.Width
	}
}

func (part *Part) addFloat(offset, size int) {
	if size == 4 {
		part.Floats32 = append(part.Floats32, part.Width)
	} else {
		part.Floats64 = append(part.Floats64, part.Width)
	}
	part.addNumber(Run{Offset: offset, Len: size, Width: size})
}

func (part *Part) addNumber(run Run) {
	run.At = part.Width
	part.Width += run.Width
	if run.Len != run.Width || run.Len > 1 && !littleEndian {
		part.Converts = append(part.Converts, run)
		return
	}
	if n := len(part.Runs); n > 0 {
		if last := &part.Runs[n-1]; last.Offset+last.Len == run.Offset && last.At+last.Len == run.At {
			last.Len += run.Len
			return
		}
	}
	part.Runs = append(part.Runs, run)
}
