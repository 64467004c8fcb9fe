package snap

import (
	"bytes"
	"math"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// entry is a block together with a copy of it.
type entry struct {
	at   mem.Ptr
	plan *Plan
	// copy leads to values of the block's own type, so the collector sees their pointers; or to a mapCopy or a pagedCopy.
	copy  mem.Ptr
	count uint32

	place    uint32 // in the mirror's list, while it is live
	trail    uint32 // where the mirror's trail lists the entries that it leads to, or 0
	mentions int32  // by deltas, which bring it in or take it out
	compared uint32 // the last round that brought its copy up to date
	role     uint8
	live     bool // it is part of the moment at which the mirror stands
	steered  bool // a reference in it has changed since its trail was made
}

const entrySize = 48

type mapCopy struct {
	arena   mem.Arena
	entries mem.Entries
}

func newEntry(b block) *entry {
	e := &entry{at: b.At, plan: b.Plan, count: uint32(b.Count), role: b.Role}
	switch b.Role {
	case inMemory:
		if uint64(b.Count*b.Plan.size) > math.MaxUint32 {
			panic("state: a history cannot keep a " + b.Plan.typ.String() + ", which takes 4 GiB or more; keep its arrays in slices")
		}
		e.copy = mem.NewArray(b.Plan.typ, b.Count)
		b.Plan.transfer(e.copy, b.At, b.Count)
	case inMap, inSyncMap:
		c := new(mapCopy)
		c.entries, e.copy = c.arena.Read(b.Plan.entries, mapOf(b)), mem.Of(c)
	case inPages:
		e.copy = mem.Of(newPagedCopy(mem.As[pagelog.Log](b.At)))
	}
	return e
}

func (e *entry) len() int { return int(e.count) }

func (e *entry) block() block { return block{At: e.at, Plan: e.plan, Count: e.len(), Role: e.role} }

func (e *entry) is(b block) bool {
	return e.at == b.At && e.plan == b.Plan && e.len() == b.Count && e.role == b.Role
}

func (e *entry) entries() *mem.Entries { return &mem.As[mapCopy](e.copy).entries }

func (e *entry) pages() *pagedCopy { return mem.As[pagedCopy](e.copy) }

// bytes returns a stretch of the copy.
func (e *entry) bytes(offset, size int) []byte {
	if e.role == inPages {
		return e.pages().bytes[offset : offset+size]
	}
	return mem.Bytes(mem.Add(e.copy, offset), size)
}

func (e *entry) size() int {
	switch e.role {
	case inMemory:
		return entrySize + e.len()*e.plan.size
	case inMap, inSyncMap:
		return entrySize + e.entries().Len*(e.plan.key.size+e.plan.elem.size)
	case inPages:
		return entrySize + len(e.pages().bytes)
	}
	return entrySize
}

// stride is how many of count values that differ to compare in one go: a stretch of them, and within that one by one.
func (p *Plan) stride(count int) int {
	if step := max(1, stretch/p.size); step < count {
		return step
	}
	return 1
}

// same is true only if count values at two addresses are equal in all that is saved.
func (p *Plan) same(a, b mem.Ptr, count int) bool {
	return p.whole && bytes.Equal(mem.Bytes(a, count*p.size), mem.Bytes(b, count*p.size))
}

// transfer makes count values equal to those at another address. It writes only where they differ.
func (p *Plan) transfer(to, from mem.Ptr, count int) {
	switch {
	case p.plain:
		restoreBytes(to, count*p.size, mem.Bytes(from, count*p.size))
	case p.same(to, from, count):
	case count == 1:
		for _, offset := range p.words {
			if word, saved := mem.As[mem.Ptr](mem.Add(to, offset)), *mem.As[mem.Ptr](mem.Add(from, offset)); *word != saved {
				*word = saved
			}
		}
		// The pointers are right by now, so copying over them changes nothing behind the collector's back.
		for _, s := range p.spans {
			restoreBytes(mem.Add(to, s.offset), s.len, mem.Bytes(mem.Add(from, s.offset), s.len))
		}
	default:
		step := p.stride(count)
		for i := 0; i < count; i += step {
			p.transfer(mem.Add(to, i*p.size), mem.Add(from, i*p.size), min(step, count-i))
		}
	}
}
