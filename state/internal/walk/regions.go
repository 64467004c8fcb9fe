package walk

import (
	"cmp"
	"slices"
	"sort"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A region is a block together with the blocks that lie inside it or run on past its end.
type region struct {
	start, end uint64
	host       int // a position in the list of blocks
}

// regionFinder works out which blocks are the same memory.
type regionFinder struct {
	aliases []wire.Alias // by block number
	clashes []int        // numbers of blocks whose overlap cannot be described

	byAddress []keyed
	sorter    sorter
	crowding  crowding
	open      []region // the regions around the current address, outermost first
	outer     []region // disjoint, by address
}

func address(p mem.Ptr) uint64 { return uint64(uintptr(p)) }

func end(b *block) uint64 { return address(b.At) + uint64(b.Count*b.Plan.Size) }

func canOverlap(b *block) bool {
	return b.Role <= uint8(wire.AsData) && b.Plan.Width > 0 && b.Plan.Size > 0 && b.Count > 0
}

func (f *regionFinder) find(blocks []block) {
	f.byAddress = f.byAddress[:0]
	for i := range blocks {
		if b := &blocks[i]; canOverlap(b) {
			f.byAddress = append(f.byAddress, keyed{address(b.At), int32(i)})
		}
	}
	f.placeAll(blocks)
}

// findAliases is find without the regions of blocks that overlap nothing, so locate cannot be used after it.
func (f *regionFinder) findAliases(blocks []block) {
	if len(blocks) < fewToPaint {
		f.find(blocks)
		return
	}
	f.byAddress = f.crowding.suspects(blocks, f.byAddress[:0])
	f.placeAll(blocks)
}

const fewToPaint = 32

func (f *regionFinder) placeAll(blocks []block) {
	f.aliases, f.clashes, f.open, f.outer = f.aliases[:0], f.clashes[:0], f.open[:0], f.outer[:0]
	f.byAddress = f.sorter.sort(f.byAddress)
	for i := 0; i < len(f.byAddress); {
		same := i + 1
		for same < len(f.byAddress) && f.byAddress[same].key == f.byAddress[i].key {
			same++
		}
		if same > i+1 {
			slices.SortFunc(f.byAddress[i:same], func(x, y keyed) int {
				a, b := &blocks[x.item], &blocks[y.item]
				return cmp.Or(cmp.Compare(end(b), end(a)), b.Plan.Nesting-a.Plan.Nesting, int(x.item-y.item))
			})
		}
		for ; i < same; i++ {
			f.place(blocks, int(f.byAddress[i].item))
		}
	}
	slices.SortFunc(f.aliases, func(a, b wire.Alias) int { return a.Block - b.Block })
	slices.Sort(f.clashes)
}

func (f *regionFinder) place(blocks []block, position int) {
	b := &blocks[position]
	own := region{address(b.At), end(b), position}
	for len(f.open) > 0 && f.open[len(f.open)-1].end <= own.start {
		f.open = f.open[:len(f.open)-1]
	}
	if len(f.open) == 0 {
		f.open, f.outer = append(f.open, own), append(f.outer, own)
		return
	}
	around := &f.open[len(f.open)-1]
	host := &blocks[around.host]
	place, result := around.locate(host, b.At, b.Plan)
	extends := place.Room < b.Count
	if result == plan.Found && b.Role == uint8(wire.AsData) && (!extends || host.Plan == b.Plan && host.Role == uint8(wire.AsData)) {
		f.aliases = append(f.aliases, wire.Alias{Block: position + 1, Host: around.host + 1, Offset: place.At})
		around.end = max(around.end, own.end)
		f.outer[len(f.outer)-1].end = f.open[0].end
		return
	}
	// A pointer to a skipped field is only a way to see it, and hides nothing.
	if result != plan.Hidden {
		f.clashes = append(f.clashes, position+1)
	}
	f.open = append(f.open, own)
}

func (r *region) locate(host *block, at mem.Ptr, p *plan.Plan) (plan.Place, plan.Result) {
	return host.Plan.LocateMemory(int(r.end-r.start)/host.Plan.Size, int(address(at)-r.start), p)
}

// around returns the index in outer of the region that covers an address, or -1.
func (f *regionFinder) around(at mem.Ptr) int {
	i := sort.Search(len(f.outer), func(i int) bool { return f.outer[i].end > address(at) })
	if i == len(f.outer) || f.outer[i].start > address(at) {
		return -1
	}
	return i
}

// locate returns the number of the block whose region holds a value of plan p at an address.
func (f *regionFinder) locate(blocks []block, at mem.Ptr, p *plan.Plan) (host int, place plan.Place, found bool) {
	i := f.around(at)
	if i < 0 {
		return 0, place, false
	}
	r := &f.outer[i]
	place, result := r.locate(&blocks[r.host], at, p)
	return r.host + 1, place, result == plan.Found
}

// spareSlice is a slice with capacity past its length, whose record is at an offset.
type spareSlice struct {
	mem.Slice
	at    int
	block uint32
	plan  *plan.Plan
}

// sharedSpares lists the slices whose spare capacity is other state, as after live = pool[:0].
// Capacity beyond the state is left out: how much of it append leaves differs between CPUs.
func (w *Walker) sharedSpares() []wire.Spare {
	var spares []wire.Spare
	for _, s := range w.spares {
		if s.block != wire.EmptySlice && len(w.regions.aliases) == 0 {
			continue
		}
		if host, place, found := w.regions.locate(w.blocks, s.Data, s.plan); found && place.Room > s.Len {
			spares = append(spares, wire.Spare{At: s.at, Host: host, Offset: place.At, Cap: min(s.Cap, place.Room)})
		}
	}
	return spares
}
