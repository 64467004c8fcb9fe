package migrate

import (
	"reflect"

	"github.com/lockstep/lockstep/state/internal/mem"
	"github.com/lockstep/lockstep/state/internal/plan"
	"github.com/lockstep/lockstep/state/internal/wire"
)

// A region is the memory of a block that is no alias, as one Go type.
type region struct {
	*pair
	block  int
	at     mem.Ptr
	room   int
	spare  int    // a guessed capacity, which only the first slice may have
	filled []bool // in a host, whose views may each want a part
	done   int    // in any other
	next   *region
}

// regions holds the first region of each block. The hook can ask for more, of other types.
type regions []*region

func newRegions(im *wire.Image) regions { return make(regions, len(im.Blocks)) }

func (l *Loader) addRegion(n int, p *pair, at mem.Ptr, room int) *region {
	r := &region{pair: p, block: n, at: at, room: room}
	if _, isHost := l.beyond[n]; isHost {
		r.filled = make([]bool, l.length(n))
	}
	if first := l.regions[n]; first != nil {
		r.next, first.next = first.next, r
	} else {
		l.regions[n] = r
	}
	return r
}

// findRegion notes that the reference v has lost what it shared, if the block is already memory of another type.
func (l *Loader) findRegion(n int, own *plan.Plan, v wire.Value) *region {
	if first := l.regions[n]; first != nil && first.own != own && l.least == always {
		l.parted[v.At] = parting{ref: v}
	}
	r := l.regions[n]
	for r != nil && r.own != own {
		r = r.next
	}
	return r
}

// fill queues the elements of a region that are not loaded yet.
func (l *Loader) fill(r *region, first, count int, from place, was mem.Slice) {
	if r.filled == nil {
		first, count = r.done, first+count-r.done
		r.done += max(0, count)
	}
	if count <= 0 || r.stored.Width == 0 {
		return
	}
	l.queue = append(l.queue, func() {
		for i, end := first, first+count; i < end; {
			to, n := place{at: mem.Add(r.at, i*r.own.Size), holder: from.holder}, end-i
			if i < was.Len {
				to.was, n = mem.Add(was.Data, i*r.own.Size), min(n, was.Len-i)
			}
			if r.filled != nil {
				n = r.claim(i, min(n, max(1, l.Blocks[r.block].Count-i)))
			}
			if v := l.elem(r.block, i); n > 0 {
				l.addSite(site{r.pair, to.at, v, n, to.holder})
				l.values(r.pair, to, v, n)
			}
			i += max(1, n)
		}
	})
}

// claim marks up to most elements from i on as filled, and returns how many were not.
func (r *region) claim(i, most int) (n int) {
	for ; n < most && !r.filled[i+n]; n++ {
		r.filled[i+n] = true
	}
	return n
}

func (l *Loader) reference(p *pair, to place, v wire.Value) {
	n := l.Block(v)
	_, isInner := l.inner[n]
	switch b := &l.Blocks[n]; {
	case l.Uint32(v.At) == wire.Nil:
		l.use(v)
	case n == 0:
		l.use(v)
		l.setSlice(p, to, v, mem.Slice{})
	case b.Shared:
		l.shared(p, to, v)
	case p.own.Handle && l.sample:
		l.waive(v)
	case p.own.Handle:
		l.explain(v, "this build has a handle here, and the data has the thing itself")
	case b.Role == wire.AsMap:
		l.mapOf(p, to, v)
	case b.Type.Width == 0 && p.own.Target.Width > 0:
		l.grown(p, to, v)
	case isInner && !l.detached[n]:
		l.waiting = append(l.waiting, func(lastChance bool) bool { return l.interior(p, to, v, lastChance) })
	default:
		l.data(p, to, v)
	}
}

func (l *Loader) mapOf(p *pair, to place, v wire.Value) {
	l.use(v)
	n := l.Block(v)
	r := l.findRegion(n, p.own.Target, v)
	if r == nil {
		m := reflect.MakeMap(p.own.Go)
		r = l.addRegion(n, &pair{stored: p.stored, own: p.own.Target}, m.UnsafePointer(), 0)
		loaded := l.newMap(m, v, to.holder.nearestForm())
		for _, b := range l.Parts(n) {
			l.queue = append(l.queue, func() { l.entries(p, loaded, b) })
		}
	}
	*mem.As[mem.Ptr](to.at) = r.at
}

// wanted returns how many elements the reference of this build shows.
func (l *Loader) wanted(p *pair, v wire.Value) int {
	if p.stored.Kind == wire.Pointer {
		return p.own.TargetCount
	}
	return l.Blocks[l.Block(v)].Count
}

func (l *Loader) data(p *pair, to place, v wire.Value) {
	elem, n, count := p.target(), l.Block(v), l.wanted(p, v)
	host, first := l.run(n)
	var was mem.Slice
	switch {
	case to.was == nil || host != n:
	case p.stored.Kind == wire.Slice:
		was = *mem.As[mem.Slice](to.was)
	case *mem.As[mem.Ptr](to.was) != nil:
		was = mem.Slice{Data: *mem.As[mem.Ptr](to.was), Len: count}
	}
	r := l.findRegion(host, elem.own, v)
	if r == nil {
		if r = l.newRegion(host, elem, max(l.length(host), first+count), v, was); r == nil {
			return
		}
	}
	if first+count > r.room || count > l.Blocks[n].Count && r.filled != nil {
		l.explain(v, "the array is longer in this build, and the data shares it with other values")
		return
	}
	l.noteView(v, host, first, min(count, l.Blocks[n].Count))
	l.use(v)
	at := r.at
	if count > 0 {
		at = mem.Add(at, first*elem.own.Size)
	}
	if count = min(count, l.Blocks[n].Count); p.stored.Kind == wire.Pointer {
		*mem.As[mem.Ptr](to.at) = at
		l.fill(r, first, count, place{}, was)
		return
	}
	l.setSlice(p, to, v, mem.Slice{Data: at, Len: count, Cap: max(count, r.spare)})
	r.spare = 0
	l.fill(r, first, count, place{holder: to.holder.nearestForm()}, was)
}

// grown gives each reference to a type that was empty an object of its own. A file has one block for them all.
func (l *Loader) grown(p *pair, to place, v wire.Value) {
	elem, count := p.target(), l.wanted(p, v)
	at := l.allocate(v, elem.own, count)
	if at == nil {
		return
	}
	l.use(v)
	if p.stored.Kind == wire.Pointer {
		*mem.As[mem.Ptr](to.at) = at
	} else {
		*mem.As[mem.Slice](to.at) = mem.Slice{Data: at, Len: count, Cap: count}
	}
	l.addSite(site{elem, at, l.Blocks[l.Block(v)].Elem(0), count, nil})
}

func (l *Loader) newRegion(n int, p *pair, count int, v wire.Value, was mem.Slice) *region {
	if at := l.inBuffer(n, p, count); at != nil {
		return l.addRegion(n, p, at, count)
	}
	spare := 0
	if _, isHost := l.beyond[n]; !isHost {
		spare = l.capacities.guess(was)
	}
	at := l.allocate(v, p.own, max(count, spare))
	if at == nil {
		return nil
	}
	r := l.addRegion(n, p, at, count)
	r.spare = spare
	return r
}

// interior loads a reference into the middle of another value. If that part has no home, the reference gets a copy.
func (l *Loader) interior(p *pair, to place, v wire.Value, lastChance bool) (done bool) {
	n, count := l.Block(v), l.wanted(p, v)
	b := &l.Blocks[n]
	if l.regions[b.Host] == nil && !lastChance {
		return false
	}
	if at, room := l.locate(b.Host, b.Offset, p.target()); at != nil && room >= count && count > 0 {
		l.noteView(v, b.Host, b.Offset/l.Blocks[b.Host].Type.Width, 1)
		l.waive(v) // what it leads to is accounted for in the host
		if p.stored.Kind == wire.Pointer {
			*mem.As[mem.Ptr](to.at) = at
		} else {
			l.setSlice(p, to, v, mem.Slice{Data: at, Len: count, Cap: count})
		}
		return true
	}
	if l.least == always {
		l.parted[v.At] = parting{v, l.inner[n]}
	}
	l.detached[n] = true
	l.queue = append(l.queue, func() { l.data(p, to, v) })
	return true
}

// locate returns where the values of want's type are now, which started offset record bytes into a host, and how many lie there.
func (l *Loader) locate(host, offset int, want *pair) (at mem.Ptr, room int) {
	return l.search(host, offset, func(p *pair) bool {
		return p.stored.Width == want.stored.Width && p.own.Kind == want.own.Kind &&
			reflect.PointerTo(p.own.Go).ConvertibleTo(reflect.PointerTo(want.own.Go))
	})
}

func (l *Loader) search(host, offset int, accept func(*pair) bool) (at mem.Ptr, room int) {
	r := l.regions[host]
	if r == nil || r.stored.Width == 0 || offset/r.stored.Width >= min(r.room, l.length(host)) {
		return nil, 0
	}
	i := offset / r.stored.Width
	if r.filled == nil || !r.filled[i] {
		l.fill(r, i, 1, place{}, mem.Slice{})
	}
	return l.searchIn(r.pair, mem.Add(r.at, i*r.own.Size), offset%r.stored.Width, r.room-i, accept)
}

func (l *Loader) searchIn(p *pair, at mem.Ptr, offset, room int, accept func(*pair) bool) (mem.Ptr, int) {
	switch {
	case p.fit < always:
	case offset == 0 && accept(p):
		return at, room
	case p.stored.Kind == wire.Array && p.cells == nil:
		if i := offset / p.elem.stored.Width; i < p.own.Wire.Len {
			return l.searchIn(p.elem, mem.Add(at, i*p.elem.own.Size), offset%p.elem.stored.Width, p.own.Wire.Len-i, accept)
		}
	case p.stored.Kind == wire.Struct:
		for _, f := range l.fieldsOf(p).moves {
			if offset < f.storedAt || offset >= f.storedAt+f.stored.Width {
				continue
			}
			if found, room := l.searchIn(f.pair, mem.Add(at, f.offset), offset-f.storedAt, 1, accept); found != nil {
				return found, room
			}
		}
	}
	return nil, 0
}

// shared loads a handle, or a reference into a shared table.
func (l *Loader) shared(p *pair, to place, v wire.Value) {
	b, own := l.Blocks[l.Block(v)], p.own.Target
	var at mem.Ptr
	if id, isHandle := b.Handle(); isHandle {
		if place := l.handles.Lookup(id); place != nil && place.Type == own.Go && p.own.Kind == wire.Pointer && p.own.TargetCount == 1 {
			at = place.At
		}
	} else if !p.own.Handle {
		if b.Role == wire.AsData {
			b.Count, b.Offset = l.wanted(p, v), rescale(b.Offset, b.Type.Width, own.Width)
		}
		at, _ = l.target.Tables.Resolve(&b, own) // explained below
		if at != nil && l.SharedDigest != l.target.Tables.Digest() {
			l.intoTables = append(l.intoTables, v)
		}
	}
	if at == nil {
		l.explain(v, "no table of state.Handles or state.Shared holds a "+own.Go.String()+" at the place that it was saved from")
		return
	}
	if l.use(v); p.stored.Kind == wire.Slice {
		*mem.As[mem.Slice](to.at) = mem.Slice{Data: at, Len: b.Count, Cap: b.Count}
	} else {
		*mem.As[mem.Ptr](to.at) = at
	}
}

// rescale keeps the index of an element in a table whose records have another width now.
func rescale(offset, from, to int) int {
	if from == 0 || offset%from != 0 {
		return offset
	}
	return int(min(int64(offset/from)*int64(to), wire.MaxSize))
}
