package walk

import (
	"reflect"
	"slices"
	"sort"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// untypedPointers is the unsafe.Pointers of a walk. They wait for its end, when all typed memory is known.
type untypedPointers struct {
	slots []untypedSlot
	types map[mem.Ptr]int // the block of each reflect.Type, by the address of the runtime's descriptor
}

type untypedSlot struct {
	at int // in the records
	to mem.Ptr
}

func (u *untypedPointers) noteType(descriptor mem.Ptr, block int) {
	if u.types == nil {
		u.types = map[mem.Ptr]int{}
	}
	u.types[descriptor] = block
}

func (w *Walker) noteOpaque(at int, p *plan.Plan, value mem.Ptr) {
	if p.Go.Kind() == reflect.UnsafePointer && w.compiler.Purpose == wire.ForLoading {
		w.untyped.slots = append(w.untyped.slots, untypedSlot{at, *mem.As[mem.Ptr](value)})
	} else {
		w.notes.Opaque = true
	}
}

// extensions adds the capacities if they are asked for, or if an unsafe.Pointer leads into spare capacity.
func (w *Walker) extensions(withCapacities bool) (e wire.Extensions) {
	if len(w.spares)+len(w.untyped.slots) == 0 {
		return wire.Extensions{Capacities: new(wire.Capacities)}
	}
	roomy := map[*plan.Plan]bool{}
	for _, s := range w.spares {
		roomy[s.plan] = true
	}
	blocks := findHosts(w.blocks, w.regions.aliases, func(p *plan.Plan) bool { return len(w.untyped.slots) > 0 || roomy[p] })
	capacities, buffers := w.findBuffers(blocks)
	if withCapacities {
		e.Capacities = capacities
	}
	if len(w.untyped.slots) == 0 {
		return e
	}
	memory := []targetIndex{newTargetIndex(wire.ToBlock, blocks), newTargetIndex(wire.ToBuffer, slices.Clone(buffers))}
	if w.tables != nil {
		memory = append(memory, newTargetIndex(wire.ToTable, slices.Clone(w.tables.hosts())))
	}
	w.notes.Placed = make(map[int]bool, len(w.untyped.slots))
	for _, slot := range w.untyped.slots {
		pointer, found := w.untyped.place(slot, memory)
		if !found {
			w.notes.Opaque = true
			continue
		}
		e.Untyped, w.notes.Placed[slot.at] = append(e.Untyped, pointer), true
		if pointer.Target == wire.ToBuffer {
			e.Capacities = capacities
			w.keepContents(&capacities.Buffers[pointer.Number], buffers[pointer.Number])
		}
	}
	return e
}

// keepContents stores spare elements that are only numbers. Others could refer to blocks that have no number.
func (w *Walker) keepContents(stored *wire.Buffer, b host) {
	if stored.Records == nil && b.plan.Flat && b.plan.Width > 0 {
		stored.Records = make([]byte, b.count*b.plan.Width)
		for i := range b.count {
			writeNumbers(stored.Records[i*b.plan.Width:], &b.plan.Parts[0], mem.Add(b.at, i*b.plan.Size))
		}
	}
}

func (u *untypedPointers) place(slot untypedSlot, memory []targetIndex) (pointer wire.Untyped, found bool) {
	if block, isType := u.types[slot.to]; isType {
		return wire.Untyped{At: slot.at, Target: wire.ToType, Number: block}, true
	}
	empty := slot.to == mem.Empty
	for _, index := range memory {
		for i := index.lastFrom(slot.to); i >= 0 && index.ends[i] > address(slot.to); i-- {
			h := index.hosts[i]
			if address(slot.to) >= h.end() {
				continue
			}
			offset := int(address(slot.to) - address(h.at))
			if path, found := h.plan.PathTo(offset); found {
				return wire.Untyped{At: slot.at, Target: index.target, Number: h.number, Path: path}, true
			}
			empty = empty || h.plan.HasEmptyFieldAt(offset)
		}
	}
	return wire.Untyped{At: slot.at, Target: wire.ToNothing}, empty
}

// targetIndex finds the hosts around an address. They can nest, where a pointer leads to a skipped field.
type targetIndex struct {
	target wire.Target
	hosts  []host
	ends   []uint64 // the furthest that any host up to this one reaches
}

func newTargetIndex(target wire.Target, hosts []host) targetIndex {
	slices.SortStableFunc(hosts, byAddress)
	index, end := targetIndex{target, hosts, make([]uint64, len(hosts))}, uint64(0)
	for i, h := range hosts {
		end = max(end, h.end())
		index.ends[i] = end
	}
	return index
}

// lastFrom returns the last host that starts at or before an address, or -1.
func (x *targetIndex) lastFrom(at mem.Ptr) int {
	return sort.Search(len(x.hosts), func(i int) bool { return address(x.hosts[i].at) > address(at) }) - 1
}
