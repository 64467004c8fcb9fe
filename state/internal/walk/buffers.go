package walk

import (
	"cmp"
	"slices"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A host is memory that a load allocates in one piece: a block that is no alias, or a buffer,
// which is an array that slices have room in.
type host struct {
	at     mem.Ptr
	plan   *plan.Plan
	count  int
	number int
}

func (h host) end() uint64 { return address(h.at) + uint64(h.count*h.plan.Size) }

func (h host) indexOf(at mem.Ptr) int { return int(address(at)-address(h.at)) / h.plan.Size }

func byAddress(a, b host) int { return cmp.Compare(address(a.at), address(b.at)) }

// findHosts returns the blocks that are no alias, by address. Each takes in the aliases that run past its end.
func findHosts(blocks []block, aliases []wire.Alias, wanted func(*plan.Plan) bool) []host {
	hosts := make([]host, len(blocks))
	for i, b := range blocks {
		if b.Role <= uint8(wire.AsData) && b.Plan.Size*b.Count > 0 && wanted(b.Plan) {
			hosts[i] = host{b.At, b.Plan, b.Count, i + 1}
		}
	}
	for _, a := range aliases {
		if h, b := &hosts[a.Host-1], &blocks[a.Block-1]; h.plan == b.Plan {
			h.count = max(h.count, h.indexOf(b.At)+b.Count)
		}
		hosts[a.Block-1] = host{}
	}
	hosts = slices.DeleteFunc(hosts, func(h host) bool { return h.plan == nil })
	slices.SortFunc(hosts, func(a, b host) int { return cmp.Or(byAddress(a, b), a.number-b.number) })
	return hosts
}

// findBuffers describes the capacity of every slice, and returns the buffers in the order of that description.
// The order is that of the walk, so that it does not depend on addresses.
func (w *Walker) findBuffers(hosts []host) (*wire.Capacities, []host) {
	// In parts, a negative number stands for a slice.
	parts := map[*plan.Plan][]host{}
	for i, s := range w.spares {
		if w.needsBuffer(s) {
			parts[s.plan] = append(parts[s.plan], host{s.Data, s.plan, s.Cap, -1 - i})
		}
	}
	for _, h := range hosts {
		if parts[h.plan] != nil && w.blocks[h.number-1].Role == uint8(wire.AsData) {
			parts[h.plan] = append(parts[h.plan], h)
		}
	}
	ofSlice, ofBlock := make([]*host, len(w.spares)), make([]*host, len(w.blocks))
	for _, list := range parts {
		joinParts(list, ofSlice, ofBlock)
	}
	c, listed := new(wire.Capacities), []host(nil)
	for i, b := range ofSlice {
		if b == nil || b.count > wire.MaxSize {
			continue
		}
		if b.number < 0 {
			b.number = len(listed)
			listed, c.Buffers = append(listed, *b), append(c.Buffers, wire.Buffer{Len: b.count})
		}
		s := &w.spares[i]
		c.Slices = append(c.Slices, wire.BufferedSlice{At: s.at, Buffer: b.number, Index: b.indexOf(s.Data), Cap: s.Cap})
	}
	for i, b := range ofBlock {
		if b != nil && b.number >= 0 {
			c.Blocks = append(c.Blocks, wire.BufferedBlock{Block: i + 1, Buffer: b.number, Index: b.indexOf(w.blocks[i].At)})
		}
	}
	return c, listed
}

// needsBuffer leaves out slices of a shared table, and of an array inside another value, which sharedSpares lists.
func (w *Walker) needsBuffer(s spareSlice) bool {
	if s.plan.Size == 0 || w.tables != nil && w.tables.Holds(s.Data) {
		return false
	}
	number, _, found := w.regions.locate(w.blocks, s.Data, s.plan)
	return !found || w.blocks[number-1].Plan == s.plan && w.blocks[number-1].Role == uint8(wire.AsData)
}

func joinParts(parts []host, ofSlice, ofBlock []*host) {
	slices.SortFunc(parts, byAddress)
	var current *host
	for _, part := range parts {
		if current == nil || address(part.at) >= current.end() {
			current = &host{at: part.at, plan: part.plan, number: -1} // numbered once it is listed
		}
		current.count = max(current.count, current.indexOf(part.at)+part.count)
		if part.number < 0 {
			ofSlice[-1-part.number] = current
		} else {
			ofBlock[part.number-1] = current
		}
	}
}
