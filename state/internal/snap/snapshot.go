package snap

import (
	"bytes"

	"github.com/lockstep/lockstep/internal/pagelog"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// Snapshot is the contents of a list of blocks. The zero Snapshot is empty.
type Snapshot struct {
	compiler *Compiler
	blocks   []block
	bytes    []byte    // every span of every block, in order
	words    []mem.Ptr // the pointers among them once more, where the collector can see them
	maps     []mem.Entries
	pages    []*pagedCopy
	earlier  map[*pagelog.Log]*pagedCopy // during a save, the copies that the last one made
	arena    mem.Arena
	scratch  mem.Arena // for the maps as they are at a restore
}

func (s *Snapshot) reset(compiler *Compiler) {
	if s.compiler != compiler { // the arena's columns belong to one compiler's map types
		s.compiler, s.arena, s.scratch = compiler, mem.Arena{}, mem.Arena{}
	}
	clear(s.blocks)
	clear(s.words)
	clear(s.maps)
	s.blocks, s.bytes, s.words, s.maps = s.blocks[:0], s.bytes[:0], s.words[:0], s.maps[:0]
	s.arena.Reset()
	if s.earlier == nil && len(s.pages) > 0 {
		s.earlier = map[*pagelog.Log]*pagedCopy{}
	}
	for _, c := range s.pages {
		s.earlier[c.log] = c
	}
	clear(s.pages)
	s.pages = s.pages[:0]
}

func (s *Snapshot) copyPages(b block) {
	log := mem.As[pagelog.Log](b.At)
	c := s.earlier[log]
	if c == nil {
		c = newPagedCopy(log)
	}
	c.update(func(offset int, live []byte) { copy(c.bytes[offset:], live) })
	s.pages = append(s.pages, c)
}

// Retake saves into s the present contents of the blocks that model lists, whatever they now lead to.
func (s *Snapshot) Retake(model *Snapshot) {
	s.reset(model.compiler)
	s.blocks = append(s.blocks, model.blocks...)
	for _, b := range s.blocks {
		switch b.Role {
		case inMemory:
			s.copyMemory(b)
		case inMap, inSyncMap:
			s.copyEntries(b)
		case inPages:
			s.copyPages(b)
		}
	}
	clear(s.earlier)
}

func (s *Snapshot) copyMemory(b block) {
	p := b.Plan
	if p.whole {
		s.bytes = append(s.bytes, mem.Bytes(b.At, b.Count*p.size)...)
	}
	if p.plain {
		return
	}
	for i := range b.Count {
		value := mem.Add(b.At, i*p.size)
		for j := 0; !p.whole && j < len(p.spans); j++ {
			s.bytes = append(s.bytes, mem.Bytes(mem.Add(value, p.spans[j].offset), p.spans[j].len)...)
		}
		for _, offset := range p.words {
			s.words = append(s.words, *mem.As[mem.Ptr](mem.Add(value, offset)))
		}
	}
}

func (s *Snapshot) copyEntries(b block) mem.Entries {
	entries := s.arena.Read(b.Plan.entries, mapOf(b))
	s.maps = append(s.maps, entries)
	return entries
}

// Restore writes the blocks back. It writes only where something has changed, because a state may lead to
// memory that is read-only, or that other goroutines read.
func (s *Snapshot) Restore() {
	saved, words := s.bytes, s.words
	for _, b := range s.blocks {
		if b.Role == inMemory {
			saved, words = restoreMemory(b, saved, words)
		}
	}
	maps, pages := s.maps, s.pages
	for _, b := range s.blocks {
		switch b.Role {
		case inBuilder, inPool:
			release(b)
		case inMap, inSyncMap:
			restoreEntries(b, &maps[0], &s.scratch)
			maps = maps[1:]
		case inPages:
			pages[0].restore()
			pages = pages[1:]
		}
	}
}

// release makes a Builder or a Pool let go of memory that others use after a restore.
func release(b block) {
	if b.Role == inPool {
		// What was put there since the save is in use again.
		mem.EmptyPool(b.At)
	} else if buffer := mem.As[mem.Slice](b.At); buffer.Cap != buffer.Len {
		// Strings that the Builder has handed out share its buffer, so it must not write there again.
		buffer.Cap = buffer.Len
	}
}

func restoreMemory(b block, saved []byte, words []mem.Ptr) ([]byte, []mem.Ptr) {
	p := b.Plan
	if p.plain {
		return restoreBytes(b.At, b.Count*p.size, saved), words
	}
	for i := range b.Count {
		value := mem.Add(b.At, i*p.size)
		for j, offset := range p.words {
			if word := mem.As[mem.Ptr](mem.Add(value, offset)); *word != words[j] {
				*word = words[j]
			}
		}
		words = words[len(p.words):]
		// The pointers are right by now, so copying over them changes nothing behind the collector's back.
		for _, span := range p.spans {
			saved = restoreBytes(mem.Add(value, span.offset), span.len, saved)
		}
	}
	return saved, words
}

const compareStep = 4 << 10

// restoreBytes copies the stretches that differ, and returns the rest of saved.
func restoreBytes(at mem.Ptr, size int, saved []byte) []byte {
	live := mem.Bytes(at, size)
	for start := 0; start < size; start += compareStep {
		if end := min(start+compareStep, size); !bytes.Equal(live[start:end], saved[start:end]) {
			copy(live[start:end], saved[start:end])
		}
	}
	return saved[size:]
}
