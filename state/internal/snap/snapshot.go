package snap

import (
	"bytes"
	"reflect"

	"github.com/lockstep/lockstep/state/internal/forms"
	"github.com/lockstep/lockstep/state/internal/mem"
)

// Snapshot is the contents of a list of blocks. The zero Snapshot is empty.
type Snapshot struct {
	compiler *Compiler
	blocks   []block
	bytes    []byte    // every span of every block, in order
	words    []mem.Ptr // the pointers among them once more, where the collector can see them
	maps     []mem.Entries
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
		}
	}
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
	m := b.At
	if b.Role == inSyncMap {
		m = *mem.As[mem.Ptr](forms.SyncMap.Get(b.At))
	}
	entries := s.arena.Read(b.Plan.entries, m)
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
	maps := s.maps
	for _, b := range s.blocks {
		switch b.Role {
		case inBuilder:
			// Strings that the Builder has handed out share its buffer, so it must not write there again.
			if buffer := mem.As[mem.Slice](b.At); buffer.Cap != buffer.Len {
				buffer.Cap = buffer.Len
			}
		case inPool:
			// What was put there since the save is in use again.
			mem.EmptyPool(b.At)
		case inMap, inSyncMap:
			s.restoreEntries(b, &maps[0])
			maps = maps[1:]
		}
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

func (s *Snapshot) restoreEntries(b block, entries *mem.Entries) {
	p := b.Plan
	switch {
	case b.Role == inSyncMap:
		if entries.Match(*mem.As[mem.Ptr](forms.SyncMap.Get(b.At)), &s.scratch) {
			return
		}
		form := reflect.MakeMap(p.typ).UnsafePointer()
		entries.Fill(form)
		_ = forms.SyncMap.Load(b.At, mem.Of(&form)) // it cannot fail
	case p.elem.skips:
		live, current := p.entries.Reflect(b.At), reflect.New(p.elem.typ).Elem()
		for i := range entries.Len {
			current.SetZero()
			if value := live.MapIndex(mem.Value(p.key.typ, entries.Key(i))); value.IsValid() {
				current.Set(value)
			}
			p.elem.copySkipped(entries.Value(i), current.Addr().UnsafePointer())
		}
		fallthrough
	default:
		if !entries.Match(b.At, &s.scratch) {
			entries.Fill(b.At)
		}
	}
}

// copySkipped lets a map's value keep its skipped fields, although it can only be stored whole.
func (p *Plan) copySkipped(to, from mem.Ptr) {
	for _, s := range p.skipped {
		mem.Value(s.typ, mem.Add(to, s.offset)).Set(mem.Value(s.typ, mem.Add(from, s.offset)))
	}
	for _, l := range p.links {
		for i := 0; l.kind == toArray && i < l.plan.typ.Len(); i++ {
			offset := l.offset + i*l.plan.elem.size
			l.plan.elem.copySkipped(mem.Add(to, offset), mem.Add(from, offset))
		}
	}
}
