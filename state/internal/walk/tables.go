package walk

import (
	"fmt"
	"strings"
	"sync"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// Tables is an index of the shared read-only tables, made once. It is safe for concurrent use.
type Tables struct {
	Names string
	// Image is the tables as they were when they were indexed.
	Image func() (*wire.Image, error)

	digest   uint64
	blocks   []block
	regions  regionFinder
	maps     map[mem.Ptr]int
	hosts    func() []host
	byNumber func() map[int]host
}

// NewTables indexes all that the roots lead to.
func NewTables(compiler *plan.Compiler, roots []Root) *Tables {
	w := New(compiler)
	w.indexing = true
	data, _, _ := w.Encode(roots, nil)
	t := &Tables{maps: map[mem.Ptr]int{}, Image: sync.OnceValues(func() (*wire.Image, error) { return wire.Parse(data) })}
	w.walk(roots, nil, true)
	t.digest, t.blocks, t.regions = w.sum(), w.blocks, w.regions
	for i, b := range t.blocks {
		if b.Role == uint8(wire.AsMap) {
			t.maps[b.At] = i + 1
		}
	}
	t.hosts = sync.OnceValue(func() []host { return findHosts(t.blocks, t.regions.aliases, func(*plan.Plan) bool { return true }) })
	t.byNumber = sync.OnceValue(func() map[int]host {
		hosts := map[int]host{}
		for _, h := range t.hosts() {
			hosts[h.number] = h
		}
		return hosts
	})
	var names []string
	for _, r := range roots {
		names = append(names, r.Name)
	}
	t.Names = strings.Join(names, ", ")
	return t
}

// Digest is the tables' checksum.
func (t *Tables) Digest() uint64 {
	if t == nil {
		return 0
	}
	return t.digest
}

// Holds reports whether the address lies in a table, or is one of the tables' maps.
func (t *Tables) Holds(at mem.Ptr) bool { return t.regions.around(at) >= 0 || t.maps[at] != 0 }

// find returns where in the tables a block lies.
func (t *Tables) find(b block) (host, offset int, found bool) {
	if t == nil {
		return 0, 0, false
	}
	if b.Role == uint8(wire.AsMap) || b.Role == sharedMap {
		return t.maps[b.At], 0, t.maps[b.At] != 0
	}
	host, place, found := t.regions.locate(t.blocks, b.At, b.Plan)
	return host, place.At, found && place.Room >= b.Count
}

// Resolve is the reverse of find, for a block of a stored file.
func (t *Tables) Resolve(b *wire.Block, p *plan.Plan) (mem.Ptr, error) {
	if t != nil && b.Host >= 1 && b.Host <= len(t.blocks) {
		host := &t.blocks[b.Host-1]
		if b.Role == wire.AsMap && host.Role == uint8(wire.AsMap) && host.Plan == p {
			return host.At, nil
		}
		outer := t.regions.outer
		i := t.regions.around(host.At)
		if i >= 0 && outer[i].host == b.Host-1 && b.Role == wire.AsData {
			place, result := host.Plan.LocateRecord(int(outer[i].end-outer[i].start)/host.Plan.Size, b.Offset, p)
			if result == plan.Found && place.Room >= b.Count {
				return mem.Add(host.At, place.Offset), nil
			}
		}
	}
	return nil, fmt.Errorf("the shared tables hold no %s there; the data is damaged", p.Go)
}

// Block returns the memory of the tables' block with a number, with the blocks that run past its end.
func (t *Tables) Block(number int) (at mem.Ptr, p *plan.Plan, count int) {
	if t == nil {
		return nil, nil, 0
	}
	h := t.byNumber()[number]
	return h.at, h.plan, h.count
}

func (w *Walker) markIfShared(b *block) {
	switch _, _, found := w.tables.find(*b); {
	case found && b.Role == uint8(wire.AsMap):
		b.Role = sharedMap
	case found:
		b.Role = sharedData
	}
}

// labels names the shared blocks, so that a capture can be read without the tables.
func (w *Walker) labels() []wire.Label {
	if w.tables == nil {
		return nil
	}
	image, err := w.tables.Image()
	if err != nil {
		return nil
	}
	var labels []wire.Label
	for i, b := range w.blocks {
		if b.Role != sharedData && b.Role != sharedMap {
			continue
		}
		host, offset, _ := w.tables.find(b)
		path := image.BlockPath(host)
		if b.Role == sharedData {
			path = image.PathIn(host, image.Blocks[host].Start+offset, b.Plan.Wire)
		}
		labels = append(labels, wire.Label{Block: i + 1, Path: path.String()})
	}
	return labels
}
